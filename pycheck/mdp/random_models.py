"""Seeded random models with small rational entries, the same on every platform and version."""

from hashlib import shake_128
from weakref import WeakValueDictionary

import numpy as np
from flint import fmpq

from pycheck.mdp.model import Layer, Model

GRID = 1000
"""Rewards and probabilities are multiples of 1 / GRID."""

_IN_USE: WeakValueDictionary[tuple[int | None, ...], Model] = WeakValueDictionary()


def random_model(seed: int, horizon: int | None, states: int, actions: int) -> Model:
    """Rewards are uniform on [0, 1], and rows uniform on the simplex, both on the grid."""
    key = seed, horizon, states, actions
    return _IN_USE.get(key) or _IN_USE.setdefault(key, _drawn(*key))


def _drawn(seed: int, horizon: int | None, states: int, actions: int) -> Model:
    # A hash function is the generator, since a library's stream may change with its version.
    stream = b"".join(
        shake_128(f"{seed} {h} {states} {actions}".encode()).digest(4 * states * actions * states)
        for h in range(1, (horizon or 1) + 1)
    )
    draws = np.frombuffer(stream, "<u4").reshape(-1, states * actions, states) % (GRID + 1)
    rewards = draws[..., 0].astype(np.int64)
    # The other draws of a row cut the unit interval into its probabilities.
    draws[..., 0] = GRID
    draws.sort()
    weights = draws.astype(np.int64)
    weights[..., 1:] -= draws[..., :-1]

    occurs = np.zeros(GRID + 1, bool)
    occurs[rewards] = occurs[weights] = True
    values = [fmpq(count, GRID) for count in np.flatnonzero(occurs).tolist()]
    position = occurs.cumsum() - 1
    row_starts = np.zeros((len(draws), states * actions + 1), np.int64)
    row_starts[:, 1:] = (weights > 0).sum(-1).cumsum(-1)
    layers = [
        Layer(states, actions, values, reward, starts, rows.nonzero()[1], position[rows[rows > 0]])
        for reward, starts, rows in zip(position[rewards], row_starts, weights, strict=True)
    ]
    return Model(layers, horizon)
