"""Proves a case's goal by way of the steps after `by`."""

from collections.abc import Callable, Sequence

from pycheck.checker.context import Intractable
from pycheck.checker.problem import Case, Problem
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.prover import Prover
from pycheck.language.certificate import Statement
from pycheck.numbers.terms import Formula


def prove_goal(
    problem: Problem,
    case: Case,
    facts: Sequence[Formula],
    prover: Prover,
    is_proved: Callable[[Statement], bool],
) -> Proof | None:
    """Raises `Intractable` to say which step could not be carried out."""
    if problem.statement.assertion.steps:
        raise Intractable("no rule reads proof steps")
    return prover.prove(case.goal, facts)
