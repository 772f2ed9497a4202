"""Limits, by asymptotic expansion as a variable x tends to infinity.

An expansion is a sum of coefficients times scales, in falling order, up to O(scale). A scale is
exp(sum(weight * level)), and a level is x^a log(x)^b log(log(x))^c log(log(log(x)))^d, kept as
(a, b, c, d). So x itself is the scale with weight 1 on the level (0, 1, 0, 0).
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cmp_to_key, reduce
from itertools import accumulate
from typing import Protocol

from flint import fmpq

from pycheck.numbers import arithmetic
from pycheck.numbers.budget import Budget
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Abs, Add, Exp, Log, Mul, Power, Real, Term, Var

type _Level = tuple[fmpq, ...]
type _Scale = tuple[tuple[_Level, Real], ...]
type _Part = tuple[_Scale, Real]

_LOGS = [tuple(fmpq(int(at == depth)) for at in range(4)) for depth in (1, 2, 3)]
_CONSTANT: _Scale = ()


class Parameters(Protocol):
    """What is known about the other variables."""

    @property
    def budget(self) -> Budget: ...
    def simplify(self, value: Real) -> Real: ...
    def sign(self, value: Real) -> int | None: ...


def limit(value: Real, variable: Var, parameters: Parameters) -> Real | None:
    """The limit as the variable tends to infinity, if it is found and is finite."""
    for length in (2, 4, 7):
        try:
            return _Expander(variable, parameters, length).limit(value)
        except _TooShort:
            continue
        except _Unknown:
            break
    return None


class _Unknown(Exception):
    """The term is beyond these scales, or the sign of a parameter is not known."""


class _TooShort(Exception):
    """Too much has cancelled."""


@dataclass(frozen=True)
class _Expansion:
    parts: tuple[_Part, ...]
    error: _Scale | None = None

    @property
    def size(self) -> _Scale | None:
        """A scale that bounds it; `None` if it is 0."""
        return self.parts[0][0] if self.parts else self.error


class _Expander:
    def __init__(self, variable: Var, parameters: Parameters, length: int) -> None:
        self._variable, self._parameters, self._length = variable, parameters, length
        itself: _Scale = ((_LOGS[0], ONE),)
        self._done: dict[Term, _Expansion] = {variable: _Expansion(((itself, ONE),))}

    def limit(self, value: Real) -> Real | None:
        growing, constant, _ = self._split(self._of(value))
        return None if growing else constant

    def _of(self, value: Real) -> _Expansion:
        if isinstance(value, fmpq) or self._variable not in value.free:
            return self._collect([(_CONSTANT, value)])
        if value not in self._done:
            self._done[value] = self._expand(value)
        return self._done[value]

    def _expand(self, term: Term) -> _Expansion:
        match term:
            case Add(constant, terms):
                scaled = [self._times(self._of(part), self._of(c)) for part, c in terms]
                return self._sum([self._of(constant), *scaled])
            case Mul(factors):
                return reduce(self._times, (self._power(self._of(b), fmpq(n)) for b, n in factors))
            case Exp(argument):
                return self._exp(self._of(argument))
            case Log(argument):
                return self._log(self._of(argument))
            case Power(base, fmpq() as exponent):
                return self._power(self._of(base), exponent)
            case Power(base, exponent):
                return self._exp(self._times(self._of(exponent), self._log(self._of(base))))
            case Abs(argument):
                _, lead, _ = self._factor_out(self._of(argument))
                return self._of(argument * self._sign(lead))
        raise _Unknown

    def _sign(self, value: Real) -> int:
        if (sign := self._parameters.sign(value)) is None:
            raise _Unknown
        return sign

    def _product(self, first: _Scale, second: _Scale, power: fmpq = ONE) -> _Scale:
        """`first * second^power`."""
        weights = dict(first)
        for level, weight in second:
            weights[level] = self._parameters.simplify(weights.get(level, ZERO) + weight * power)
        levels = sorted(weights, reverse=True)
        return tuple((level, weights[level]) for level in levels if weights[level] != 0)

    def _order(self, first: _Scale, second: _Scale) -> int:
        self._parameters.budget.spend()
        ratio = self._product(first, second, -ONE)
        return self._sign(ratio[0][1]) if ratio else 0

    def _collect(self, parts: Iterable[_Part], errors: Iterable[_Scale | None] = ()) -> _Expansion:
        order = cmp_to_key(self._order)
        error = max((error for error in errors if error is not None), key=order, default=None)
        totals: list[_Part] = []
        for scale, coefficient in sorted(parts, key=lambda part: order(part[0]), reverse=True):
            if error is not None and self._order(scale, error) <= 0:
                break
            if totals and self._order(scale, totals[-1][0]) == 0:
                coefficient += totals.pop()[1]
            totals.append((scale, coefficient))
        simple = [(scale, self._parameters.simplify(total)) for scale, total in totals]
        kept = [part for part in simple if part[1] != 0]
        error = kept[self._length][0] if len(kept) > self._length else error
        return _Expansion(tuple(kept[: self._length]), error)

    def _sum(self, terms: list[_Expansion]) -> _Expansion:
        parts = [part for term in terms for part in term.parts]
        return self._collect(parts, [term.error for term in terms])

    def _times(self, first: _Expansion, second: _Expansion) -> _Expansion:
        parts = [(self._product(s, t), a * b) for s, a in first.parts for t, b in second.parts]
        pairs = [(first.error, second.size), (second.error, first.size)]
        errors = [self._product(s, t) for s, t in pairs if s is not None and t is not None]
        return self._collect(parts, errors)

    def _series(self, coefficient: Callable[[int], fmpq], small: _Expansion) -> _Expansion:
        """A power series at an expansion that tends to 0."""
        if small.size is None:
            return self._of(coefficient(0))
        powers = accumulate([small] * (self._length - 1), self._times, initial=self._of(ONE))
        terms = [self._times(power, self._of(coefficient(n))) for n, power in enumerate(powers)]
        rest = _Expansion((), self._product(_CONSTANT, small.size, fmpq(self._length)))
        return self._sum([*terms, rest])

    def _split(self, expansion: _Expansion) -> tuple[list[_Part], Real, _Expansion]:
        """What grows, what is constant and what tends to 0."""
        sides: dict[int, list[_Part]] = {1: [], 0: [], -1: []}
        for part in expansion.parts:
            sides[self._order(part[0], _CONSTANT)].append(part)
        if expansion.error is not None and self._order(expansion.error, _CONSTANT) >= 0:
            raise _TooShort
        constant = sides[0][0][1] if sides[0] else ZERO
        return sides[1], constant, _Expansion(tuple(sides[-1]), expansion.error)

    def _factor_out(self, expansion: _Expansion) -> tuple[_Scale, Real, _Expansion]:
        """`scale * lead * (1 + small)`."""
        if not expansion.parts:
            raise _TooShort
        scale, lead = expansion.parts[0]
        self._sign(lead)
        inverse = _Expansion(((self._product(_CONSTANT, scale, -ONE), 1 / lead),))
        return scale, lead, self._times(_Expansion(expansion.parts[1:], expansion.error), inverse)

    def _power(self, base: _Expansion, exponent: fmpq) -> _Expansion:
        if exponent.q == 1 and 0 < exponent <= 4:
            return reduce(self._times, [base] * int(exponent.p))
        scale, lead, small = self._factor_out(base)
        if exponent.q != 1 and self._sign(lead) < 0:
            raise _Unknown

        def binomial(n: int) -> fmpq:
            return binomial(n - 1) * (exponent - n + 1) / n if n else ONE

        front = (self._product(_CONSTANT, scale, exponent), arithmetic.power(lead, exponent))
        return self._times(_Expansion((front,)), self._series(binomial, small))

    def _exp(self, argument: _Expansion) -> _Expansion:
        growing, constant, small = self._split(argument)
        scale = tuple((_level_of(scale), weight) for scale, weight in growing)

        def coefficient(n: int) -> fmpq:
            return coefficient(n - 1) / n if n else ONE

        front = _Expansion(((scale, arithmetic.exp(constant)),))
        return self._times(front, self._series(coefficient, small))

    def _log(self, argument: _Expansion) -> _Expansion:
        scale, lead, small = self._factor_out(argument)
        if self._sign(lead) < 0:
            raise _Unknown
        parts = [(_scale_of(level), weight) for level, weight in scale]
        front = self._collect([*parts, (_CONSTANT, arithmetic.log(lead))])
        return self._sum([front, self._series(lambda n: -fmpq((-1) ** n, n) if n else ZERO, small)])


def _level_of(scale: _Scale) -> _Level:
    weights = dict(scale)
    powers = [weights.pop(level, ZERO) for level in _LOGS]
    rational = [power for power in powers if isinstance(power, fmpq)]
    if weights or len(rational) < len(powers):
        raise _Unknown
    return (*rational, ZERO)


def _scale_of(level: _Level) -> _Scale:
    if level[-1]:
        raise _Unknown
    return tuple((log, power) for log, power in zip(_LOGS, level, strict=False) if power)
