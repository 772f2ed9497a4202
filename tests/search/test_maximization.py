import json

import pytest

import pycheck
from pycheck import Settings, maximize

ONE_ROUND = Settings(effort=0.05)
GAP = "gap(M, npg(M, 1000, 20), 1, 0)"


@pytest.mark.parametrize("horizon", [2, 3, 4])
def test_finds_worse_cases_than_the_amplified_family(horizon):
    best = maximize(
        GAP, f"M in MDP(horizon = {horizon}, states = 2, actions = 2)", settings=ONE_ROUND
    )
    family = (horizon - 1) / (4 * 20)
    assert float(best) >= 1.9 * family
    assert pycheck.verify_text(best.certificate).ok


@pytest.mark.parametrize(
    ("words", "value", "point"),
    [
        (["x*(1 - x)", "--over", "x in Real"], "1/4", {"x": "1/2"}),
        (["x*exp(-x)", "--over", "x in Real", "--where", "x >= 0"], "0.3678794411", {"x": "1"}),
        (["x^2", "--over", "x in {1, -7, 2}"], "49", {"x": "-7"}),
        (["0 - abs(x)", "--over", "x in Real"], "0", {"x": "0"}),
        (
            ["(x - 3)^2 - n", "--over", "x in Real", "--over", "n in 2..9", "--minimize"],
            "-9",
            {"x": "3", "n": "9"},
        ),
    ],
)
def test_known_optima(run, tmp_path, words, value, point):
    status, out, _ = run("search", *words, "--effort", 0.05, "--json", "-o", tmp_path / "best.cert")
    assert (status, json.loads(out)["value"], json.loads(out)["point"]) == (0, value, point)
    assert [result.verdict for result in pycheck.verify(tmp_path / "best.cert")] == ["proved"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["x"], 2, "say what varies"),
        (["x", "--horizon", "2"], 2, "--states and --actions"),
        (["y", "--over", "x in Real"], 2, "unknown name `y`"),
        (["x", "--over", "x Real"], 2, "expected `in`"),
        (["x < 1", "--over", "x in Real"], 2, "expected a number"),
        (["x", "--over", "x in Real", "--import", "a.cert", "-o", "a.cert"], 2, "is imported"),
        (["x", "--over", "x in Real", "--where", "1 < x < 0"], 3, "meets the hypotheses"),
        (["Vstar(M, 1, 5)", "--horizon", 1, "--states", 1, "--actions", 1], 3, "outside 0..0"),
    ],
)
def test_what_cannot_be_searched(run, words, status, message):
    found, _, error = run("search", *words, "--effort", 0.05)
    assert found == status
    assert message in error


def test_processes_and_a_cluster_give_the_same_result(run):
    distributed = pytest.importorskip("distributed")
    words = ["search", "gap(M, npg(M, eta, T), 1, 0)*T", "--horizon", "2..3", "--states", 2]
    words += ["--actions", 2, "--over", "eta in Real, T in 2..9 where eta > 9"]
    words += ["--effort", 0.1, "--seed", 5, "--json"]
    alone = run(*words)[:2]
    assert alone[0] == 0
    assert run(*words, "--jobs", 3)[:2] == alone
    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        assert run(*words, "--dask", cluster.scheduler_address)[:2] == alone
        assert cluster.scheduler.n_tasks >= 16
