"""Case distinctions. A condition that is split on must have a value."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope, Subgoal, conclude
from pycheck.numbers import logic
from pycheck.numbers.domains import always_reached
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import (
    Abs,
    Compare,
    Formula,
    If,
    Max,
    Or,
    Power,
    Product,
    Real,
    Sum,
    Term,
    variables,
)

RULE = "cases"


def by_cases(goal: Formula, scope: Scope, cases: Iterable[Formula]) -> Proof | None:
    """For cases that the caller knows to cover the facts."""
    subgoals = (Subgoal(scope.assuming(case), goal, f"if {show(case, 30)}") for case in cases)
    return conclude(goal, RULE, "by cases:", subgoals)


def either_way(condition: Formula) -> list[Formula]:
    return [condition, logic.negate(condition)]


def signs_of(value: Real) -> list[Formula]:
    return [logic.compare(value, relation, ZERO) for relation in ("==", ">", "<")]


def open_branches(goal: Formula, scope: Scope) -> Sequence[Formula] | None:
    """Cases that would remove an `if`, `abs` or `max`, or the doubt whether a range is empty."""
    for cases in _branches(goal, *scope.facts.comparisons):
        if not any(map(scope.holds, cases)):
            return cases
    return None


def _branches(*roots: Formula) -> Iterator[list[Formula]]:
    for node in always_reached(*roots):
        match node:
            case If(condition, _, _):
                yield either_way(condition)
            case Abs(argument):
                yield _ordered(ZERO, argument)
            case Max(arguments):
                yield from (_ordered(*pair) for pair in combinations(arguments, 2))
            case Sum(_, low, high) | Product(_, low, high):
                yield either_way(logic.compare(high, "<", low))
            case Power(base, Term() as exponent):
                yield (
                    either_way(logic.compare(exponent, "==", ZERO)) if base == 0 else signs_of(base)
                )


def _ordered(a: Real, b: Real) -> list[Formula]:
    return [logic.compare(a, "<=", b), logic.compare(b, "<=", a)]


def by_alternative_facts(goal: Formula, scope: Scope) -> Proof | None:
    """Splits a fact that is a disjunction or a `!=`."""
    for fact in scope.facts.props:
        if isinstance(fact, Or):
            earlier = [logic.negate(part) for part in fact.parts]
            cases = [logic.all_of([*earlier[:at], part]) for at, part in enumerate(fact.parts)]
        elif isinstance(fact, Compare) and fact.relation == "!=":
            cases = [logic.compare(fact.left, relation, fact.right) for relation in "<>"]
        else:
            continue
        others = scope.with_facts(other for other in scope.facts.props if other is not fact)
        return by_cases(goal, others, cases)
    return None


def by_boundary(goal: Formula, scope: Scope) -> Proof | None:
    """Treats apart the case that a variable is at a bound, which is often degenerate."""
    unknowns = variables(goal)
    for variable in unknowns if len(unknowns) > 1 else ():
        for bound in scope.facts.numeric_bounds(variable):
            if not bound.strict and not variable.integer and bound.value in (ZERO, ONE):
                inside = bound._replace(strict=True).on(variable)
                cases = [logic.compare(variable, "==", bound.value), inside]
                return by_cases(goal, scope.deeper(), cases)
    return None
