"""The terminal table, JUnit XML, GitHub annotations and LaTeX macros."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pycheck.report.latex import macro_name

MIXED = """claim holds: 1 < 2
claim wrong: forall n in 1..9: n < 3
claim open: forall M in MDP(horizon = 99, states = 999, actions = 9): Vstar(M, 1, 0) >= 0
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a,b%.cert").write_text(MIXED)


def test_junit_tells_failures_from_undecided_statements(run):
    assert run("verify", ".", "--junit", "out.xml")[0] == 1
    (suite,) = ElementTree.parse("out.xml").getroot()
    assert [suite.get(key) for key in ("name", "tests", "failures", "errors")] == [
        "a,b%.cert",
        "3",
        "1",
        "1",
    ]
    cases = [(case.get("name"), case.get("line"), case[0].tag) for case in suite]
    assert cases == [
        ("holds", "1", "system-out"),
        ("wrong", "2", "failure"),
        ("open", "3", "error"),
    ]
    assert suite[1][0].text.endswith("n = 3")


def test_annotations_are_escaped_and_leave_json_alone(run):
    _, out, error = run("verify", ".", "--github", "--json")
    assert len(json.loads(out)["results"]) == 3
    wrong, _ = error.splitlines()
    assert wrong.startswith("::error file=a%2Cb%25.cert,line=2,title=claim wrong is refuted::")
    assert wrong.endswith("%0An = 3")


@pytest.mark.parametrize("option", ["--junit", "--latex", "--save"])
def test_a_certificate_is_never_taken_for_an_output(run, option):
    assert run("verify", option, "a,b%.cert", ".")[0] == 2
    assert Path("a,b%.cert").read_text() == MIXED


@pytest.mark.parametrize("columns", [40, 60, 100])
def test_the_table_fits_the_terminal_and_loses_nothing(run, monkeypatch, columns):
    monkeypatch.delenv("COLUMNS", raising=False)
    wide = run("verify", ".")[1]
    monkeypatch.setenv("COLUMNS", str(columns))
    narrow = run("verify", ".")[1]
    assert max(map(len, narrow.splitlines()[:-1])) <= columns
    assert narrow.split() == wide.split()


@pytest.mark.parametrize(
    ("value", "bodies"),
    [
        ("2/3", ["0.6666", r"\frac{2}{3}"]),
        ("-0.015", ["-0.015", r"-\frac{3}{200}"]),
        ("123456", ["123456"]),
        ("exp(1)", ["2.718"]),
        ("exp(-100)", [r"3.720 \times 10^{-44}"]),
        ("10^30", [r"1 \times 10^{30}"]),
        ("0.10001", ["0.1000", r"\frac{10001}{100000}"]),
        ("1/0", []),
        ("[1, 2]", []),
        ("fun (x) => x", []),
    ],
)
def test_macros_hold_certified_digits(run, value, bodies):
    Path("v.cert").write_text(f"let x = {value}\nclaim c: 1 < 2")
    assert run("verify", "v.cert", "--latex", "v.tex", "--digits", 4)[0] == 0
    lines = [line for line in Path("v.tex").read_text().splitlines() if line[0] != "%"]
    named = zip(["X", "XExact"], bodies, strict=False)
    assert lines == [
        rf"\newcommand{{\cert{name}}}{{\ensuremath{{{body}}}}}" for name, body in named
    ]


def test_macro_names_are_letters():
    names = ["best_gap2", "η", "x'"]
    assert list(map(macro_name, names)) == ["certBestGapTwo", "certEta", "certXPrime"]


def test_two_values_never_share_a_macro(run):
    Path("v.cert").write_text("let a_b = 1\nlet aB = 2\nclaim c: 1 < 2")
    status, _, error = run("verify", "v.cert", "--latex", "v.tex")
    assert (status, Path("v.tex").exists()) == (2, False)
    assert r"would both be \certAB" in error
