"""Points that meet the facts, in floats. They spare the search most goals that are false.

Nothing here is rigorous, and nothing here can lead to a proof: at worst, one is missed.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from pycheck.checker.rules.facts import Facts
from pycheck.numbers import logic
from pycheck.numbers.budget import Budget
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.polynomials import is_rational
from pycheck.numbers.terms import (
    Abs,
    Accumulation,
    Add,
    And,
    Compare,
    Exp,
    Floor,
    Formula,
    If,
    Integral,
    Log,
    Max,
    Mul,
    Or,
    Power,
    Product,
    Real,
    Sum,
    Term,
    Var,
    variables,
    walk,
)

_Floats: TypeAlias = NDArray[np.float64]
_Mask: TypeAlias = NDArray[np.bool_]

_COUNT = 320
_ROUNDING = 2.0**-48
_UNDERFLOW = 1e-200


class Plan(NamedTuple):
    points: int
    summands: tuple[int, ...]
    """How many members of a sum are evaluated, by how deeply it is nested."""
    integers: _Floats | None = None
    """How far integers are from their bounds, unless that is left to chance."""


NEAR = Plan(_COUNT, (48, 12))
FAR = Plan(4, (40_000,), np.array([100.0, 1000, 8000, 39_000]))


class _Estimate(NamedTuple):
    value: _Floats
    error: _Floats


def _rounded(value: _Floats | float, error: _Floats | float = 0) -> _Estimate:
    return _Estimate(np.asarray(value), np.asarray(error + np.abs(value) * _ROUNDING))


_UNKNOWN = _rounded(np.nan)


class Samples:
    def __init__(self, facts: Facts, unknowns: Sequence[Var], budget: Budget, plan: Plan) -> None:
        self._unknowns, self._plan, self._floats = unknowns, plan, _Evaluation({}, budget, plan)
        with np.errstate(all="ignore"):
            for position, variable in enumerate(unknowns):
                budget.spend(20)
                self._floats.known[variable] = self._draw(facts, variable, position)
            self._met = np.full(plan.points, True)
            for fact in facts.formulas:
                self._met &= self._floats.holds(fact, lenient=True)

    def failing(self, goal: Formula) -> dict[Var, Real] | None:
        with np.errstate(all="ignore"):
            failures = self._met & self._floats.holds(logic.negate(goal), lenient=False)
        if not failures.any():
            return None
        at = failures.argmax()
        return {name: _rational(self._floats.known[name].value[at]) for name in self._unknowns}

    def _draw(self, facts: Facts, variable: Var, position: int) -> _Estimate:
        count = self._plan.points
        ends = {1: np.full(count, -np.inf), -1: np.full(count, np.inf)}
        error = np.zeros(count)
        for side, bound, _ in facts.bounds(variable):
            if all(other in self._floats.known for other in variables(bound)):
                estimate = self._floats.of(bound)
                ends[side] = side * np.fmax(side * ends[side], side * estimate.value)
                error = np.fmax(error, estimate.error)
        low, high = ends[1], ends[-1]
        share, distance, sign, near = (dice[:count] for dice in _dice(position))
        if variable.integer:
            low, high, distance = np.ceil(low), np.floor(high), np.floor(distance * 2)
            distance = distance if self._plan.integers is None else self._plan.integers
        free = sign * distance
        inward = np.where(np.isfinite(low), low + distance, high - distance)
        value = np.where(np.isfinite(high - low), low + (high - low) * share, inward)
        value = np.where(~np.isfinite(value) | (near & (low <= free) & (free <= high)), free, value)
        if variable.integer:
            return _Estimate(np.round(value).astype(float), np.zeros(count))
        return _rounded(value, np.where((value == low) | (value == high), error, 0))


@cache
def _dice(position: int) -> tuple[NDArray[Any], ...]:
    """Shares of an interval, distances from a bound, signs, and whether to stay near 0."""
    random = np.random.RandomState(position)

    def mixture(*kinds: _Floats) -> _Floats:
        return np.choose(random.randint(len(kinds), size=_COUNT), kinds)

    def between(low: float, high: float) -> _Floats:
        return random.uniform(low, high, _COUNT)

    even, slight, quarters = between(0, 1), 2 ** between(-16, -2), np.floor(between(0, 5)) / 4
    share = mixture(even, even, even, slight, 1 - slight, quarters)
    wide = mixture(2 ** between(3, 10), 2 ** between(10, 36))
    distance = mixture(even, between(0, 4), 2 ** between(-3, 5), slight, quarters * 2, wide)
    return share, distance, np.sign(between(-1, 1)), even < 0.2


def _rational(number: float) -> fmpq:
    exact = Fraction(number)
    simple = exact.limit_denominator(10**6)
    chosen = simple if abs(simple - exact) <= abs(exact) * _ROUNDING else exact
    return fmpq(chosen.numerator, chosen.denominator)


class _Evaluation:
    """Each sum or integral that is entered adds a leading axis to the arrays."""

    def __init__(
        self, known: dict[Term, _Estimate], budget: Budget, plan: Plan, nesting: int = 0
    ) -> None:
        self.known, self._budget, self._plan, self._nesting = known, budget, plan, nesting
        self._cost = 1 + plan.points * prod(plan.summands[:nesting]) // 1500

    def holds(self, formula: Formula, lenient: bool) -> _Mask:
        """Where it surely holds. If `lenient`, a point may lie on a boundary up to rounding."""
        match formula:
            case And(parts):
                return reduce(np.logical_and, (self.holds(part, lenient) for part in parts))
            case Or(parts):
                return reduce(np.logical_or, (self.holds(part, lenient) for part in parts))
            case Compare(relation, left, right):
                (a, a_error), (b, b_error) = self.of(left), self.of(right)
                slack, error = b - a, a_error + b_error
                if relation in ("<", "!="):
                    return (slack if relation == "<" else np.abs(slack)) > error
                simple = relation == "==" or is_rational(formula)
                level = (np.abs(slack) <= error) & (error <= (1e-10 if lenient and simple else 0))
                return level if relation == "==" else level | (slack > error)
        return np.asarray(formula is True)

    def of(self, value: Real) -> _Estimate:
        if isinstance(value, fmpq):
            return _constant(value)
        if value not in self.known:
            self._budget.spend(self._cost)
            self.known[value] = self._compute(value)
        return self.known[value]

    def _compute(self, term: Term) -> _Estimate:
        if not term.free:
            ball = enclose(term, FLOAT_BITS)
            return _unless_tiny(_rounded(float(ball.mid()), float(ball.rad())))
        match term:
            case Add(constant, terms):
                total, error = _rounded(_constant(constant).value)
                for part, weight in terms:
                    (value, own), scale = self.of(part), _constant(weight).value
                    total = total + value * scale
                    error = error + (own + np.abs(value) * _ROUNDING) * abs(scale)
                return _Estimate(total, error)
            case Mul(factors):
                return reduce(_times, (_power(self.of(base), n) for base, n in factors))
            case Exp(argument):
                return _exp(self.of(argument))
            case Log(argument):
                return _log(self.of(argument))
            case Power(base, exponent):
                size, times = self.of(base), self.of(exponent)
                error = _exp(_times(_log(_Estimate(np.abs(size.value), size.error)), times)).error
                return _Estimate(size.value**times.value, np.where(size.error, error, 0))
            case Abs(argument):
                value, error = self.of(argument)
                return _Estimate(np.abs(value), error)
            case Floor(argument):
                value, error = self.of(argument)
                return _Estimate(np.floor(value), np.floor(value + error) - np.floor(value - error))
            case Max(arguments):
                columns = zip(*map(self.of, arguments), strict=True)
                return _Estimate(*(reduce(np.maximum, column) for column in columns))
            case If(condition, then, otherwise):
                tests = [self.holds(test, False) for test in (condition, logic.negate(condition))]
                columns = zip(self.of(then), self.of(otherwise), strict=True)
                return _Estimate(*(np.select(tests, column, np.nan) for column in columns))
            case Accumulation() if self._nesting < len(self._plan.summands):
                return self._integral(term) if isinstance(term, Integral) else self._series(term)
        return _UNKNOWN

    def _members(self, term: Accumulation, indices: _Floats) -> _Estimate:
        known = {**self.known, term.function.variable: _Estimate(indices, np.zeros(1))}
        outer = {
            part: estimate
            for part, estimate in known.items()
            if isinstance(part, Var) or term.function.variable not in part.free
        }
        assert isinstance(term.function.body, Real)
        return _Evaluation(outer, self._budget, self._plan, self._nesting + 1).of(
            term.function.body
        )

    def _along_new_axis(self, numbers: _Floats) -> _Floats:
        return numbers.reshape(-1, *[1] * (self._nesting + 1))

    def _series(self, term: Accumulation) -> _Estimate:
        low, high = self.of(term.low).value, self.of(term.high).value
        indices = low + self._along_new_axis(
            np.arange(self._plan.summands[self._nesting], dtype=float)
        )
        value, error = self._members(term, indices)
        value = np.where(indices <= high, value, float(isinstance(term, Product)))
        error = np.where(indices <= high, error + np.abs(value) * _ROUNDING, 0)
        complete = np.where(high <= indices[-1], 1, np.nan)
        if isinstance(term, Sum):
            return _rounded(value.sum(0) * complete, error.sum(0))
        total = value.prod(0) * complete
        return _unless_tiny(_rounded(total, np.abs(total) * (error / np.abs(value)).sum(0)))

    def _integral(self, term: Integral) -> _Estimate:
        if any(isinstance(node, Abs | Max | If | Floor) for node in walk(term.function)):
            # At a kink, two quadratures may agree and both be wrong.
            return _UNKNOWN
        low, high = self.of(term.low), self.of(term.high)
        length, results = high.value - low.value, []
        for count in (NEAR.summands[self._nesting] // 2, NEAR.summands[self._nesting] // 3):
            nodes, weights = map(self._along_new_axis, _gauss(count))
            value, error = self._members(term, low.value + length * (nodes + 1) / 2)
            results.append((value * weights * length / 2).sum(0))
        noise = ((error + np.abs(value) * 1e-6) * weights * np.abs(length)).sum(0)
        doubt = np.abs(results[0] - results[1])
        converged = np.where(doubt <= 1e-3 * np.abs(results[0]), 1, np.nan)
        return _rounded(results[0] * converged, 30 * doubt + noise)


_gauss = cache(lambda count: np.polynomial.legendre.leggauss(count))


def _constant(number: fmpq) -> _Estimate:
    value = float(arb(number))
    if number.q == 1 and abs(value) < 2**48:
        return _Estimate(np.asarray(value), np.asarray(0.0))
    return _unless_tiny(_rounded(value))


def _unless_tiny(estimate: _Estimate) -> _Estimate:
    """For a number that is not 0."""
    value, error = estimate
    return _Estimate(value, np.where(np.abs(value) < _UNDERFLOW, np.nan, error))


def _times(a: _Estimate, b: _Estimate) -> _Estimate:
    value = a.value * b.value
    error = np.abs(a.value) * b.error + (np.abs(b.value) + b.error) * a.error
    lost = (np.abs(value) < _UNDERFLOW) & (a.value != 0) & (b.value != 0)
    return _rounded(value, np.where(lost, np.nan, error))


def _power(base: _Estimate, exponent: int) -> _Estimate:
    if exponent == 1:
        return base
    size, value = np.abs(base.value), base.value ** float(exponent)
    far = size + base.error if exponent > 0 else np.maximum(size - base.error, 0)
    error = np.abs(far ** float(exponent) - np.abs(value))
    return _rounded(value, np.where((np.abs(value) < _UNDERFLOW) & (size > 0), np.nan, error))


def _exp(argument: _Estimate) -> _Estimate:
    value = np.exp(argument.value)
    return _unless_tiny(_rounded(value, value * np.expm1(argument.error)))


def _log(argument: _Estimate) -> _Estimate:
    return _rounded(np.log(argument.value), -np.log1p(-argument.error / argument.value))
