"""The search that the checker consults."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from flint import fmpq

from pycheck.checker.problem import Point, Problem
from pycheck.checker.values import Arbitrary, Domain, Numbers, Value


@dataclass(frozen=True)
class SeededSearch:
    seed: int = 0

    def simple_points(self, problem: Problem) -> Iterator[Point]:
        return self._sample(problem, 12, 2)

    def hard_points(self, problem: Problem) -> Iterator[Point]:
        return self._sample(problem, 200, 12)

    def shrink(self, problem: Problem, point: Point, fails: Callable[[Point], bool]) -> Point:
        return point

    def _sample(self, problem: Problem, count: int, reach: int) -> Iterator[Point]:
        random = Random(self.seed)

        def choose(name: str, domain: Domain) -> Value:
            if size := domain.size():
                return (
                    random.choice(list(domain.members()))
                    if size < 10_000
                    else next(domain.members())
                )
            if not isinstance(domain, Numbers):
                return Arbitrary(name)
            return fmpq(
                random.randint(-reach // 2, reach),
                1 if domain.integer else random.randint(1, reach),
            )

        for _ in range(count):
            yield problem.case(choose).point
