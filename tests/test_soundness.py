from collections import Counter
from fractions import Fraction

import pytest

from tests.random_formulas import observed, trial


def test_no_verdict_on_a_random_formula_is_contradicted():
    trials = [trial(seed, effort=0.1) for seed in range(300)]
    assert [fault for _, fault in trials if fault] == []
    verdicts = Counter(verdict for verdict, _ in trials)
    assert min(verdicts["proved"], verdicts["refuted"], verdicts["undefined"]) >= 20


@pytest.mark.parametrize(
    ("x", "seen"), [(-2, "undefined"), (0, "refuted"), (1, "proved"), (5, "outside")]
)
def test_the_oracle_tells_points_apart(x, seen):
    body = ("<", ("log", ("+", Fraction(1), "x")), "x")
    assert observed(("<", "x", Fraction(3)), body, {"x": Fraction(x)}) == seen
