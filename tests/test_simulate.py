import csv
import io
import json
from fractions import Fraction
from math import exp, log
from xml.etree import ElementTree

import pytest
from flint import arb, ctx

import pycheck
from pycheck.report.plot import Curve, draw


def bandits(pay=1, horizon="horizon = 3,"):
    h = "h, " * bool(horizon)
    return (
        f"mdp({horizon} states = 1, actions = 2, reward = fun ({h}s, a) => {pay}*a, "
        f"transition = fun ({h}s, a, n) => 1)"
    )


def test_the_table(run):
    status, out, _ = run("simulate", bandits(), "--eta", "log(2)", "-T", 1500)
    rows = {line.split()[0]: line.split()[1:] for line in out.splitlines()[2:-2]}
    assert status == 0
    assert rows["0"] == ["1.50000", "1.50000"]
    assert rows["2"] == ["0.600000", "0", "6.00000"]
    assert rows["1500"] == ["8.55318e-452", "0", "0.00800000"]
    assert len(rows) < 20


def test_csv_has_every_iterate(run, tmp_path):
    _, printed, _ = run("simulate", bandits(), "-T", 300, "--csv", "--layer", 3)
    run("simulate", bandits(), "-T", 300, "--csv", tmp_path / "gaps.csv", "--layer", 3)
    assert (tmp_path / "gaps.csv").read_text() == printed
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [int(row["t"]) for row in rows] == list(range(301))
    for t, row in enumerate(rows[1:], 1):
        assert float(row["npg"]) == pytest.approx(1 / (1 + exp(t)), rel=1e-5, abs=0)
        assert float(row["bound"]) == pytest.approx((log(2) + 1) / t, rel=1e-5)


def test_every_and_schedules(run):
    words = "--eta", "fun (t) => log(t + 1)", "-T", 5, "--every", 2, "--csv", "--npg-only"
    _, out, _ = run("simulate", bandits(horizon=""), "--horizon", 1, *words)
    assert out.split() == ["t,npg", "0,0.500000", "2,0.333333", "4,0.0400000", "5,0.00826446"]


def test_a_model_file(run, tmp_path):
    path = tmp_path / "two arms (1).json"
    path.write_text(json.dumps({"transitions": [[[1], [1]]], "rewards": [[0, 1]]}))
    assert run("simulate", path, "--horizon", 3) == run("simulate", bandits())


def test_the_function_gives_balls_with_the_digits_asked_for():
    table = pycheck.simulate(bandits(), Fraction(1, 2), [10, 4], digits=100)
    assert [row.t for row in table.rows] == [4, 10]
    with ctx.workprec(1000):
        assert table.rows[0].npg.contains(3 / (1 + arb(2).exp()))
    assert table.rows[0].npg.rad() < 1e-100


def test_the_bound_scales_with_the_rewards():
    table = pycheck.simulate(bandits(pay=-500), 1000, 2)
    assert table.bound_formula == "3·log(2)/(ηt) + 500.000·3²/t"
    assert float(table.rows[2].bound) == pytest.approx((3 * log(2) / 1000 + 4500) / 2)


def test_progress_reaches_the_end():
    heard = []
    pycheck.simulate(bandits(), "1/1000", [50_000], progress=lambda *news: heard.append(news))
    assert len(heard) > 2
    assert heard[-1][1] >= heard[-1][2] == 50_001


def test_an_interrupted_run_leaves_the_old_file(run, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (path := tmp_path / "gaps.csv").write_text("old")
    monkeypatch.setattr("pycheck.mdp.engine.Sweep.advance", interrupt)
    assert run("simulate", bandits(), "--csv", path) == (130, "", "interrupted\n")
    assert path.read_text() == "old"


def test_a_plot(run, tmp_path):
    assert run("simulate", bandits(), "-T", 2000, "--plot", tmp_path / "gaps.SVG")[0] == 0
    text = "".join(ElementTree.parse(tmp_path / "gaps.SVG").getroot().itertext())
    assert all(label in text for label in ("NPG", "policy iteration (0 from t = 1)", "upper bound"))


def test_plots_repeat_and_keep_text_as_text():
    title, curves = r"<b> & $\nothing$", [Curve("zero", [0, 1], [0, 0])]
    image = draw(curves, title)
    assert image == draw(curves, title)
    assert title in ElementTree.fromstring(image).itertext()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["2"], "expected a model, found a number"),
        (["missing.json"], "missing.json"),
        ([bandits(horizon="")], "--horizon"),
        ([bandits(), "--horizon", 4], "its own horizon"),
        ([bandits(), "--state", 1], "outside 0..0"),
        ([bandits(), "--layer", 0], "outside 1..3"),
        ([bandits(), "--eta", "1/0"], "division by zero"),
        ([bandits(), "--eta", "x"], "unknown name"),
        ([bandits(), "--plot", "gaps.doc"], ".svg"),
        ([bandits(), "-T", 10**9, "--csv"], "--every"),
        (["random_mdp(0, horizon = 50, states = 9, actions = 9)", "-T", 10**9], "limited"),
    ],
)
def test_bad_input(run, words, message):
    status, out, err = run("simulate", *words)
    assert (status, out) == (2, "")
    assert message in err
