"""The range of a term with variables, by interval arithmetic.

A range contains the term's value wherever it has one; it is not evidence that it has one.
"""

from collections.abc import Iterable, Mapping
from functools import reduce

from flint import fmpq

from pycheck.numbers import arithmetic, logic
from pycheck.numbers.binding import opened
from pycheck.numbers.budget import Budget
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.intervals import NONNEGATIVE, POSITIVE, UNIT, Interval
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import (
    Abs,
    Accumulation,
    Add,
    And,
    Compare,
    Exp,
    Floor,
    Formula,
    Greatest,
    If,
    Integral,
    Log,
    Max,
    Mul,
    Or,
    Power,
    Real,
    Sum,
    Term,
)

_SLACKS = {"<": POSITIVE, "<=": NONNEGATIVE, "==": Interval.point(ZERO)}
_OPPOSITE = {"<": "<=", "<=": "<", "==": "!=", "!=": "=="}
_ROUNDS = 3


class Ranges:
    """The ranges of terms at the points where certain terms lie in known intervals."""

    def __init__(self, known: Mapping[Term, Interval], budget: Budget) -> None:
        self._known, self._budget = dict(known), budget
        self._knows_sums = any(isinstance(term, Add) for term in known)
        self._found: dict[Term, Interval] = {}

    @classmethod
    def given(cls, facts: Iterable[Formula], budget: Budget) -> Ranges:
        """What the comparisons among the facts say, also of the parts of their sides."""
        ranges = cls({}, budget)
        slacks = [
            (fact.slack, _SLACKS[fact.relation])
            for fact in facts
            if isinstance(fact, Compare) and fact.relation != "!="
        ]
        for _ in range(_ROUNDS):
            if not sum(ranges._narrow(slack, interval) for slack, interval in slacks):
                break
        return ranges

    def of(self, value: Real) -> Interval:
        if isinstance(value, fmpq):
            return Interval.point(value)
        if (interval := self._found.get(value)) is None:
            self._budget.spend()
            interval = self._found[value] = self._refined(value, self._compute(value))
        return interval

    def decide(self, formula: Formula) -> Formula:
        """The formula with each comparison that the ranges decide replaced by its truth."""
        match formula:
            case And(parts):
                return logic.all_of(map(self.decide, parts))
            case Or(parts):
                return logic.any_of(map(self.decide, parts))
            case Compare():
                slack = self.of(formula.slack)
                if slack.satisfies(formula.relation):
                    return True
                if (-slack).satisfies(_OPPOSITE[formula.relation]):
                    return False
        return formula

    def _narrow(self, value: Real, interval: Interval) -> bool:
        """Record that a value lies in an interval. True if that is news."""
        if isinstance(value, fmpq):
            return False
        scale, core, shift = _affine(value)
        interval = (interval - Interval.point(shift)).scaled(1 / scale)
        interval = interval.integers() if arithmetic.is_integer(core) else interval
        before = self.of(core)
        news = interval.low > before.low or interval.high < before.high
        if news and not (interval & before).is_empty:
            self._known[core] = interval & before
            self._knows_sums |= isinstance(core, Add)
            self._found.clear()
        for part, allowed in self._parts_allowed(core, self.of(core)):
            news |= self._narrow(part, allowed)
        return news

    def _parts_allowed(self, term: Term, interval: Interval) -> list[tuple[Real, Interval]]:
        match term:
            case Add(_, terms) if len(terms) <= 8:
                return [
                    (part, (interval - self.of(term - part * weight)).scaled(1 / weight))
                    for part, weight in terms
                ]
            case Mul(factors) if len(factors) <= 8:
                others = [(base, n, self.of(term / base**n)) for base, n in factors]
                return [
                    (base, self._roots(interval * rest ** fmpq(-1), base, n))
                    for base, n, rest in others
                    if rest.satisfies("!=")
                ]
            case Abs(argument):
                return [(argument, interval | -interval)]
            case Exp(argument):
                return [(argument, interval.log())]
            case Log(argument):
                return [(argument, interval.exp())]
            case Power(base, fmpq() as exponent) if exponent.q != 1:
                return [(base, (interval & NONNEGATIVE) ** (1 / exponent))]
            case Max(arguments):
                return [(argument, Interval(high=interval.high)) for argument in arguments]
        return []

    def _roots(self, powers: Interval, base: Term, exponent: int) -> Interval:
        if abs(exponent) == 1:
            return powers ** fmpq(exponent)
        size = abs(powers) ** fmpq(1, exponent)
        return size if self.of(base).satisfies("<=") else size | -size

    def _refined(self, term: Term, interval: Interval) -> Interval:
        if (known := self._known.get(term)) is None and self._knows_sums and isinstance(term, Add):
            scale, core, shift = _affine(term)
            if (known := self._known.get(core)) is not None:
                known = known.scaled(scale) + Interval.point(shift)
        return interval if known is None or (both := interval & known).is_empty else both

    def _compute(self, term: Term) -> Interval:
        if not term.free and (ball := enclose(term, FLOAT_BITS)).is_finite():
            return Interval.around(ball)
        match term:
            case Add(constant, terms):
                return sum((self.of(part).scaled(c) for part, c in terms), self.of(constant))
            case Mul(factors):
                return reduce(Interval.__mul__, (self.of(base) ** fmpq(n) for base, n in factors))
            case Exp(argument):
                return self.of(argument).exp()
            case Log(argument):
                return self.of(argument).log()
            case Power(base, fmpq() as exponent):
                return self.of(base) ** exponent
            case Power(base, exponent):
                return self._power(self.of(base), self.of(exponent))
            case Abs(argument):
                return abs(self.of(argument))
            case Floor(argument):
                return self.of(argument).floor()
            case Max(arguments):
                return reduce(Interval.maximum, map(self.of, arguments))
            case If(_, then, otherwise):
                return self.of(then) | self.of(otherwise)
            case Accumulation():
                return self._accumulated(term)
        return Interval()

    def _power(self, base: Interval, times: Interval) -> Interval:
        """Also the range of a product of that many members of the base."""
        size = (abs(base).log() * times).exp()
        if not base.satisfies("!="):
            size |= self.of(ZERO) if times.satisfies("!=") else UNIT
        return size if base.satisfies("<=") else size | -size

    def _accumulated(self, term: Accumulation) -> Interval:
        index, body = opened(term.function)
        reach = self.of(term.low) | self.of(term.high)
        members = Ranges({**self._known, index: reach}, self._budget).of(body)
        if isinstance(term, Greatest):
            return members
        length = self.of(term.high - term.low)
        if isinstance(term, Integral):
            return members * length
        count = (length + self.of(ONE)).maximum(self.of(ZERO))
        return members * count if isinstance(term, Sum) else self._power(members, count)


def _affine(term: Term) -> tuple[fmpq, Term, fmpq]:
    """`scale * core + shift`, where all such versions of a term have the same core."""
    if not isinstance(term, Add):
        return ONE, term, ZERO
    scale = term.terms[0][1]
    if len(term.terms) == 1:
        return scale, term.terms[0][0], term.constant
    return scale, Add.of(ZERO, tuple((part, c / scale) for part, c in term.terms)), term.constant
