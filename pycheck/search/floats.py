"""Terms and formulas in floating point, at many points at once. These numbers only guide."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import (
    Abs,
    Add,
    And,
    Compare,
    Exists,
    Exp,
    Floor,
    Forall,
    Formula,
    If,
    Integral,
    Lambda,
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
)

Floats = NDArray[np.float64]

LONGEST_SUM = 128
_MOST_CELLS = 2_000_000
_TINY = 1e-300
_ROUNDING = 2e-15
_QUADRATURE_NODES = 24
_INNER_INTEGERS = np.arange(-4.0, 28.0)
_INNER_REALS = np.concatenate([np.arange(-8, 17) / 8, [-100, -3, 0.01, 0.99, 3, 10, 100]])
_ELEMENTARY: dict[type, Callable[[Any], Any]] = {
    Exp: np.exp,
    Log: np.log,
    Abs: np.abs,
    Floor: np.floor,
}


def to_float(value: Real) -> float:
    """A closed number, infinite where it is too large."""
    if isinstance(value, fmpq) and value.height_bits() < 1000:
        return float(value)
    return float(enclose(value, FLOAT_BITS).mid())


class Probe(Var):
    """A number that only a simulator can compute."""

    def __init__(self, name: str, compute: Callable[["Batch"], Floats]) -> None:
        super().__init__(name)
        self.compute = compute


class Batch:
    """An array of values for each variable. What has no value, or is out of reach, is NaN."""

    def __init__(
        self, values: Mapping[Var, Floats], shape: tuple[int, ...], outer: "Batch | None" = None
    ) -> None:
        """`outer` has the values of all terms in which these variables do not occur."""
        self.shape = shape
        self.shared: dict[object, Any] = {}
        """What probes have worked out for one another."""
        self._variables, self._outer = values, outer
        self._known: dict[Term, Any] = dict(values.items())
        self._sensitivities: dict[Term, Any] = {}

    def value(self, term: Real) -> Floats:
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._value(term), self.shape)

    def values(self, terms: Collection[Real]) -> Floats:
        stacked = np.empty((len(terms), *self.shape))
        with np.errstate(all="ignore"):
            for index, term in enumerate(terms):
                stacked[index] = self._value(term)
        return stacked

    def margin(self, formula: Formula, relative: bool = True) -> Floats:
        """How far a formula is from changing its truth: at least 0 where it holds.

        A relative margin is a share of the terms compared, so it lies between -1 and 1.
        """
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._margin(formula, relative), self.shape)

    def _value(self, term: Real) -> Any:
        if isinstance(term, fmpq):
            return np.float64(to_float(term))
        if self._outer and term.free.isdisjoint(self._variables):
            return self._outer._value(term)
        if term not in self._known:
            self._known[term] = self._computed(term) if term.free else np.float64(to_float(term))
        return self._known[term]

    def _computed(self, term: Term) -> Any:
        value = self._value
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
            case If(condition, then, otherwise):
                return np.where(self._margin(condition, True) >= 0, value(then), value(otherwise))
            case Probe():
                return term.compute(self)
            case Sum() | Product():
                return self._accumulated(term)
            case Integral(function, low, high):
                nodes, weights = np.polynomial.legendre.leggauss(_QUADRATURE_NODES)
                half = (value(high) - value(low)) / 2
                heights = self._across(function, value(low) + half * self._column(nodes + 1))
                return half * (heights * self._column(weights)).sum(axis=0)
        return np.nan

    def _accumulated(self, term: Sum | Product) -> Any:
        low = self._value(term.low)
        length = self.value(term.high) - low + 1
        longest = np.max(length, where=length <= LONGEST_SUM, initial=1)
        offsets = self._column(np.arange(longest))
        members = self._across(term.function, low + offsets)
        operation = np.add if isinstance(term, Sum) else np.multiply
        total = operation.reduce(np.where(offsets < length, members, operation.identity), axis=0)
        return np.where(length <= LONGEST_SUM, total, np.nan)

    def _column(self, values: Sequence[float] | Floats) -> Floats:
        return np.reshape(values, (-1, *[1] * len(self.shape)))

    def _across(self, function: Lambda, arguments: Floats, relative: bool = True) -> Floats:
        """The body's values or margins, with the arguments along a new first axis."""
        shape = (len(arguments), *self.shape)
        if np.prod(shape) > _MOST_CELLS:
            return np.full(arguments.shape, np.nan)
        inner, body = Batch({function.variable: arguments}, shape, self), function.body
        return inner.value(body) if isinstance(body, Real) else inner.margin(body, relative)

    def _margin(self, formula: Formula, relative: bool) -> Any:
        match formula:
            case Compare(relation, left, right):
                return self._compared(left, relation, right, relative)
            case And(parts):
                return reduce(np.fmin, (self._margin(part, relative) for part in parts))
            case Or(parts):
                return reduce(np.fmax, (self._margin(part, relative) for part in parts))
            case Forall(function) | Exists(function):
                trials = _INNER_INTEGERS if function.variable.integer else _INNER_REALS
                margins = self._across(function, self._column(trials), relative)
                return (np.fmin if isinstance(formula, Forall) else np.fmax).reduce(margins)
        return 1.0 if formula else -1.0

    def compared(self, left: Real, relation: str, right: Real, relative: bool) -> Any:
        """The margin of one comparison."""
        with np.errstate(all="ignore"):
            return self._compared(left, relation, right, relative)

    def _compared(self, left: Real, relation: str, right: Real, relative: bool) -> Any:
        if ">" in relation:
            return self._compared(right, relation.replace(">", "<"), left, relative)
        low, high = self._value(left), self._value(right)
        noise = self._sensitivity(left) + self._sensitivity(right)
        slack = np.where(np.abs(high - low) < _ROUNDING * noise, 0, high - low)
        if relative:
            # Against 0, every number would be as far away as any other.
            scale = noise if ZERO in (left, right) else np.abs(low) + np.abs(high)
            slack = slack / (scale + _TINY)
        if relation == "==":
            return -np.abs(slack)
        if relation == "!=":
            slack = np.abs(slack)
        return slack if relation == "<=" else np.where(slack == 0, -_ROUNDING, slack)

    def _sensitivity(self, term: Real) -> Any:
        """About how many times the machine's epsilon the value may be off."""
        if isinstance(term, fmpq) or not term.free:
            return np.abs(self._value(term))
        if term not in self._sensitivities:
            value, spread = self._value(term), self._sensitivity
            match term:
                case Add(_, terms):
                    inherited = sum(spread(part) * spread(c) for part, c in terms)
                case Mul(factors):
                    inherited = np.abs(value) * sum(self._relative(base) for base, _ in factors)
                case Power(base, _):
                    inherited = np.abs(value) * self._relative(base)
                case Exp(argument):
                    inherited = value * spread(argument)
                case Log(argument):
                    inherited = self._relative(argument)
                case _:
                    inherited = 0
            self._sensitivities[term] = np.fmax(np.abs(value), inherited)
        return self._sensitivities[term]

    def _relative(self, term: Real) -> Any:
        return self._sensitivity(term) / (np.abs(self._value(term)) + _TINY)
