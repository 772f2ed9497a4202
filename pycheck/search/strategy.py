"""The search that the checker consults. numpy is imported only if a statement needs points."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pycheck.checker.problem import Point, Problem
lazy from pycheck.search import counterexamples, shrinking


@dataclass(frozen=True)
class SeededSearch:
    seed: int = 0

    def simple_points(self, problem: Problem) -> Iterator[Point]:
        return counterexamples.simple_points(problem, self.seed)

    def hard_points(self, problem: Problem) -> Iterator[Point]:
        return counterexamples.hard_points(problem, self.seed)

    def shrink(self, problem: Problem, point: Point, fails: Callable[[Point], bool]) -> Point:
        return shrinking.shrink(problem, point, fails)
