"""Models in float64, with their regrets `V* - Q*` as balls. docs/engine.md derives the bounds.

Arrays are indexed by action and then state.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array

from pycheck.mdp.model import UNAVAILABLE, Layer, Model
from pycheck.numbers.float_balls import (
    MAX_RELATIVE_ERROR,
    SLACK,
    TINY,
    UNIT,
    OutOfRange,
    relative_error,
    rounded,
)
from pycheck.numbers.float_exp import Floats

Flags = NDArray[np.bool_]

MAX_REWARD = 2.0**40
_ALWAYS_DENSE = 1 << 16
_DENSE_SHARE = 12
_SHORT_SHARE = 24


class SparseTransitions:
    """Multiplies as the dense array `P[a, s, n]` does."""

    def __init__(self, layer: Layer, weights: Floats) -> None:
        self._shape = layer.actions, layer.states
        by_state = csr_array(
            (weights, layer.successor, layer.row_start), (len(layer.reward), layer.states)
        )
        self._matrix = by_state[np.arange(len(layer.reward)).reshape(self._shape[::-1]).T.ravel()]

    def __matmul__(self, columns: Floats) -> Floats:
        parts = [self._matrix @ part for part in columns.reshape(-1, *columns.shape[-2:])]
        return np.stack(parts).reshape(*columns.shape[:-3], *self._shape, -1)


class ShortTransitions:
    """The same for a small model with few successors a row, which scipy's import would outlast."""

    def __init__(self, layer: Layer, weights: Floats, lengths: Any) -> None:
        filled = np.arange(lengths.max()) < lengths[:, None]
        successors, shares = np.zeros(filled.shape, np.intp), np.zeros(filled.shape)
        successors[filled], shares[filled] = layer.successor, weights
        self._successors, self._shares = (
            array.reshape(layer.states, layer.actions, -1).T.copy()
            for array in (successors, shares)
        )

    def __matmul__(self, columns: Floats) -> Floats:
        reached = columns.reshape(*columns.shape[:-3], *columns.shape[-2:])
        reached = reached.take(self._successors, -2)
        product: Floats = np.einsum("kas,...kast->...ast", self._shares, reached)
        return product


@dataclass(frozen=True)
class FloatModel:
    """One item of `transitions` and `rewards` for each layer, or one for all."""

    horizon: int
    transitions: Sequence[Any]
    rewards: Floats
    """0 where the state lacks the action."""
    lacking: Flags | None
    reward_size: float
    reward_error: float
    """What reading a reward, and adding to it, can be off by."""
    product_error: float
    """The relative error of a product with a row of transitions, and of adding to it."""
    is_dense: bool
    """Whether an action leads to a good part of the states."""

    def __post_init__(self) -> None:
        if not (self.reward_size <= MAX_REWARD and self.product_error <= MAX_RELATIVE_ERROR):
            raise OutOfRange

    @classmethod
    def of(cls, model: Model) -> FloatModel:
        """Raises `OutOfRange` if the bounds do not cover the model."""
        if cls not in model.derived:
            model.derived[cls] = _converted(model)
        converted: FloatModel = model.derived[cls]
        return converted

    def index(self, h: int) -> int:
        return h - 1 if len(self.transitions) > 1 else 0


def _converted(model: Model) -> FloatModel:
    assert model.horizon is not None
    tables = {id(layer.values): layer.values for layer in model.layers}
    numbers = {key: rounded(values) for key, values in tables.items()}
    positions = np.array([layer.reward for layer in model.layers])
    lacking = positions == UNAVAILABLE
    rewards, errors = np.empty((2, *positions.shape))
    transitions, worst, longest = [], 0.0, 0
    for index, layer in enumerate(model.layers):
        near, distance = numbers[id(layer.values)]
        rewards[index], errors[index] = near[layer.reward], distance[layer.reward]
        used = np.bincount(layer.probability, minlength=len(near)) > 0
        worst = max(worst, relative_error(near[used], distance[used]))
        lengths = layer.row_start[1:] - layer.row_start[:-1]
        longest = max(longest, int(lengths.max()))
        transitions.append(_transitions(layer, near[layer.probability], lengths))
    rewards[lacking] = errors[lacking] = 0
    size = float(np.abs(rewards).max())

    def by_action(array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(-1, model.states, model.actions).swapaxes(1, 2).copy()

    return FloatModel(
        model.horizon,
        transitions,
        by_action(rewards),
        by_action(lacking) if lacking.any() else None,
        size,
        float(errors.max()) + UNIT * size,
        worst + (longest + 1) * UNIT,
        all(4 * len(layer.successor) >= len(layer.reward) * model.states for layer in model.layers),
    )


def _transitions(
    layer: Layer, weights: Floats, lengths: Any
) -> Floats | SparseTransitions | ShortTransitions:
    states, actions = layer.states, layer.actions
    if states * states * actions > max(_ALWAYS_DENSE, _DENSE_SHARE * len(weights)):
        return SparseTransitions(layer, weights)
    if lengths.max() * _SHORT_SHARE <= states:
        return ShortTransitions(layer, weights, lengths)
    dense = np.zeros((actions, states, states))
    row_offsets = np.arange(0, dense.size, states).reshape(actions, states).T
    dense.ravel()[row_offsets.ravel().repeat(lengths) + layer.successor] = weights
    return dense


def regrets(model: FloatModel) -> tuple[Floats, Flags | None]:
    """Balls `[h - 1, midpoint or radius, a, s, 0]`, and `[h - 1, a, s, 0]` for actions in a tie.

    An action that is certainly the only best one has the regret 0 exactly.
    """
    rewards = model.rewards[..., None]
    if model.lacking is not None:
        rewards = np.where(model.lacking[..., None], -np.inf, rewards)
    q = np.empty((model.horizon, *rewards.shape[1:]))
    best = np.empty((model.horizon, 1, *rewards.shape[2:]))
    q[-1] = rewards[-1]
    for h in range(model.horizon - 1, 0, -1):
        # Regrets ignore a shift of V*. Without it the values, and their errors, grow with H.
        values = np.maximum.reduce(q[h], 0, out=best[h, 0])
        index = model.index(h)
        np.add(rewards[index], model.transitions[index] @ (values - values[..., :1, :]), q[h - 1])
    np.maximum.reduce(q[0], 0, out=best[0, 0])

    spans = np.maximum.reduce(np.abs(best - best[..., :1, :]), -2, keepdims=True)
    errors = spans * (model.product_error + UNIT)
    errors[:-1] = errors[1:]
    errors[-1] = 0
    errors += model.reward_error + TINY
    doubt = np.add.accumulate(errors[::-1])[::-1] * (2 * SLACK)

    balls = np.empty((len(q), 2, *q.shape[1:]))
    midpoint = np.subtract(best, q, balls[:, 0])
    contending = midpoint <= doubt
    tied = None
    if np.count_nonzero(contending) > best.size:
        tied = contending & (contending.sum(1, keepdims=True) > 1)
        contending &= ~tied
    if model.lacking is not None:
        np.copyto(midpoint, 0, where=model.lacking[..., None])
        contending |= model.lacking[..., None]
    balls[:, 1] = np.where(contending, TINY, midpoint * (2 * UNIT) + doubt)
    return balls, tied
