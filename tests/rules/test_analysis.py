"""The interval arithmetic, limits and quadrature that the rules rest on."""

import operator

import pytest
from flint import arb, ctx, fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

from pycheck.checker.rules.prover import Prover
from pycheck.checker.rules.scope import Scope
from pycheck.numbers.arithmetic import exp, log, power, sqrt
from pycheck.numbers.budget import Budget
from pycheck.numbers.calculus import Taylor
from pycheck.numbers.intervals import End, Interval
from pycheck.numbers.limits import limit
from pycheck.numbers.terms import Var

RATIONALS = st.builds(fmpq, st.integers(-6, 6), st.integers(1, 3))


@st.composite
def members(draw):
    """A rational, and an interval that contains it."""
    value, ends = draw(RATIONALS), []
    for side in (1, -1):
        gap = abs(draw(RATIONALS))
        kinds = [End(0, value - gap * side, 0), End(-side, fmpq(0), side)]
        kinds += [End(0, value - gap * side, side)] * bool(gap)
        ends.append(draw(st.sampled_from(kinds)))
    return value, Interval(*ends)


def contains(interval, value):
    return interval.low <= End(0, value, 0) <= interval.high


@given(members(), members(), st.integers(-3, 4).filter(bool))
def test_interval_operations_contain_their_values(first, second, exponent):
    (a, left), (b, right) = first, second
    for operation in (operator.add, operator.sub, operator.mul):
        assert contains(operation(left, right), operation(a, b))
    assert contains(abs(left), abs(a))
    assert contains(left.floor(), fmpq(a.floor()))
    assert contains(left.maximum(right), max(a, b))
    assume(a or exponent > 0)
    assert contains(left ** fmpq(exponent), a**exponent)


@given(members())
def test_interval_functions_contain_their_values(member):
    value, interval = member
    pairs = [(interval.exp(), arb.exp)]
    pairs += [(interval.log(), arb.log), (interval ** fmpq(1, 2), arb.sqrt)] * bool(value > 0)
    with ctx.workprec(300):
        for image, function in pairs:
            ball = function(arb(value))
            assert image.least is None or not ball < image.least
            assert image.greatest is None or not ball > image.greatest


x = Var("x")


def test_taylor_coefficients_go_beyond_the_global_cap():
    coefficients = Taylor(exp(x), x).at(arb(0), ctx.cap + 3)
    assert coefficients[-1] > 0


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (x * log(1 + 1 / x), fmpq(1)),
        (x**2 * (exp(1 / x) - 1 - 1 / x), fmpq(1, 2)),
        (sqrt(x**2 + x) - x, fmpq(1, 2)),
        (power(1 + 2 / x, x), exp(fmpq(2))),
        (x**9 * exp(-sqrt(x)), fmpq(0)),
        (log(1 + exp(x)) - x, fmpq(0)),
        (log(log(x)) / log(x), fmpq(0)),
        (log(log(x)), None),
        (x - log(x) ** 5, None),
        (Var("a") * exp(Var("b") * x), None),
    ],
)
def test_limits_at_infinity(term, expected):
    prover = Prover(Budget("a test", 10**6))
    assert limit(term, x, Scope(prover, prover.facts([]), 0)) == expected


@pytest.mark.parametrize(
    "claim",
    [
        "abs(integral(fun (x) => exp(-x^2), 0, 1) - 0.746824132812427) < 1e-14",
        "abs(integral(fun (x) => sqrt(x)*exp(x), 1, 0) + 1.25563008255186) < 1e-13",
        "abs(integral(fun (x) => floor(x)*abs(x - 1/2), 0, 2) - 1) < 1e-9",
    ],
)
def test_closed_integrals_are_enclosed(decide, claim):
    assert decide(f"claim c: {claim}").verdict.value == "proved"
