"""What a rule works with: the facts in force, and a way to have other goals proved.

A proof shows that its goal holds at each point where the facts hold *and the goal has a value*.
So a rule may rely on its own goal having a value, and must see to it that its subgoals have one.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from pycheck.checker.rules.proof import Proof
from pycheck.numbers import logic
from pycheck.numbers.budget import Budget
from pycheck.numbers.normal_form import simplify
from pycheck.numbers.ranges import Ranges
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import Formula, Prop, Real, Var


class Facts:
    """Formulas that hold, with what has been worked out from them."""

    def __init__(self, formulas: tuple[Formula, ...], budget: Budget) -> None:
        self.formulas, self._budget = formulas, budget
        self.props = tuple(formula for formula in formulas if isinstance(formula, Prop))
        self.simplified: dict[Real, Real] = {}

    @cached_property
    def ranges(self) -> Ranges:
        return Ranges.given(self.props, self._budget)

    @cached_property
    def plainly_false(self) -> bool:
        return any(self.ranges.decide(formula) is False for formula in self.formulas)


class Search(Protocol):
    budget: Budget
    hints: list[dict[Var, Real]]

    def facts(self, formulas: Iterable[Formula]) -> Facts: ...
    def search(self, goal: Formula, scope: Scope) -> Proof | None: ...


@dataclass(frozen=True)
class Scope:
    prover: Search
    facts: Facts
    depth: int
    """How many more rules that guess may be applied in a row."""

    @property
    def budget(self) -> Budget:
        return self.prover.budget

    def assuming(self, *more: Formula) -> Scope:
        return self.with_facts([*self.facts.formulas, *more])

    def with_facts(self, formulas: Iterable[Formula]) -> Scope:
        return replace(self, facts=self.prover.facts(formulas))

    def prove(self, goal: Formula) -> Proof | None:
        return self.prover.search(goal, self)

    def evident(self, goal: Formula) -> bool:
        """Whether the ranges of its terms show the goal."""
        return goal in self.facts.props or self.facts.ranges.decide(goal) is True

    def holds(self, goal: Formula) -> bool:
        """Whether the rules that do not guess prove the goal."""
        return self.evident(goal) or replace(self, depth=0).prove(goal) is not None

    def simplify(self, value: Real) -> Real:
        if value not in self.facts.simplified:
            self.facts.simplified[value] = simplify(value, self.holds, self.budget)
        return self.facts.simplified[value]

    def sign(self, value: Real) -> int | None:
        """1 or -1, if the value is shown never to be 0."""
        signs = (sign for sign in (1, -1) if self.holds(logic.compare(value * sign, ">", ZERO)))
        return next(signs, None)
