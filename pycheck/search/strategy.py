"""The search that the checker consults. numpy is imported only if a statement needs points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pycheck.checker.problem import Point, Problem


@dataclass(frozen=True)
class SeededSearch:
    seed: int = 0

    def simple_points(self, problem: Problem) -> Iterator[Point]:
        from pycheck.search.counterexamples import simple_points

        return simple_points(problem, self.seed)

    def hard_points(self, problem: Problem) -> Iterator[Point]:
        from pycheck.search.counterexamples import hard_points

        return hard_points(problem, self.seed)

    def shrink(self, problem: Problem, point: Point, fails: Callable[[Point], bool]) -> Point:
        from pycheck.search.shrinking import shrink

        return shrink(problem, point, fails)
