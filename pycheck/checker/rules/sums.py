"""Sums and products of symbolic length. The rule that compares members also serves integrals."""

from collections.abc import Iterator
from itertools import combinations

from flint import fmpq

from pycheck.checker.rules.algebra import is_inequality
from pycheck.checker.rules.cases import by_cases, either_way
from pycheck.checker.rules.integrals import evaluation, member, primitive_of, unmet_condition
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.proposals import antiderivative, antidifference
from pycheck.checker.rules.scope import Scope, Subgoal, attempted, conclude, first
from pycheck.numbers import arithmetic
from pycheck.numbers.binding import accumulate, apply, substitute
from pycheck.numbers.calculus import derivative
from pycheck.numbers.domains import always_reached, continuous, has_value, smooth
from pycheck.numbers.logic import all_of, compare
from pycheck.numbers.polynomials import atoms, coefficients
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import HALF, ONE, ZERO
from pycheck.numbers.terms import (
    Accumulation,
    Compare,
    Formula,
    Integral,
    Product,
    Real,
    Sum,
)

_MAX_PEELED = 8
_HEADS = (0, 1, 2, 4, 10, 30)
"""How many members may be added exactly before the rest is compared with an integral."""


def aligned(goal: Formula, scope: Scope) -> Subgoal | None:
    """Two sums or products that differ by a few members, rewritten through what they share."""
    reached = dict.fromkeys(always_reached(goal, *scope.facts.comparisons))
    for one, other in combinations([n for n in reached if isinstance(n, Sum | Product)], 2):
        lower, upper = one.low - other.low, one.high - other.high
        if type(one) is not type(other) or one.function is not other.function:
            continue
        if not (isinstance(lower, fmpq) and isinstance(upper, fmpq)):
            continue
        low, high = (one if lower > 0 else other).low, (one if upper < 0 else other).high
        if abs(lower) + abs(upper) <= _MAX_PEELED and scope.holds(compare(low, "<=", high + 1)):
            parts = {term: _peeled(term, low, high) for term in (one, other)}
            inner = scope.with_facts(substitute(fact, parts) for fact in scope.facts.formulas)
            return Subgoal(inner, substitute(goal, parts))
    return None


def _peeled(term: Accumulation, low: Real, high: Real) -> Real:
    """Through a range inside its own, with `low <= high + 1` and the ends a constant apart."""
    before, after = low - term.low, term.high - high
    assert isinstance(before, fmpq) and isinstance(after, fmpq)
    indices = [term.low + offset for offset in range(int(before))]
    indices += [term.high - offset for offset in range(int(after))]
    combine = arithmetic.add if isinstance(term, Sum) else arithmetic.multiply
    members = [apply(term.function, index) for index in indices]
    return combine(type(term).of(term.function, low, high), *members)


def by_members(goal: Formula, scope: Scope) -> Proof | None:
    """Compares sums, or integrals, of the same length member by member."""
    if not isinstance(goal, Compare) or goal.relation == "!=":
        return None
    terms = [atom for atom in atoms(goal.slack) if isinstance(atom, Sum | Integral)]
    if not terms:
        return None
    lead = terms[0]
    length = lead.high - lead.low + int(isinstance(lead, Sum))
    if (sign := scope.sign(length)) is None:
        cases = [compare(lead.high, way, lead.low) for way in ("<", "==", ">")]
        return None if isinstance(lead, Sum) else by_cases(goal, scope.deeper(), cases)
    if sign < 0 and isinstance(lead, Sum):
        return None
    index, _, inside = member(lead, scope.deeper(), goal)

    def attempts(mirrored: bool) -> Iterator[Proof | None]:
        body: Real = ZERO
        rest = goal.slack
        for term in terms:
            line = coefficients(rest, term, scope.budget)
            if (
                len(line) == 2
                and type(term) is type(lead)
                and term.high - term.low == lead.high - lead.low
            ):
                offset = lead.high - index if mirrored and term is not lead else index - lead.low
                body, rest = body + line[1] * apply(term.function, term.low + offset), line[0]
        reason = f"for each {index.name} from {show(lead.low, 20)} to {show(lead.high, 20)}:"
        spread = Subgoal(inside, compare(ZERO, goal.relation, body * sign + rest / length * sign))
        if rest == goal.slack:
            return
        yield conclude(goal, "termwise bounds", reason, [spread])
        if rest != 0 and goal.relation != "==":
            apart = [Subgoal(inside, compare(ZERO, "<=", body * sign))]
            apart.append(Subgoal(scope.deeper(), compare(ZERO, goal.relation, rest), "the rest"))
            yield conclude(goal, "termwise bounds", reason, apart)

    return first(attempts(False)) or (first(attempts(True)) if len(terms) > 1 else None)


