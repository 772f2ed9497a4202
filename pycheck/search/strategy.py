"""The search that the checker consults. numpy is imported only if a statement needs points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pycheck.checker.problem import Point, Problem

if TYPE_CHECKING:
    from pycheck.search.sampling import Sampler

SIMPLE_POINTS = 12
POINTS, COSTLY_POINTS = 200, 60
SAMPLING_STEPS = 300_000


@dataclass(frozen=True)
class SeededSearch:
    seed: int = 0

    def simple_points(self, problem: Problem) -> Iterator[Point]:
        return self._sampler(problem, daring=False).points(SIMPLE_POINTS, SAMPLING_STEPS // 10)

    def hard_points(self, problem: Problem) -> Iterator[Point]:
        sampler = self._sampler(problem, daring=True)
        count = COSTLY_POINTS if sampler.is_costly else POINTS
        yield from sampler.points(int(count * problem.effort), int(SAMPLING_STEPS * problem.effort))
        yield from sampler.worst_points()

    def shrink(self, problem: Problem, point: Point, fails: Callable[[Point], bool]) -> Point:
        from pycheck.search.shrinking import shrink

        return shrink(problem, point, fails)

    def _sampler(self, problem: Problem, daring: bool) -> "Sampler":
        from numpy.random import default_rng

        from pycheck.search.sampling import Sampler

        return Sampler(problem, default_rng([abs(self.seed), daring]), daring)
