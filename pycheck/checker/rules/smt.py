"""Polynomial and integer arithmetic, decided by z3."""

from enum import Enum, auto
from typing import Any

lazy import z3

from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.questions import MAX_ATOMS, Question, Translation
from pycheck.checker.rules.scope import Scope, attempted
from pycheck.numbers.budget import Budget
from pycheck.numbers.printing import show
from pycheck.numbers.terms import (
    Formula,
    Var,
)

RULE = "z3"
_UNITS_PER_STEP = 20
_STEPS_PER_CALL = 150
_BACKSTOP_MILLISECONDS = 10_000


class Answer(Enum):
    """Why z3 gave no proof."""

    FALSE = auto()
    """z3 has a model, and was told all that there is to know."""
    NO_USE = auto()
    """It has a model, but only of the lemmas."""
    OUT_OF_STEPS = auto()


class Solver:
    """A z3 context for one statement, so that no answer depends on other statements."""

    def __init__(self) -> None:
        self._context: Any = None
        self._units = 0
        self._translation = Translation()
        self.has_proved = False

    def ask(self, goal: Formula, scope: Scope, steps: int, tangents: bool) -> Proof | Answer:
        """With `tangents`, the lemmas say more, but are harder to reason with."""
        key = ("z3", goal, tangents)
        known: tuple[Proof | Answer, int] = scope.facts.memory.get(key, (Answer.OUT_OF_STEPS, 0))
        if known[0] is not Answer.OUT_OF_STEPS or known[1] >= steps:
            return known[0]
        answer = attempted(self._answer, goal, scope, steps, tangents) or Answer.NO_USE
        scope.facts.memory[key] = answer, steps
        return answer

    def _answer(self, goal: Formula, scope: Scope, steps: int, tangents: bool) -> Proof | Answer:
        question = Question(goal, scope, tangents, self._translation)
        if len(question.atoms) > MAX_ATOMS:
            return Answer.NO_USE
        for exact, tactic in question.methods():
            result, model = self._check(question.script(exact), tactic, steps, scope.budget)
            if result == "sat":
                scope.hint(dict(question.values(model)))
            if result == "unsat":
                self.has_proved = True
                told = [show(atom, 12) for atom in question.atoms if not isinstance(atom, Var)]
                using = f", from basic properties of {', '.join(told[:4])}" * bool(told)
                return Proof(RULE, f"{show(goal, 60)}, by z3{using}")
        if result != "sat":
            return Answer.OUT_OF_STEPS
        return Answer.FALSE if question.is_complete() else Answer.NO_USE

    def _check(self, script: str, tactic: str, steps: int, budget: Budget) -> tuple[str, Any]:
        budget.spend(_STEPS_PER_CALL)
        self._context = self._context or z3.Context()
        solver = z3.Tactic(tactic, self._context).solver()
        solver.set(rlimit=steps * _UNITS_PER_STEP, timeout=_BACKSTOP_MILLISECONDS)
        solver.from_string(script)
        result = str(solver.check())
        before, self._units = self._units, solver.statistics().get_key_value("rlimit count")
        budget.spend(min(steps, (self._units - before) // _UNITS_PER_STEP))
        return result, solver.model() if result == "sat" else None
