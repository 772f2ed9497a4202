PYTHON ?= python3
BIN := .venv/bin

.PHONY: gate test lint install

gate: install
	$(BIN)/pycheck gate

test: install
	$(BIN)/pytest -n auto

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pycheck
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev]"
	$(BIN)/python -m compileall -q pycheck
	touch $@
