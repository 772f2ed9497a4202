"""Terms in floating point, at many points at once, each with a guess at its rounding error.

These numbers guide the rules and the search. They decide nothing.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pycheck.numbers import logic
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.terms import (
    Abs,
    Accumulation,
    Add,
    And,
    Compare,
    Exp,
    Floor,
    Fold,
    Formula,
    Greatest,
    If,
    Integral,
    Log,
    Max,
    Mul,
    Or,
    Power,
    Product,
    Real,
    Term,
    Var,
    walk,
)

Floats = NDArray[np.float64]

ROUNDING = 2.0**-49
"""The relative error that one operation is taken to add."""
LONGEST_SUM = 128
_MOST_MEMBERS = 50_000
_UNDERFLOW = 1e-200
_FINE, _COARSE = 24, 16
_ELEMENTARY: dict[type, Callable[[Any], Any]] = {
    Exp: np.exp,
    Log: np.log,
    Abs: np.abs,
    Floor: np.floor,
}
_FOLDS: dict[type, np.ufunc] = {Product: np.multiply, Greatest: np.maximum}

_gauss = cache(lambda count: np.polynomial.legendre.leggauss(count))


def to_float(value: Real) -> float:
    """A closed number, infinite where it is too large."""
    if isinstance(value, fmpq) and value.height_bits() < 1000:
        return float(value)
    return float(enclose(value, FLOAT_BITS).mid())


class Probe(Var):
    """A number that only a simulator can compute."""

    def __init__(self, name: str, compute: Callable[[Batch], Floats]) -> None:
        super().__init__(name)
        self.compute = compute


class Batch:
    """An array of values for each variable. What has no value, or is out of reach, is NaN."""

    def __init__(
        self, values: Mapping[Var, Floats], shape: tuple[int, ...], longest: int = LONGEST_SUM
    ) -> None:
        self.shape, self._longest = shape, longest
        self.values: dict[Term, Any] = dict(values.items())
        self.errors: dict[Term, Any] = {}
        self.shared: dict[object, Any] = {}
        """What probes have worked out for one another."""
        self._members: dict[Accumulation, _Members] = {}
        self._root = self
        self.operations = self.inner_cells = 0
        """The work so far: operations on arrays, and their entries inside sums and integrals."""

    def value(self, term: Real) -> Any:
        """An array that broadcasts to the batch's shape."""
        if isinstance(term, fmpq):
            return np.float64(to_float(term))
        if term not in self.values:
            with np.errstate(all="ignore"):
                self.values[term] = self._value(term)
        return self.values[term]

    def error(self, term: Real) -> Any:
        """About how far the value may be off. It is NaN where there is no telling."""
        if isinstance(term, fmpq):
            exact = term.q == 1 and term.height_bits() < 48
            return np.float64(0) if exact else _rounding(self.value(term), True)
        if term not in self.errors:
            with np.errstate(all="ignore"):
                self.errors[term] = self._error(term)
        return self.errors[term]

    def array(self, term: Real) -> Floats:
        return np.broadcast_to(self.value(term), self.shape)

    def stacked(self, terms: Collection[Real]) -> Floats:
        stack = np.empty((len(terms), *self.shape))
        for index, term in enumerate(terms):
            stack[index] = self.value(term)
        return stack

    @np.errstate(all="ignore")
    def holds(self, formula: Formula, tolerance: float = 0) -> Any:
        """Where it seems to. Sides that rounding may have parted are equal, up to the tolerance."""
        match formula:
            case And(parts) | Or(parts):
                combine = np.logical_and if isinstance(formula, And) else np.logical_or
                return reduce(combine, (self.holds(part, tolerance) for part in parts))
            case Compare(relation, left, right):
                slack = self.value(right) - self.value(left)
                error = self.error(left) + self.error(right)
                level = (np.abs(slack) <= error) & (error <= tolerance)
                apart = (np.abs(slack) if relation == "!=" else slack) > error
                return level if relation == "==" else apart | (level & (relation == "<="))
        return np.bool_(formula is True)

    def across(self, variable: Var, points: NDArray[np.intp], arguments: Floats) -> Batch:
        """A flat batch with one more variable. `points` says where each entry lies in this one."""
        return _Inner(self, variable, points, arguments)

    def _value(self, term: Term) -> Any:
        self._root.operations += 1
        if not term.free:
            return np.float64(to_float(term))
        value = self.value
        match term:
            case Add(constant, terms):
                return sum((value(part) * value(c) for part, c in terms), value(constant))
            case Mul(factors):
                return reduce(np.multiply, (value(base) ** float(n) for base, n in factors))
            case Power(base, exponent):
                return value(base) ** value(exponent)
            case Exp(argument) | Log(argument) | Abs(argument) | Floor(argument):
                return _ELEMENTARY[type(term)](value(argument))
            case Max(arguments):
                return reduce(np.maximum, map(value, arguments))
            case If():
                return self._taken(term, value, np.inf)
            case Probe():
                return term.compute(self)
            case Accumulation():
                members = self._members[term] = self._spread_out(term, _FINE)
                return members.total(members.values(), _FOLDS.get(type(term), np.add))
        return np.float64(np.nan)

    def _error(self, term: Term) -> Any:
        value, error, size = self.value, self.error, np.abs(self.value(term))
        if not term.free:
            return float(enclose(term, FLOAT_BITS).rad()) + _rounding(size, True)
        match term:
            case Var():
                return np.float64(0) if term.integer else _rounding(size)
            case Add(_, terms):
                parts = ((error(t) + _rounding(value(t))) * abs(value(c)) for t, c in terms)
                return sum(parts, _rounding(size))
            case Mul(factors):
                # Each base moves to where its power is largest.
                moved = ((abs(value(b)) + error(b) * (1 if n > 0 else -1), n) for b, n in factors)
                far = (np.maximum(base, 0) ** float(n) for base, n in moved)
                nonzero = reduce(np.logical_and, (value(base) != 0 for base, _ in factors))
                return abs(reduce(np.multiply, far) - size) + _rounding(size, nonzero)
            case Power(base, exponent):
                b, moved = abs(value(base)), error(base)
                of_log = abs(np.log(b)) * error(exponent) - abs(value(exponent)) * np.log1p(
                    -moved / b
                )
                is_zero = (b == 0) & (moved == 0)
                return np.where(is_zero, 0, size * np.expm1(of_log) + _rounding(size, True))
            case Exp(argument):
                return size * np.expm1(error(argument)) + _rounding(size, True)
            case Log(argument):
                return _rounding(size) - np.log1p(-error(argument) / value(argument))
            case Floor(argument):
                middle, reach = value(argument), error(argument)
                return np.floor(middle + reach) - np.floor(middle - reach)
            case Abs(argument):
                return error(argument)
            case Max(arguments):
                return reduce(np.maximum, map(error, arguments))
            case If():
                return self._taken(term, error, 0)
            case Fold():
                members = self._members[term]
                if not isinstance(term, Product):
                    return members.total(members.errors())
                relative = members.total(members.errors() / abs(members.values()))
                return size * relative + _rounding(size, True)
            case Integral():
                return self._quadrature_error(term)
        return np.float64(np.nan)

    def _taken(self, term: If, of: Callable[[Real], Any], tolerance: float) -> Any:
        tests = (term.condition, logic.negate(term.condition))
        taken, passed = (self.holds(test, tolerance) for test in tests)
        return np.where(taken, of(term.then), np.where(passed, of(term.otherwise), np.nan))

    def _spread_out(self, term: Accumulation, nodes: int) -> _Members:
        """A sum's members, or the nodes of a quadrature. The shortest sums go first."""
        low, high = (self.array(end).ravel() for end in (term.low, term.high))
        counts = np.full(low.shape, nodes) if isinstance(term, Integral) else high - low + 1
        order = np.argsort(counts, kind="stable")
        order = order[(counts[order] >= 1) & (counts[order] <= self._longest)]
        kept = order[np.cumsum(counts[order]) <= _MOST_MEMBERS]
        lengths = counts[kept].astype(np.intp)
        starts, points = np.cumsum(lengths) - lengths, np.repeat(kept, lengths)
        steps: Any = np.arange(len(points)) - np.repeat(starts, lengths)
        weights = np.float64(1)
        if isinstance(term, Integral):
            half, (places, shares) = (high - low)[points] / 2, _gauss(nodes)
            steps, weights = half * (places[steps] + 1), half * shares[steps]
        variable, body = term.function.variable, term.function.body
        assert isinstance(body, Real)
        inner = self.across(variable, points, low[points] + steps)
        return _Members(inner, body, weights, kept, starts, counts.reshape(self.shape))

    def _quadrature_error(self, term: Integral) -> Any:
        if any(isinstance(node, Abs | Max | If | Floor) for node in walk(term.function)):
            # At a kink, two quadratures may agree and both be wrong.
            return np.float64(np.nan)
        fine, coarse, value = self._members[term], self._spread_out(term, _COARSE), self.value(term)
        doubt = abs(value - coarse.total(coarse.values()))
        noise = fine.total(fine.errors() + abs(fine.values()) * 1e-6)
        return np.where(doubt <= 1e-3 * abs(value), 30 * doubt + noise, np.nan)


