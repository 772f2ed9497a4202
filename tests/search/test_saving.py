import shutil

import pytest

import pycheck

COIN = '{"transitions": [[[1, 0]], [[0, 1]]], "rewards": [["1/3"], [1]]}'


@pytest.mark.parametrize(
    "statement",
    [
        "forall x in Real where x > 2: forall n in 1..3 where n < x: twice(x) < n + 5",
        "forall twice in Int: twice < 7",
        "forall two in Int: twice(two) < 7",
        "forall f in {fun (x) => x, twice}, x in 1..3: f(x) <= 3",
        "forall M in MDP(horizon = 2, states = 1, actions = 2), pi in Policy(M):"
        " gap(M, pi, 1, 0) < 1",
        'forall s in 0..1: gain(coin, s) + gain(load("coin.json"), s) >= 1',
        'forall s in 0..1: gain(load(file = "coin.json"), s) >= 1',
        "exists x in {1, 2}: twice(x) == 3",
    ],
)
def test_a_saved_counterexample_stands_alone(run, tmp_path, statement):
    (work := tmp_path / "work").mkdir()
    (work / "coin.json").write_text(COIN)
    (work / "base.cert").write_text(
        'let two = 2\nlet twice(x) = two*x\nlet coin = load("coin.json")\nlet unused = 1'
    )
    (work / "a.cert").write_text(f'import "base.cert"\nclaim wrong: {statement}\nclaim fine: 1 < 2')
    assert run("verify", work / "a.cert", "--save", tmp_path / "found")[0] == 1
    shutil.rmtree(work)
    (saved,) = (tmp_path / "found").iterdir()
    (result,) = pycheck.verify(saved)
    assert (result.name, result.kind, result.verdict) == ("wrong", "refute", "refuted")
    assert not any(word in result.text for word in ("Real", "Int", "MDP", "Policy"))
    assert "unused" not in saved.read_text("utf-8")


def test_a_saved_counterexample_finds_a_packed_witness(run, tmp_path):
    (tmp_path / "coin.json").write_text(COIN)
    (tmp_path / "zeros").write_bytes(bytes(16))
    (tmp_path / "a.cert").write_text(
        'let W = witness(gain = [1/3, 1], bias = packed("zeros"), policy = 0)\n'
        'claim wrong: forall s in 0..1: gain(load("coin.json"), s, witness = W) >= 1'
    )
    assert run("verify", tmp_path / "a.cert", "--save", tmp_path / "found")[0] == 1
    assert run("verify", tmp_path / "found")[0] == 0


def test_saving_again_neither_mixes_up_names_nor_saves_what_was_saved(run, tmp_path):
    for name, bound in (("a", 3), ("b", 4)):
        (tmp_path / f"{name}.cert").write_text(f"refute big: forall n in 1..9: n < {bound}")
    for _ in range(2):
        assert run("verify", tmp_path, "--save", tmp_path)[0] == 0
    saved = sorted(tmp_path.glob("*.counterexample.cert"))
    assert [path.name.split(".")[0] for path in saved] == ["big-2", "big"]
    assert "let n = 4" in saved[0].read_text()
