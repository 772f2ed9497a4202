"""Maximizes a function of rows of floats, with many small populations side by side.

The landscapes here have cliffs, flat stretches and optima on the boundary, so steps come at all
scales and no gradient is used.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pycheck.search.floats import Floats

Score = Callable[[Floats], Floats]
"""Takes an array of islands, members and coordinates. NaN counts as the worst score."""

Variation = Callable[[Generator, Floats], Floats]
"""Makes a child of each member. The members of an island come best first."""


def evolve(
    random: Generator, islands: Floats, score: Score, vary: Variation, generations: int
) -> tuple[Floats, Floats]:
    """The islands after so many generations, best member first, with their scores."""
    size = islands.shape[1]
    scores = score(islands)
    for _ in range(generations):
        children = vary(random, islands)
        # Children come first, so that they win ties and the population drifts across plateaus.
        pool = np.concatenate([children, islands], axis=1)
        merits = np.concatenate([score(children), scores], axis=1)
        order = np.argsort(-merits, axis=1, kind="stable")[:, :size]
        islands = np.take_along_axis(pool, order[..., None], axis=1)
        scores = np.take_along_axis(merits, order, axis=1)
    return islands, np.nan_to_num(scores, nan=-np.inf)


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
        return parents + np.choose(random.integers(len(steps), size=each), steps)
