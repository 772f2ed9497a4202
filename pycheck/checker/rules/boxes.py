"""Branch and bound over boxes, which may be unbounded, for goals with room to spare."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from flint import fmpq

from pycheck.checker.rules.algebra import is_inequality
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope
from pycheck.numbers.calculus import derivative
from pycheck.numbers.domains import smooth
from pycheck.numbers.intervals import End, Interval
from pycheck.numbers.logic import all_of
from pycheck.numbers.printing import show
from pycheck.numbers.ranges import Ranges
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Accumulation, Compare, Formula, Real, Var, variables, walk

type _Box = dict[Var, Interval]

RULE = "branch and bound"
_MAX_VARIABLES = 5
_MAX_CUTS = 64


def by_boxes(goal: Formula, scope: Scope, steps: int) -> Proof | None:
    unknowns = variables(goal)
    if not 0 < len(unknowns) <= _MAX_VARIABLES:
        return None
    search = scope.remember(("boxes", goal), lambda: _BoxSearch(goal, unknowns, scope))
    if not search.run(steps):
        return None
    return Proof(RULE, f"{show(goal, 60)}, by interval arithmetic on {search.closed} boxes")


def is_bounded(goal: Formula, scope: Scope) -> bool:
    """Then the search ends if the goal has room, and soon gives up if it has none."""
    intervals = map(scope.facts.ranges.of, variables(goal))
    return not any(isinstance(node, Accumulation) for node in walk(goal)) and _are_finite(intervals)


def _are_finite(intervals: Iterable[Interval]) -> bool:
    return not any(interval.low.infinite or interval.high.infinite for interval in intervals)


class _Pending(NamedTuple):
    box: _Box
    ranges: Ranges
    cuts: int


class _BoxSearch:
    """Resumable. The worst box goes first, so that a goal without room shows itself early."""

    def __init__(self, goal: Formula, unknowns: list[Var], scope: Scope) -> None:
        self._goal, self._scope = goal, scope
        self._context = {v: scope.facts.ranges.of(v) for v in variables(*scope.facts.props)}
        self._constraints = all_of(
            fact
            for fact in scope.facts.props
            if len(fact.free) > 1 or not scope.facts.bounds_from(fact, *fact.free or unknowns[:1])
        )
        whole = {variable: scope.facts.ranges.of(variable) for variable in unknowns}
        self._pending = [_Pending(whole, self._ranges(whole), 0)]
        self._slack = goal.slack if is_inequality(goal) else None
        self._slopes: dict[Var, Real] = {}
        self._smooth: Formula = False
        if self._slack is not None:
            self._smooth = all_of(smooth(self._slack, variable) for variable in unknowns)
            if self._smooth is not False:
                self._slopes = {
                    variable: derivative(self._slack, variable) for variable in unknowns
                }
        self.closed, self._spent, self._hopeless = 0, 0, False

    def run(self, steps: int) -> bool:
        budget = self._scope.budget
        while self._pending and self._spent < steps and not self._hopeless:
            before, (box, ranges, cuts) = budget.spent, self._pending[-1]
            halves = [_Pending(h, self._ranges(h), cuts + 1) for h in self._examine(box, ranges)]
            self._pending[-1:] = sorted(halves, key=self._lowest, reverse=True)
            self.closed += not halves
            self._hopeless |= bool(halves) and cuts > _MAX_CUTS
            self._spent += budget.spent - before
        return not self._pending and not self._hopeless

    def _lowest(self, pending: _Pending) -> End:
        return pending.ranges.of(ZERO if self._slack is None else self._slack).low

    def _ranges(self, box: _Box) -> Ranges:
        self._scope.budget.spend(2)
        return Ranges(dict([*self._context.items(), *box.items()]), self._scope.budget)

    def _examine(self, box: _Box, ranges: Ranges) -> list[_Box]:
        """What remains of the box."""
        if ranges.decide(self._constraints) is False or ranges.decide(self._goal) is True:
            return []
        weights = {variable: _width(interval) for variable, interval in box.items()}
        worst = box
        if self._slopes and _are_finite(box.values()):
            closure = {v: Interval.between(i.least, i.greatest) for v, i in box.items()}
            if (ranges := self._ranges(closure)).decide(self._smooth) is True:
                slopes = {variable: ranges.of(slope) for variable, slope in self._slopes.items()}
                worst = {v: _lowest_face(closure[v], slopes[v]) for v in box}
                if self._mean_value_form_holds(worst):
                    return []
                for variable, slope in slopes.items():
                    length = closure[variable].high.value - closure[variable].low.value
                    weights[variable] = length * (abs(slope).greatest or ONE)
        centre = {variable: _middle(interval) for variable, interval in worst.items()}
        at_centre = self._ranges({v: Interval.point(value) for v, value in centre.items()})
        widest = max(box, key=weights.__getitem__)
        fails = (
            at_centre.decide(self._goal) is False and at_centre.decide(self._constraints) is True
        )
        if fails or not _width(box[widest]):
            self._scope.hint(dict(centre))
            self._hopeless = True
        return [box | {widest: half} for half in _halves(box[widest], widest.integer)]

    def _mean_value_form_holds(self, box: _Box) -> bool:
        assert isinstance(self._goal, Compare)
        centre = {variable: Interval.point(_middle(interval)) for variable, interval in box.items()}
        ranges, total = self._ranges(box), self._ranges(centre).of(self._goal.slack)
        for variable, slope in self._slopes.items():
            if _width(box[variable]):
                total += ranges.of(slope) * (box[variable] - centre[variable])
        return total.satisfies(self._goal.relation)


def _lowest_face(interval: Interval, slope: Interval) -> Interval:
    if slope.satisfies("<="):
        return Interval(interval.low, interval.low)
    return Interval(interval.high, interval.high) if (-slope).satisfies("<=") else interval


def _squashed(end: End) -> fmpq:
    return fmpq(end.infinite) or end.value / (1 + abs(end.value))


def _width(interval: Interval) -> fmpq:
    """On a scale on which the whole line has a finite length."""
    return _squashed(interval.high) - _squashed(interval.low)


def _middle(interval: Interval) -> fmpq:
    low, high = interval.least, interval.greatest
    if low is None:
        return ZERO if high is None or high > 0 else 2 * high - 1
    if high is None:
        return ZERO if low < 0 else 2 * low + 1
    return (low + high) / 2


def _halves(interval: Interval, integer: bool) -> Iterator[Interval]:
    middle = _middle(interval)
    for half in (Interval.between(None, middle), Interval.between(middle, None, strict=True)):
        part = (half & interval).integers() if integer else half & interval
        if not part.is_empty:
            yield part