def by_end_member(goal: Formula, scope: Scope) -> Proof | None:
    """Takes the first or the last member out of a sum, for the rest to be bounded termwise."""

    def attempt(term: Sum, low: Real, high: Real) -> Proof | None:
        if not scope.holds(compare(term.low, "<=", term.high)):
            return None
        inner = scope.deeper().marked("peeling")
        subgoal = Subgoal(inner, substitute(goal, {term: _peeled(term, low, high)}))
        return conclude(goal, "peeling", "by taking out one member:", [subgoal])

    terms = (
        _sums_to_bound(goal, scope)[:1]
        if is_inequality(goal) and "peeling" not in scope.used
        else []
    )
    ends = ((term, term.low + a, term.high - b) for term in terms for a, b in ((1, 0), (0, 1)))
    return first(attempt(*option) for option in ends)


def by_logarithm_of_product(goal: Formula, scope: Scope) -> Proof | None:
    for term in always_reached(goal):
        if isinstance(term, Product):
            index, body, inside = member(term, scope, goal)
            if inside.holds(compare(body, ">", ZERO)):
                logs = accumulate(Sum, index, arithmetic.log(body), term.low, term.high)
                subgoal = Subgoal(scope, substitute(goal, {term: arithmetic.exp(logs)}))
                return conclude(goal, "", "since the factors are positive:", [subgoal])
    return None


def by_telescoping(goal: Formula, scope: Scope) -> Proof | None:
    """Replaces a sum by a closed form, whose differences are checked to be its members."""
    return first(attempted(_telescoping, goal, term, scope) for term in _reached_sums(goal))


def _reached_sums(goal: Formula) -> list[Sum]:
    return [node for node in dict.fromkeys(always_reached(goal)) if isinstance(node, Sum)]


def _sums_to_bound(goal: Formula, scope: Scope) -> list[Sum]:
    """Inside an induction, a bound that works would have worked without it."""
    return [term for term in _reached_sums(goal) if scope.used.isdisjoint(term.free)]


def _telescoping(goal: Formula, term: Sum, scope: Scope) -> Proof | None:
    index, body, inside = member(term, scope, goal)
    if not scope.holds(compare(term.low, "<=", term.high)):
        return None
    if (closed := antidifference(body, index, inside)) is None:
        return None
    if (condition := unmet_condition(closed, index, scope)) is not None:
        return by_cases(goal, scope, either_way(condition))
    following = substitute(closed, {index: index + 1})
    shifted = substitute(has_value(closed), {index: index + 1})
    if not inside.holds(all_of([has_value(closed), shifted])):
        return None
    total = substitute(following, {index: term.high}) - substitute(closed, {index: term.low})
    subgoals = [
        Subgoal(inside, compare(following - closed, "==", body), "its differences"),
        Subgoal(scope, substitute(goal, {term: total})),
    ]
    return conclude(goal, "telescoping", f"by telescoping {show(closed, 40)}:", subgoals)


