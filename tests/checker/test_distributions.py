from fractions import Fraction

import pytest

from pycheck import InputError, evaluate
from pycheck.checker.builtins import distributions

STATES = 50


def model(transition):
    return (
        f"mdp(states = {STATES}, actions = 1, reward = fun (s, a) => 0,"
        f" transition = fun (s, a, n) => {transition})"
    )


@pytest.mark.parametrize(
    ("transition", "mean_successor_of_seven"),
    [
        ("if n == min(s + 1, 49) then 1 else 0", 8),
        ("if 2*n < 7 then 1/4 else 0", Fraction(3, 2)),
        ("if n > 47.5 or -n >= -1 then 1/4 else 0", Fraction(49, 2)),
        ("if n != s then 1/49 else 0", Fraction(1218, 49)),
        ("if mod(n, 25) == 3 then 1/2 else 0", Fraction(31, 2)),
        ("if n^2 == 9 then 1 else 0", 3),
        ("n/1225", 33),
    ],
)
def test_long_rows_are_read_exactly(transition, mean_successor_of_seven):
    mean = f"(fun (M) => sum(n*transition(M, 7, 0, n) for n in 0..49))({model(transition)})"
    assert evaluate(mean).exact == mean_successor_of_seven


@pytest.mark.parametrize(
    "transition", ["if n == s then 1 else 0/(n - 31)", "if n == s + 1 then 1 else 0"]
)
def test_a_fault_in_one_entry_of_a_long_row_is_found(transition):
    assert evaluate(f"states({model(transition)})").verdict == "undefined"


def test_a_model_with_too_many_entries_is_refused(monkeypatch, decide):
    monkeypatch.setattr(distributions, "MAX_ENTRIES", STATES**2 - 1)
    with pytest.raises(InputError, match="too large"):
        decide(f"claim c: states({model('1/50')}) > 0")
