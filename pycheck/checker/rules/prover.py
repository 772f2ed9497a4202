"""Tries the rules on a goal."""

from collections.abc import Iterable, Sequence

from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Facts, Scope
from pycheck.checker.rules.smt import by_z3
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue
from pycheck.numbers.binding import opened
from pycheck.numbers.budget import Budget
from pycheck.numbers.printing import show
from pycheck.numbers.sign import IDENTITY
from pycheck.numbers.terms import And, Compare, Forall, Formula, Real, Var

PROOF_STEPS = 200_000


class Prover:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.hints: list[dict[Var, Real]] = []
        """Values at which a goal may fail though its facts hold. They are only proposals."""
        self._facts: dict[tuple[Formula, ...], Facts] = {}

    def prove(self, goal: Formula, facts: Sequence[Formula]) -> Proof | None:
        """A proof that the goal holds at all values of the variables at which the facts do.

        The caller knows that each fact has a value where those before it hold, and the goal where
        all do. May raise `OutOfBudget`.
        """
        return self.search(goal, Scope(self, self.facts(facts), 1))

    def facts(self, formulas: Iterable[Formula]) -> Facts:
        key = logic.conjuncts(logic.all_of(formulas))
        if key not in self._facts:
            self._facts[key] = Facts(key, self.budget)
        return self._facts[key]

    def search(self, goal: Formula, scope: Scope) -> Proof | None:
        if scope.evident(goal) or scope.facts.plainly_false:
            return Proof("interval arithmetic", f"{show(goal)}, from the ranges of its terms")
        if isinstance(goal, And):
            proofs = []
            for part in goal.parts:
                if (proof := scope.prove(part)) is None:
                    return None
                proofs.append(proof)
                scope = scope.assuming(part)
            return Proof(proofs[0].rule, f"{show(goal)}, part by part:", tuple(proofs))
        if isinstance(goal, Forall):
            return scope.prove(opened(goal.function)[1])
        try:
            if scope.depth and isinstance(goal, Compare):
                simpler = logic.compare(goal.slack * 0, goal.relation, scope.simplify(goal.slack))
                if scope.evident(simpler):
                    return Proof(IDENTITY, f"{show(goal)}, by the normal form of the difference")
            return by_z3(goal, scope, 5000, tangents=False) or (
                by_z3(goal, scope, 20_000, tangents=True) if scope.depth else None
            )
        except NoValue:
            return None