def by_integral_test(goal: Formula, scope: Scope) -> Proof | None:
    """Bounds a sum of a monotone or convex function by an integral."""
    if not is_inequality(goal):
        return None

    def attempts(term: Sum) -> Iterator[Proof | None]:
        line = coefficients(goal.slack, term, scope.budget)
        if len(line) != 2 or (side := scope.sign(line[1], strict=False)) is None:
            return
        tried = 0
        for head in _HEADS:
            enough = compare(term.low + head, "<=", term.high)
            inner = scope.deeper().noting(enough)
            for bound, checks in _IntegralTest(term, head, inner, goal).bounds(side):
                main = Subgoal(inner, compare(ZERO, goal.relation, line[0] + line[1] * bound))
                if inner.plausible(main.goal) and (tried := tried + 1) <= 3:
                    few = [compare(term.high - term.low, "==", fmpq(n)) for n in range(head)]
                    short = [
                        Subgoal(scope.deeper().assuming(case), goal, f"if {show(case)}")
                        for case in few
                    ]
                    extreme = "least" if side > 0 else "most"
                    reason = f"since the sum is at {extreme} {show(bound, 40)}:"
                    yield conclude(
                        goal, "comparison with an integral", reason, [*checks, main, *short]
                    )
            if tried:
                return

    terms = [
        term
        for term in _sums_to_bound(goal, scope)
        if scope.holds(compare(term.low, "<=", term.high))
    ]
    return first(proof for term in terms for proof in attempts(term))


class _IntegralTest:
    """For a sum with more than `head` members, of which the first `head` are added exactly."""

    def __init__(self, term: Sum, head: int, scope: Scope, goal: Formula) -> None:
        self._scope, self._low, self._high = scope, term.low + head, term.high
        self._x = scope.fresh("x", False, goal)
        self._function = term.function
        self._body: Real = apply(term.function, self._x)
        self._head = arithmetic.add(*(self._at(term.low + offset) for offset in range(head)))

    def bounds(self, side: int) -> Iterator[tuple[Real, list[Subgoal]]]:
        """Lower (`side` 1) or upper (-1) bounds, each with the subgoals that it rests on."""
        x, low, high = self._x, self._low, self._high
        inside = self._scope.assuming(compare(low, "<", x), compare(x, "<", high))
        if smooth(self._body, x) is False or antiderivative(self._body, x, inside) is None:
            return
        slope = derivative(self._body, x) * side
        bend = derivative(slope, x)
        at_low, at_high = self._at(low), self._at(high)
        # Each row: how far the integral reaches beyond the ends, what is added, what is >= 0.
        table = [
            (ZERO, ONE, ZERO, -slope),
            (ONE, ZERO, ZERO, slope),
            (ZERO, ZERO, at_low, slope),
            (ZERO, ZERO, at_high, -slope),
            (ZERO, ZERO, (at_low + at_high) / 2, bend),
            (HALF, HALF, ZERO, -bend),
        ]
        for before, after, added, nonnegative in table:
            self._scope.budget.spend(100)
            found = attempted(self._integral, low - before, high + after, nonnegative)
            if found is not None:
                yield self._head + added + found[0], found[1]

    def _at(self, index: Real) -> Real:
        value: Real = apply(self._function, index)
        return value

    def _integral(
        self, low: Real, high: Real, nonnegative: Real
    ) -> tuple[Real, list[Subgoal]] | None:
        x, scope = self._x, self._scope
        closed, inside = (
            scope.assuming(compare(low, way, x), compare(x, way, high)) for way in ("<=", "<")
        )
        shape = Subgoal(inside, compare(ZERO, "<=", nonnegative), "the shape of the summand")
        if not inside.plausible(shape.goal) or not closed.holds(continuous(self._body, x)):
            return None
        integral = accumulate(Integral, x, self._body, low, high)
        if not isinstance(integral, Integral) or not inside.holds(smooth(self._body, x)):
            return None
        primitive = primitive_of(integral, x, scope)
        evaluated = None if primitive is None else evaluation(integral, primitive, x, scope)
        return None if evaluated is None else (evaluated[0], [shape, evaluated[1]])
