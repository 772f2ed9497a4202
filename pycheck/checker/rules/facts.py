"""Formulas that are known to hold, and what has been worked out from them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq

from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue, is_integer
from pycheck.numbers.budget import Budget, OutOfBudget
from pycheck.numbers.polynomials import coefficients, factored, together
from pycheck.numbers.ranges import Ranges
from pycheck.numbers.terms import Compare, Formula, Prop, Real, Term, Var

_SHORT_BITS = 64


class Bound(NamedTuple):
    side: int
    """1 for a lower bound, -1 for an upper one."""
    value: Real
    strict: bool

    def on(self, term: Real) -> Formula:
        low, high = (self.value, term)[:: self.side]
        return logic.compare(low, "<" if self.strict else "<=", high)


class Facts:
    def __init__(self, formulas: tuple[Formula, ...], budget: Budget) -> None:
        self.formulas, self._budget = formulas, budget
        self.props = tuple(formula for formula in formulas if isinstance(formula, Prop))
        self.comparisons = tuple(prop for prop in self.props if isinstance(prop, Compare))
        self.memory: dict[tuple[object, ...], Any] = {}
        """Results that depend on these facts, each under its purpose and arguments."""

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges.given(self.props, self._budget)

    @cached_property
    def plainly_false(self) -> bool:
        return any(self.ranges.decide(formula) is False for formula in self.formulas)

    def bounds(self, variable: Var) -> list[Bound]:
        """Bounds that have values, and do not depend on the variable."""
        if (key := ("bounds", variable)) not in self.memory:
            stated = [bound for fact in self.props for bound in self.bounds_from(fact, variable)]
            symbolic = [bound for bound in stated if isinstance(bound.value, Term)]
            # A rounded end of the range adds nothing to a bound such as log(2).
            closed = {bound.side for bound in symbolic if not _has_variables(bound.value)}
            numeric = [
                bound
                for bound in self.numeric_bounds(variable)
                if bound.side not in closed or _is_short(bound.value)
            ]
            self.memory[key] = list(dict.fromkeys(symbolic + numeric))
        return list(self.memory[key])

    def numeric_bounds(self, value: Real) -> Iterator[Bound]:
        interval = self.ranges.of(value)
        for side, end in ((1, interval.low), (-1, interval.high)):
            if not end.infinite:
                yield Bound(side, end.value, bool(end.nudge))

    def bounds_from(self, fact: Prop, variable: Var) -> list[Bound]:
        """What the fact says, if it is linear in the variable up to factors of known sign."""
        if not isinstance(fact, Compare) or fact.relation == "!=" or variable not in fact.free:
            return []
        if (key := ("bounds", variable, fact)) not in self.memory:
            try:
                self.memory[key] = self._solved(fact, variable)
            except NoValue, OutOfBudget:
                self.memory[key] = []
        return list(self.memory[key])

    def _solved(self, fact: Compare, variable: Var) -> list[Bound]:
        line = coefficients(fact.slack, variable, self._budget)
        if len(line) != 2:
            line = coefficients(self._without_signed_factors(fact.slack), variable, self._budget)
        if len(line) != 2 or any(isinstance(c, Term) and variable in c.free for c in line):
            return []
        if (side := self._sign(line[1])) is None:
            return []
        value, strict = together(-line[0] / line[1], self._budget), fact.relation == "<"
        if strict and variable.integer and is_integer(value):
            value, strict = value + side, False
        sides = (1, -1) if fact.relation == "==" else (side,)
        return [Bound(side, value, strict) for side in sides]

    def _without_signed_factors(self, value: Real) -> Real:
        constant, factors = factored(value, self._budget)
        rest: Real = constant
        for factor, exponent in factors:
            rest = rest * (self._sign(factor) or factor) ** abs(exponent)
        return rest

    def _sign(self, value: Real) -> int | None:
        interval = self.ranges.of(value)
        return 1 if interval.satisfies("<") else -1 if (-interval).satisfies("<") else None


def _has_variables(value: Real) -> bool:
    return isinstance(value, Term) and bool(value.free)


def _is_short(value: Real) -> bool:
    return isinstance(value, fmpq) and value.height_bits() <= _SHORT_BITS
