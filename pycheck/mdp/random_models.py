"""Seeded random models with small rational entries, the same on every platform and version."""

from hashlib import shake_128

import numpy as np
from flint import fmpq

from pycheck.mdp.model import Indices, Layer, Model

GRID = 1000
"""Rewards and probabilities are multiples of 1 / GRID."""
_VALUES = [fmpq(count, GRID) for count in range(GRID + 1)]


def random_model(seed: int, horizon: int | None, states: int, actions: int) -> Model:
    """Rewards are uniform on [0, 1], and rows uniform on the simplex, both on the grid."""
    layers = [_layer(f"{seed} {h}", states, actions) for h in range(1, (horizon or 1) + 1)]
    return Model(layers, horizon)


def _layer(name: str, states: int, actions: int) -> Layer:
    draws = _draws(f"{name} {states} {actions}", states * actions * states).reshape(-1, states)
    cuts = np.sort(draws[:, 1:], axis=1)
    weights = np.diff(cuts, axis=1, prepend=0, append=GRID)
    row_start = np.concatenate([[0], np.cumsum(np.count_nonzero(weights, axis=1))])
    rows, successor = np.nonzero(weights)
    reward = draws[:, 0].copy()
    return Layer(states, actions, _VALUES, reward, row_start, successor, weights[rows, successor])


def _draws(name: str, count: int) -> Indices:
    """A hash function is the generator, since a library's stream may change with its version."""
    words = np.frombuffer(shake_128(name.encode()).digest(4 * count), "<u4")
    return words.astype(np.int64) % (GRID + 1)
