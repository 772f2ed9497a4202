"""Tries the rules on a goal."""

from collections.abc import Sequence

from pycheck.checker.rules.proof import Proof
from pycheck.numbers.budget import Budget
from pycheck.numbers.normal_form import simplify
from pycheck.numbers.printing import show
from pycheck.numbers.sign import IDENTITY
from pycheck.numbers.terms import Compare, Formula, Real, Var

PROOF_STEPS = 200_000


class Prover:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.hints: list[dict[Var, Real]] = []
        """Values at which a goal may fail though its facts hold. They are only proposals."""

    def prove(self, goal: Formula, facts: Sequence[Formula]) -> Proof | None:
        """A proof that the goal holds at all values of the variables at which the facts do.

        The caller knows that each fact has a value where those before it hold, and the goal where
        all do. May raise `OutOfBudget`.
        """
        if goal is True or any(goal is fact for fact in facts):
            return Proof("a hypothesis", show(goal))
        if isinstance(goal, Compare) and goal.relation in ("==", "<="):
            difference = simplify(goal.slack, lambda fact: fact in facts, self.budget)
            if difference == 0:
                return Proof(IDENTITY, f"{show(goal)}: the sides have the same normal form")
        return None
