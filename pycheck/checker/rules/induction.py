"""Induction on an integer variable, upwards from a lower bound."""

from collections.abc import Iterator

from pycheck.checker.rules.paths import Axis
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope, Subgoal, attempted, conclude, first
from pycheck.numbers.arithmetic import is_integer
from pycheck.numbers.binding import substitute
from pycheck.numbers.calculus import depends
from pycheck.numbers.domains import has_value, implied_by_value
from pycheck.numbers.logic import compare
from pycheck.numbers.printing import show
from pycheck.numbers.terms import Compare, Formula, Power, Product, Real, Sum, Var, variables, walk

_LATER_STARTS = (1, 3)


def by_induction(goal: Formula, scope: Scope) -> Proof | None:
    if not isinstance(goal, Compare) or goal.relation == "!=":
        return None

    sums = [node for node in walk(goal) if isinstance(node, Sum | Product)]

    def attempts() -> Iterator[Proof | None]:
        for variable in reversed(variables(goal)):
            if variable.integer and variable not in scope.used and _counts(variable, goal):
                for side, start, strict in scope.facts.bounds(variable):
                    if side > 0 and not strict and is_integer(start):
                        yield from _from(
                            goal,
                            scope.deeper(0 if variable in variables(*sums) else 1).marked(variable),
                            variable,
                            start,
                        )

    return first(attempts())


def _counts(variable: Var, goal: Compare) -> bool:
    """Whether the variable says how often something is added or multiplied."""
    return any(
        (isinstance(node, Sum | Product) and depends(node.high - node.low, variable))
        or (isinstance(node, Power) and depends(node.exponent, variable))
        for node in walk(goal)
    )


def _from(goal: Compare, scope: Scope, variable: Var, start: Real) -> Iterator[Proof | None]:
    yield attempted(_induction, goal, scope, variable, start, [])
    for count in _LATER_STARTS if scope.depth > 1 else ():
        early = [compare(variable, "==", start + offset) for offset in range(count)]
        subgoals = [Subgoal(scope.assuming(case), goal, f"if {show(case)}") for case in early]
        yield attempted(_induction, goal, scope, variable, start + count, subgoals)


def _induction(
    goal: Compare, scope: Scope, variable: Var, start: Real, earlier: list[Subgoal]
) -> Proof | None:
    """`earlier` covers the values below the start."""
    path = Axis(variable, scope.noting(implied_by_value(goal)), goal).path(1, start, (False, False))
    if not path.holds(has_value(goal)):
        return None
    following = {variable: variable + 1}
    step = path.assuming(*(substitute(fact, following) for fact in path.facts.formulas), goal)
    name = variable.name
    subgoals = [
        Subgoal(
            path.replacing(variable, start),
            substitute(goal, {variable: start}),
            f"at {name} = {show(start)}",
        ),
        Subgoal(step, substitute(goal, following), f"from {name} to {name} + 1"),
    ]
    return conclude(goal, "induction", f"by induction on {name}:", [*earlier, *subgoals])
