"""Maximizes a function of rows of floats, with a few populations side by side.

The landscapes here have cliffs, flat stretches and optima on the boundary, so steps come at all
scales and no gradient is used.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pycheck.numbers.estimates import Floats

_LEAST_GAIN = 1e-4


class Islands:
    """`members` has an axis each for islands, their members, best first, and coordinates."""

    def __init__(self, members: Floats, score: Callable[[Floats], Floats]) -> None:
        """`score` takes rows."""
        self._score, self._size = score, members.shape[1]
        self.members, self._scores = members[:, :0], np.empty((len(members), 0))
        self.idle = 0
        """For how many generations no island has gained."""
        self._records = np.full(len(members), -np.inf)
        self.admit(members)

    def admit(self, children: Floats) -> None:
        """Children win ties, so that a population drifts across a plateau."""
        scores = self._score(children.reshape(-1, children.shape[-1])).reshape(children.shape[:2])
        pool = np.concatenate([children, self.members], axis=1)
        merits = np.concatenate([scores, self._scores], axis=1)
        order = np.argsort(-merits, axis=1, kind="stable")[:, : self._size]
        kept = np.arange(len(pool))[:, None], order
        self.members, self._scores = pool[kept], merits[kept]
        best = self._scores[:, 0]
        gained = best > self._records + _LEAST_GAIN * np.abs(best)
        self._records = np.where(gained, best, self._records)
        self.idle = 0 if gained.any() else self.idle + 1

    @property
    def best(self) -> Floats:
        return np.asarray(self.members[self._scores[:, 0].argmax(), 0])


def offspring(random: Generator, islands: Floats) -> Floats:
    """Each child takes a step along the difference of two members, or in a few coordinates."""
    count, size, width = islands.shape
    each = (count, size, 1)

    def members(reach: int) -> Floats:
        return islands[np.arange(count)[:, None], random.integers(reach, size=(count, size))]

    parents = members(max(1, size // 2))
    chosen = random.random(islands.shape) < random.choice([1 / width, 2 / width, 1], each)
    noise = random.standard_normal(islands.shape) * chosen * 10 ** random.uniform(-4, 0.3, each)
    with np.errstate(all="ignore"):
        along = (members(size) - members(size)) * random.uniform(0.3, 1.5, each)
        steps = [along, along, noise, parents * np.expm1(2 * noise)]
        step: Floats = np.choose(random.integers(len(steps), size=each), steps)
        return parents + step
