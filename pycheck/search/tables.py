"""Random models with small fractions as entries."""

from collections.abc import Sequence

from flint import fmpq
from numpy.random import Generator

from pycheck.checker.builtins.models import Models
from pycheck.mdp.model import Layer, Model, Row

Sizes = tuple[int | None, int, int]
"""The horizon, if there is one, and the numbers of states and actions."""

_SIZES_TRIED = 6


def draw_sizes(random: Generator, domain: Models) -> Sizes:
    def draw(allowed: Sequence[int]) -> int:
        return allowed[int(random.integers(min(len(allowed), _SIZES_TRIED)))]

    horizon = None if domain.horizons is None else draw(domain.horizons)
    return horizon, draw(domain.states), draw(domain.actions)


def draw_model(random: Generator, sizes: Sizes) -> Model:
    """Coarse entries make ties, certain moves and extreme rewards common."""
    horizon, states, actions = sizes
    grain = int(random.choice([1, 2, 4, 12, 60]))

    def row() -> Row:
        counts = random.multinomial(grain, random.dirichlet([1 / 2] * states)).tolist()
        moves = [(state, fmpq(count, grain)) for state, count in enumerate(counts)]
        return fmpq(int(random.integers(grain + 1)), grain), moves

    layers = [
        Layer.from_rows(states, actions, [row() for _ in range(states * actions)])
        for _ in range(horizon or 1)
    ]
    return Model(layers, horizon)