class _Inner(Batch):
    def __init__(
        self, outer: Batch, variable: Var, points: NDArray[np.intp], arguments: Floats
    ) -> None:
        super().__init__({variable: arguments}, arguments.shape, outer._longest)
        self._outer, self._root = outer, outer._root
        self._variable, self._points = variable, points

    def _value(self, term: Term) -> Any:
        self._root.inner_cells += len(self._points)
        if self._variable in term.free:
            return super()._value(term)
        return self._gathered(self._outer.value(term))

    def _error(self, term: Term) -> Any:
        if self._variable in term.free:
            return super()._error(term)
        return self._gathered(self._outer.error(term))

    def _gathered(self, outside: Any) -> Any:
        if not np.ndim(outside):
            return outside
        return np.broadcast_to(outside, self._outer.shape).ravel()[self._points]


class _Members(NamedTuple):
    """The members at all the points that are kept, one point's after another's."""

    batch: Batch
    body: Real
    weights: Any
    kept: NDArray[np.intp]
    starts: NDArray[np.intp]
    counts: Floats

    def values(self) -> Any:
        return self.batch.array(self.body) * self.weights

    def errors(self) -> Any:
        return abs(self.batch.error(self.body) * self.weights) + _rounding(self.values())

    def total(self, entries: Floats, operation: np.ufunc = np.add) -> Floats:
        empty = np.nan if operation.identity is None else operation.identity
        totals = np.where(self.counts < 1, empty, np.nan)
        totals.flat[self.kept] = operation.reduceat(entries, self.starts)
        return totals


def _rounding(value: Any, nonzero: Any = False) -> Any:
    """NaN where a number that is not 0 has come close to underflow."""
    size = np.abs(value)
    if nonzero is False:
        return size * ROUNDING
    return np.where(nonzero & (size < _UNDERFLOW), np.nan, size * ROUNDING)
