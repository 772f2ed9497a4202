PYTHON ?= python3
BIN := .venv/bin

.PHONY: gate test lint test-install install lock

gate: install
	$(BIN)/pycheck gate

test: install
	$(BIN)/pytest -n auto --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pycheck
	$(BIN)/lint-imports

test-install:
	PYTHON=$(PYTHON) tests/install.sh

lock:
	$(PYTHON) -m venv --clear build/lock
	build/lock/bin/pip install --quiet ".[dev]"
	echo '# The versions that CI tests. Refresh them with `make lock`.' > requirements.lock
	build/lock/bin/pip freeze --exclude pycheck >> requirements.lock

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable ".[dev]"
	$(BIN)/python -m compileall -q pycheck
	touch $@
