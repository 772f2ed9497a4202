"""Changes of variable."""

from collections.abc import Iterator
from itertools import combinations

from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope, Subgoal, attempted, conclude, first
from pycheck.checker.rules.solving import roots
from pycheck.numbers.binding import substitute
from pycheck.numbers.domains import always_reached, has_value, implied_by_value
from pycheck.numbers.logic import compare
from pycheck.numbers.polynomials import factored
from pycheck.numbers.printing import show
from pycheck.numbers.terms import Compare, Exp, Formula, Log, Power, Real, Var, variables

_MAX_TRIED = 6


def by_substitution(goal: Compare, scope: Scope) -> Proof | None:
    """Names a combination of variables, if then the sign depends on fewer of them."""
    unknowns = variables(goal)
    if len(unknowns) < 2:
        return None

    def attempt(value: Real) -> Proof | None:
        name = scope.fresh("u", False, goal)
        if (
            not scope.holds(has_value(value))
            or (subgoal := in_terms_of(name, value, goal, scope)) is None
        ):
            return None
        inner, changed, _ = subgoal
        if isinstance(changed, Compare):
            factors = factored(inner.simplify(changed.slack), scope.budget)[1]
            open_factors = [f for f, _ in factors if inner.sign(f, strict=False) is None]
            if len(variables(*open_factors)) >= len(unknowns):
                return None
        return conclude(goal, "substitution", f"with {name.name} = {show(value, 30)}:", [subgoal])

    values = list(dict.fromkeys(_combinations(goal)))[:_MAX_TRIED]
    return first(attempted(attempt, value) for value in values)


def _combinations(goal: Compare) -> Iterator[Real]:
    for node in always_reached(goal):
        if isinstance(node, Exp | Log | Power):
            argument = node.base if isinstance(node, Power) else node.argument
            if len(variables(argument)) > 1:
                yield argument
    if len(unknowns := variables(goal)) == 2:
        for x, y in combinations(unknowns, 2):
            yield from (x / y, x - y)


def in_terms_of(name: Var, value: Real, goal: Formula, scope: Scope) -> Subgoal | None:
    """The goal with one variable of the value expressed by `name`, which stands for the value."""
    scope = scope.noting(implied_by_value(goal, value))
    for variable in variables(value):
        for inverse in [] if variable.integer else roots(value - name, variable, scope):
            usable = has_value(inverse)
            back = compare(substitute(inverse, {name: value}), "==", variable)
            if scope.holds(substitute(usable, {name: value})) and _is_identity(back, scope):
                bounds = [bound.on(name) for bound in scope.facts.numeric_bounds(value)]
                inner = scope.assuming(*bounds, usable).replacing(variable, inverse)
                return Subgoal(inner, substitute(goal, {variable: inverse}))
    return None


def _is_identity(equation: Formula, scope: Scope) -> bool:
    return (isinstance(equation, Compare) and scope.simplify(equation.slack) == 0) or scope.holds(
        equation
    )
