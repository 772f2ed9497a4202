"""Varied points that meet a statement's hypotheses, and those that come closest to breaking it."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice

import numpy as np
from flint import fmpq
from numpy.random import Generator

from pycheck.checker.builtins.models import Models
from pycheck.checker.builtins.policies import Policies
from pycheck.checker.problem import Point, Problem
from pycheck.checker.values import Arbitrary, Domain, Listed, Numbers, Value
from pycheck.language.names import free_names
from pycheck.mdp.model import Model
from pycheck.numbers import logic
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.terms import Add, Compare, Formula, Product, Sum, Var, walk
from pycheck.search.evolution import evolve, offspring
from pycheck.search.floats import LONGEST_SUM, Floats, to_float
from pycheck.search.region import Region
from pycheck.search.sketch import Sketch, sketch
from pycheck.search.tables import draw_model, draw_policy, draw_sizes

_SIMPLE_INTEGERS = [0, 1, 1, 2, 2, 3, -1, -2]
_SIMPLE_REALS = [0, 1, 1, 2, 1 / 2, 1 / 2, 1 / 4, -1, -2, -1 / 2]
_MODEL_SIZES = [0, 1, 1, 2, 2, 2, 3, 3, 4]
_COSTLY_INTEGERS = [*_MODEL_SIZES, *range(-1, 9), 12]
_LONGEST_COSTLY_RANGE = 200
_MOST_SKETCHES = 16
_POINT_STEPS = 1_000_000
_ISLANDS, _ISLAND_SIZE, _GENERATIONS = 12, 16, 100


class Sampler:
    """A `daring` sampler adds extreme magnitudes, near misses and the statement's constants."""

    def __init__(self, problem: Problem, random: Generator, daring: bool) -> None:
        self._problem, self._random, self._daring = problem, random, daring
        self._domains: dict[Var, Numbers] = {}
        self._seen: set[tuple[Value, ...]] = set()

    @cached_property
    def regions(self) -> list[Region]:
        """One for each of some choices of what is not a number: a set's member, a model's sizes."""
        sketches = [sketch(self._problem, self._unknown_or_drawn)]
        if not all(isinstance(value, Var | Arbitrary) for value in sketches[0].point.values()):
            more = range(1, _MOST_SKETCHES if self._daring else 4)
            sketches += [sketch(self._problem, self._unknown_or_drawn) for _ in more]
        return [
            Region(
                each,
                {unknown: self._menu(each, unknown) for unknown in each.unknowns},
                self._daring,
            )
            for each in sketches
            if logic.all_of(each.hypotheses) is not False
        ]

    @property
    def is_costly(self) -> bool:
        """Whether the work at a point may grow with its integers."""
        return any(_is_costly(region.sketch) for region in self.regions)

    def points(self, count: int, steps: int) -> Iterator[Point]:
        """Up to so many points, until evaluating the statement at them has taken so many steps."""
        if not self.regions:
            return
        share = -(-count // len(self.regions))
        streams = [self._candidates(region, share) for region in self.regions]
        for rough in (point for turn in zip(*streams, strict=True) for point in turn):
            if rough is None:
                continue
            try:
                case = self._problem.case(partial(self._fitted, rough), _POINT_STEPS)
            except OutOfBudget:
                steps -= _POINT_STEPS
            else:
                steps -= case.context.budget.spent
                outside = logic.all_of(case.hypotheses) is False and not case.obligations
                if not outside and not case.is_symbolic and self._is_new(case.point):
                    count -= 1
                    yield case.point
            if count <= 0 or steps <= 0:
                return

    def worst_points(self) -> Iterator[Point]:
        """Where floats say that the statement is false, or nearly so."""
        readable = [
            region for region in self.regions if region.unknowns and region.sketch.goal is not None
        ]
        for region in readable[:4]:
            claim = region.sketch.goal
            assert claim is not None
            for relative in (True, False):
                for row in self._minimized(region, claim, relative):
                    for tolerance in (1e-2, 1e-5, 1e-15):
                        if (point := region.exact(row, tolerance)) and self._is_new(point):
                            yield point

    def _minimized(self, region: Region, claim: Formula, relative: bool) -> Floats:
        whole = [unknown.integer for unknown in region.unknowns]
        largest = np.where(whole, LONGEST_SUM if _is_costly(region.sketch) else 1e15, 1e100)

        def score(rows: Floats) -> Floats:
            batch = region.batch(rows)
            shortfall = region.shortfall(batch)
            violation = np.arcsinh(-batch.margin(claim, relative))
            return np.where(shortfall > 0, -1000 - shortfall, violation)

        def vary(random: Generator, islands: Floats) -> Floats:
            children = np.clip(np.nan_to_num(offspring(random, islands)), -largest, largest)
            return np.where(whole, np.round(children), children)

        start = region.draw(self._random, _ISLANDS * _ISLAND_SIZE).reshape(
            _ISLANDS, _ISLAND_SIZE, -1
        )
        generations = int(_GENERATIONS * self._problem.effort)
        islands, scores = evolve(self._random, start, score, vary, generations)
        order = np.argsort(-scores[:, 0], kind="stable")[: _ISLANDS // 2]
        return np.asarray(islands[order[scores[order, 0] > -1000], 0])

    def _is_new(self, point: Point) -> bool:
        key = tuple(point.values())
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _candidates(self, region: Region, count: int) -> Iterator[Point | None]:
        """Exactly `8 * count` of them, since hypotheses that the sketch skipped reject some."""
        rows = region.draw(self._random, 8 * count)
        unmet = region.shortfall(region.batch(rows)) > 0
        rank = np.zeros(len(rows)) if self._daring else np.abs(rows).sum(axis=1)
        if self._daring and _is_costly(region.sketch):
            whole = np.abs(rows[:, [unknown.integer for unknown in region.unknowns]])
            rank = np.maximum(whole.max(axis=1, initial=0), _LONGEST_COSTLY_RANGE)
        for place, index in enumerate(np.lexsort((rank, unmet))):
            # Floats may misjudge a hypothesis, so a few rows that seem to fail get their turn.
            yield None if unmet[index] and place >= count else region.exact(rows[index])

    def _unknown_or_drawn(self, name: str, domain: Domain) -> Value:
        if not isinstance(domain, Numbers):
            return self._drawn(name, domain)
        unknown = Var(name, domain.integer)
        self._domains[unknown] = domain
        return unknown

    def _fitted(self, rough: Point, name: str, domain: Domain) -> Value:
        """The value at the rough point, unless its domain was not known then."""
        value = rough.get(name, Arbitrary(name))
        if isinstance(value, Model) and isinstance(domain, Models):
            return draw_model(self._random, (value.horizon, value.states, value.actions))
        if isinstance(value, Arbitrary) or isinstance(domain, Policies):
            return self._drawn(name, domain)
        if domain.contains(value) is False:
            return self._drawn(name, domain)
        return value

    def _drawn(self, name: str, domain: Domain) -> Value:
        random = self._random
        if isinstance(domain, Models):
            return draw_model(random, draw_sizes(random, domain))
        if isinstance(domain, Policies):
            return draw_policy(random, domain.model)
        if isinstance(domain, Listed):
            return domain.values[random.integers(len(domain.values))]
        if size := domain.size():
            place = int(random.integers(min(size, _LONGEST_COSTLY_RANGE)))
            return next(islice(domain.members(), place, None))
        if isinstance(domain, Numbers):
            return (fmpq(0) if domain.low is None else domain.low) + int(random.integers(4))
        return Arbitrary(name)

    def _menu(self, sketch: Sketch, unknown: Var) -> Floats:
        if not self._daring:
            return np.array(_SIMPLE_INTEGERS if unknown.integer else _SIMPLE_REALS, float)
        random, costly = self._random, _is_costly(sketch)
        if unknown.integer and self._sizes_a_model(sketch, unknown):
            return np.array(_MODEL_SIZES, float)
        if unknown.integer and costly:
            listed = (
                islice(self._domains[unknown].members(), _LONGEST_COSTLY_RANGE)
                if self._domains[unknown].size()
                else []
            )
            stated = [to_float(member) for member in listed if isinstance(member, fmpq)]
            return np.concatenate([_COSTLY_INTEGERS, random.choice(stated, 20) if stated else []])
        reach = 3 if sketch.goal is None else 12
        powers = 10.0 ** random.integers(0 if unknown.integer else -reach, reach + 1, 40)
        constants = _constants(sketch)
        if unknown.integer:
            sizes = [
                random.integers(0, 12, 60),
                random.integers(0, 200, 30),
                powers,
                np.round(constants),
            ]
        else:
            fractions = random.integers(0, 13, 60) / random.integers(1, 13, 60)
            sizes = [fractions, random.integers(0, 100, 30) / 100, powers, np.array(constants)]
        values = np.concatenate(sizes)
        signed = values * random.choice([1, 1, -1], len(values))
        return np.concatenate(
            [signed, *[_SIMPLE_INTEGERS if unknown.integer else _SIMPLE_REALS] * 3]
        )

    def _sizes_a_model(self, sketch: Sketch, unknown: Var) -> bool:
        return any(
            use.name == unknown.name
            for binder in self._problem.binders
            if isinstance(sketch.point.get(binder.name), Arbitrary)
            for use in free_names(binder.domain)
        )


def _is_costly(sketch: Sketch) -> bool:
    read = walk(sketch.goal, *sketch.hypotheses)
    return sketch.goal is None or any(isinstance(node, Sum | Product) for node in read)


def _constants(sketch: Sketch) -> list[float]:
    found: list[Value] = []
    for node in walk(sketch.goal, *sketch.hypotheses):
        if isinstance(node, Compare):
            found += [node.left, node.right]
        elif isinstance(node, Add):
            found += [node.constant, *(weight for _, weight in node.terms)]
    numbers = {abs(to_float(value)) for value in found if isinstance(value, fmpq)}
    return sorted(number for number in numbers if np.isfinite(number))[-30:]
