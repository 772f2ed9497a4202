"""Integer variables and floors, reduced to a few cases and a statement about reals."""

from collections.abc import Iterator

from flint import fmpq

from pycheck.checker.rules.cases import by_cases, either_way
from pycheck.checker.rules.lemmas import below_next_integer
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope, Subgoal, conclude, first
from pycheck.numbers import arithmetic
from pycheck.numbers.binding import substitute
from pycheck.numbers.domains import always_reached, implied_by_value
from pycheck.numbers.logic import compare
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import Accumulation, Floor, Formula, Var, variables, walk

_MAX_LISTED = 24
_THRESHOLDS = (1, 2, 3, 4, 6, 9, 14, 22, 40, 70, 130)


def by_listing(goal: Formula, scope: Scope) -> Proof | None:
    """An integer variable with few possible values takes each."""
    for variable in variables(goal):
        interval = scope.facts.ranges.of(variable).integers()
        low, high = interval.least, interval.greatest
        if variable.integer and low is not None and high is not None and high - low < _MAX_LISTED:
            values = (low + offset for offset in range(int(high - low) + 1))
            return by_cases(goal, scope, (compare(variable, "==", value) for value in values))
    return None


def by_naming_floor(goal: Formula, scope: Scope) -> Proof | None:
    """A floor becomes an integer variable between two bounds, which loses nothing."""
    for node in always_reached(goal, *scope.facts.comparisons):
        if isinstance(node, Floor) and node.free:
            whole = scope.fresh("m", True, goal)
            facts = [substitute(fact, {node: whole}) for fact in scope.facts.formulas]
            facts += [compare(whole, "<=", node.argument), below_next_integer(node.argument, whole)]
            subgoal = Subgoal(scope.with_facts(facts), substitute(goal, {node: whole}))
            return conclude(goal, "", f"with {whole.name} = {show(node, 30)}:", [subgoal])
    return None


def by_reals(goal: Formula, scope: Scope) -> Proof | None:
    """The goal holds for reals too: at once, or after the first few values of one variable."""
    integers = [variable for variable in variables(goal) if variable.integer]
    if not integers or any(isinstance(node, Accumulation) for node in walk(goal)):
        return None
    scope = scope.noting(implied_by_value(goal))

    def attempts() -> Iterator[Proof | None]:
        relaxed = _relaxed(goal, scope, integers)
        if relaxed.scope.plausible(relaxed.goal):
            names = ", ".join(variable.name for variable in integers)
            yield conclude(goal, "", f"even for real {names}:", [relaxed])
        if "first values" not in scope.used:
            for variable in integers:
                yield _by_first_values(goal, scope, variable, integers)

    return first(attempts())


def _by_first_values(
    goal: Formula, scope: Scope, variable: Var, integers: list[Var]
) -> Proof | None:
    interval = scope.facts.ranges.of(variable).integers()
    side, end = (1, interval.least) if interval.least is not None else (-1, interval.greatest)
    if end is None:
        return by_cases(goal, scope.deeper(), either_way(compare(variable, ">=", ZERO)))
    for count in _THRESHOLDS:
        later = compare(variable * side, ">=", end * side + count)
        relaxed = _relaxed(goal, scope.assuming(later), integers)
        if relaxed.scope.plausible(relaxed.goal):
            early = [compare(variable, "==", end + offset * side) for offset in range(count)]
            return by_cases(goal, scope.deeper().marked("first values"), [later, *early])
    return None


def _relaxed(goal: Formula, scope: Scope, integers: list[Var]) -> Subgoal:
    facts = scope.facts
    inner = scope.with_facts(
        fact for fact in facts.props if not any(isinstance(n, Accumulation) for n in walk(fact))
    )
    # Bounds are rounded to integers, which says more than the facts do about reals.
    inner = inner.assuming(
        *(bound.on(whole) for whole in integers for bound in facts.bounds(whole))
    )
    for whole in integers:
        real = scope.prover.variable(whole.name, False)
        if real in variables(goal, *inner.facts.props):
            real = inner.fresh(whole.name, False, goal)
        inner, goal = inner.replacing(whole, real), substitute(goal, {whole: real})
        inner = inner.tracing(real, arithmetic.floor(real + fmpq(1, 2)))
    return Subgoal(inner, goal)
