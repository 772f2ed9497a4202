"""Random models and policies with small fractions as entries."""

from collections.abc import Sequence

from flint import fmpq
from numpy.random import Generator

from pycheck.checker.builtins.models import Models
from pycheck.mdp.model import Layer, Model, Row
from pycheck.mdp.policies import Explicit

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
        moves = enumerate(_distribution(random, states, grain))
        return fmpq(int(random.integers(grain + 1)), grain), moves

    layers = [
        Layer.from_rows(states, actions, [row() for _ in range(states * actions)])
        for _ in range(horizon or 1)
    ]
    return Model(layers, horizon)


def draw_policy(random: Generator, model: Model) -> Explicit:
    grain = int(random.choice([1, 2, 12, 60]))

    def choice(actions: list[int]) -> dict[int, fmpq]:
        return dict(zip(actions, _distribution(random, len(actions), grain), strict=True))

    layers = [model.layer(h) for h in range(1, (model.horizon or 0) + 1)]
    return Explicit(
        model, [[choice(layer.available(s)) for s in range(model.states)] for layer in layers]
    )


def _distribution(random: Generator, outcomes: int, grain: int) -> list[fmpq]:
    counts = random.multinomial(grain, random.dirichlet([1 / 2] * outcomes))
    return [fmpq(count, grain) for count in counts.tolist()]
