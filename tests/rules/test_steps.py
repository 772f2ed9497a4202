import pytest

from pycheck.errors import InputError

LEMMA = "claim lemma: forall x in Real where x > -1: log(1 + x) <= x\n"
WHOLE = "claim whole: forall n in Int: n^2 >= n\n"
HARD = "claim c: forall y in Real where y > 0: log(1 + y^2) <= y^2"


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        (f"{LEMMA}{HARD} by lemma(y^2)", "`lemma`"),
        (f"{LEMMA}{HARD} by lemma(x = y^2)", "`lemma`"),
        (f"{LEMMA}claim c: forall x in Real where x > 0: log(1 + x) <= 2*x by lemma()", "`lemma`"),
        (f"{LEMMA}{HARD} by substitute(u = y^2), lemma(u)", "substitution"),
        (f"{HARD} by cases(y <= 1, y <= 2)", "cases"),
        (
            f"{LEMMA}claim c: forall x in Real: x <= -1 or log(1 + x) <= x "
            "by cases(x > -1), lemma(x)",
            "`lemma`",
        ),
    ],
)
def test_steps_prove(decide, text, evidence):
    result = decide(text)
    assert result.verdict.value == "proved"
    assert evidence in result.evidence


@pytest.mark.parametrize(
    "text",
    [
        f"{WHOLE}claim c: forall x in Real where x > 0: x^2 >= x by whole(x)",
        "claim l: forall x in Real where x > 1: x^2 > 1\n"
        "claim c: forall x in Real where x > 0: x^2 > 1 by l(x)",
        "claim l: forall x in Real: x > 1\nclaim c: forall x in Real: x > 0 by l(x)",
        "claim l: forall n in Int, k in 1..abs(n - 98765): n != 98765\n"
        "claim c: forall M in MDP(horizon = 1, states = 1, actions = 1), n in Int: n != 98765 "
        "by l(n, M)",
        "claim c: forall x in Real: x >= 0 by substitute(u = x^2)",
        "claim c: forall x in Real: x > 0 by substitute(u = log(x))",
        "claim c: forall x in Real: x != 0 by cases(1/x > 0, 1/x < 0)",
        "claim c: forall x in Real: x != 0 by cases(x > 0, x < 0)",
    ],
)
def test_steps_prove_nothing_false(decide, monkeypatch, text):
    monkeypatch.setattr("pycheck.checker.decide._Inquiry._try", lambda *_, **__: None)
    monkeypatch.setattr("pycheck.checker.rules.samples.Samples.failing", lambda *_: None)
    result = decide(text)
    assert result.verdict.value == "undecided"
    assert "follows from its hypotheses" not in result.evidence


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"claim l: 1 > 2\n{HARD} by l()", "the premise `l` is not proved"),
        (f"{LEMMA}{HARD} by lemma(1/(y - 1))", "may have no value: division by zero"),
    ],
)
def test_a_step_that_fails_is_named(decide, text, words):
    assert words in decide(text).evidence


@pytest.mark.parametrize(
    "step", ["lemma(1, 2)", "lemma(z = 1)", "lemma()", "cases()", "substitute(y)"]
)
def test_a_malformed_step_is_bad_input(decide, step):
    with pytest.raises(InputError):
        decide(f"{LEMMA}{HARD} by {step}")
