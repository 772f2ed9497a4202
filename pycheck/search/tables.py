"""Models and policies as arrays, of floats or of exact numbers.

A table has an axis each for layers, states and actions. A policy's holds its probabilities. A
model's has a fourth axis: the reward, and then the probability of each next state.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq
from numpy.random import Generator
from numpy.typing import NDArray

from pycheck.checker.builtins.models import Models
from pycheck.checker.builtins.policies import Policies
from pycheck.mdp.model import Layer, Model
from pycheck.mdp.policies import Choice, Explicit, Policy
from pycheck.numbers.estimates import Floats
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.search.fractions import near

Table = NDArray[Any]
Sizes = tuple[int, ...]
"""The numbers of layers, states and actions. A stationary model has one layer."""

AXES = LAYERS, STATES, ACTIONS = range(3)
MOST_ENTRIES = 20_000
_SIZES_DRAWN = 8
_ROOMY = (8, 3, 2)
_GRAINS = [1, 1, 2, 4, 12, 60]


def model_table(model: Model, layers: int | None) -> Table:
    steps = [model.layer(h).tables() for h in range(1, (layers or 1) + 1)]
    rewards, moves = (np.array(part, object) for part in zip(*steps, strict=True))
    return np.concatenate([rewards[..., None], moves], axis=-1)


def policy_table(policy: Policy) -> Table:
    states, actions = range(policy.model.states), range(policy.model.actions)
    choices = [[policy.choice(h, s) for s in states] for h in range(1, policy.horizon + 1)]
    return np.array(
        [[[row.get(a, ZERO) for a in actions] for row in rows] for rows in choices], object
    )


def member(domain: Models | Policies, table: Table) -> Model | Policy:
    """The model or policy with these exact entries."""
    if isinstance(domain, Policies):
        # The model may have changed its sizes since the table was made.
        for axis, (size,) in enumerate(allowed_sizes(domain)):
            table = table.take(range(size), axis, mode="wrap")
        layer = domain.model.layer
        choices = [
            [_choice(row, layer(h).available(s)) for s, row in enumerate(rows)]
            for h, rows in enumerate(table, 1)
        ]
        return Explicit(domain.model, choices)
    count, states, actions, width = table.shape
    layers = [
        Layer.from_rows(states, actions, [(row[0], enumerate(row[1:])) for row in rows])
        for rows in table.reshape(count, -1, width).tolist()
    ]
    return Model(layers, None if domain.horizons is None else count)


def _choice(shares: Table, available: list[int]) -> Choice:
    """The share of an action that the state lacks goes to its first action."""
    choice = dict.fromkeys(available, ZERO)
    for action, share in enumerate(shares):
        choice[action if action in choice else available[0]] += share
    return {action: share for action, share in choice.items() if share != 0}


def allowed_sizes(domain: Models | Policies) -> list[Sequence[int]]:
    if isinstance(domain, Models):
        return [domain.horizons or [1], domain.states, domain.actions]
    return [[domain.model.horizon or 1], [domain.model.states], [domain.model.actions]]


def draw_sizes(random: Generator, domain: Models | Policies) -> Sizes | None:
    """Mostly small, though a larger model can mimic a smaller. `None` if all are too large."""
    allowed = allowed_sizes(domain)
    bold = [
        sizes[-1] if random.random() < 1 / 8 else int(random.choice(sizes[:_SIZES_DRAWN], 2).max())
        for sizes in allowed
    ]
    for layers, states, actions in (bold, [sizes[0] for sizes in allowed]):
        if (
            layers * states * actions * (states if isinstance(domain, Models) else 1)
            <= MOST_ENTRIES
        ):
            return layers, states, actions
    return None


def draw(random: Generator, domain: Models | Policies, sizes: Sizes) -> Floats:
    """Coarse entries make ties, certain moves and extreme rewards common."""
    grain = int(random.choice(_GRAINS))
    if isinstance(domain, Policies):
        return _rounded(random, random.gamma(1 / 2, size=sizes), grain)
    moves = _rounded(random, random.gamma(1 / 2, size=(*sizes, sizes[STATES])), grain)
    table = np.concatenate([random.integers(grain + 1, size=(*sizes, 1)) / grain, moves], axis=-1)
    return _in_lanes(random, table) if random.random() < 1 / 3 else table


def _in_lanes(random: Generator, table: Floats) -> Floats:
    """Hard instances tend to repeat a layer, with states that absorb or offer no real choice."""
    states = table.shape[STATES]
    lanes = table[-1].copy()
    flat, absorbing = random.random((2, states)) < [[1 / 2], [3 / 4]]
    lanes[flat] = lanes[flat, :1]
    lanes[absorbing, :, 1:] = np.eye(states)[absorbing, None]
    table[min(1, len(table) - 1) :] = lanes
    return table


def _rounded(random: Generator, weights: Floats, grain: int) -> Floats:
    return random.multinomial(grain, weights / weights.sum(axis=-1, keepdims=True)) / grain


def distributions(table: Table, is_model: bool) -> Table:
    """The part of a table, or of a stack of tables, whose last axis sums to 1."""
    return table[..., 1:] if is_model else table


def normalized(table: Floats, is_model: bool) -> Floats:
    table = np.clip(np.nan_to_num(table), 0, 1)
    rows = distributions(table, is_model)
    rows[..., 0] += rows.sum(axis=-1) == 0
    rows /= rows.sum(axis=-1, keepdims=True)
    return table


def jumped(random: Generator, stack: Floats, is_model: bool) -> Floats:
    """A stack of tables, of which some have made a move that small steps do not make."""
    count = len(stack)
    h, s, a = random.integers(stack.shape[1:4], size=(count, 3)).T
    to_corner, copy_layer, to_extreme, copy_action = random.integers(8, size=count) == np.c_[:4]
    each, rows = np.arange(count), distributions(stack, is_model)

    def at(chosen: NDArray[np.bool_], *indices: Any) -> tuple[Any, ...]:
        return tuple(index[chosen] for index in (each, *indices))

    corners = np.eye(rows.shape[-1])[random.integers(rows.shape[-1], size=to_corner.sum())]
    rows[at(to_corner, h, s, a) if is_model else at(to_corner, h, s)] = corners
    neighbour = (h + random.choice([-1, 1])) % stack.shape[1]
    stack[at(copy_layer, h, s)] = stack[at(copy_layer, neighbour, s)]
    if is_model:
        stack[..., 0][at(to_extreme, h, s, a)] = random.integers(2, size=to_extreme.sum())
        stack[at(copy_action, h, s, a)] = stack[at(copy_action, h, s, a - 1)]
    return normalized(stack, is_model)


def selected(table: Floats, axis: int, kept: Sequence[int]) -> Floats:
    """The table with some layers, states or actions left out or repeated."""
    table, is_model = np.take(table, kept, axis), table.ndim == 4
    if is_model and axis == STATES:
        table = np.take(table, [0, *(state + 1 for state in kept)], axis=-1)
    return normalized(table, is_model)


def enlarged(table: Floats, domain: Models) -> Floats:
    """The table with as many layers and states as are allowed, and are worth a climb's time."""
    for axis, (allowed, most) in enumerate(zip(allowed_sizes(domain), _ROOMY, strict=True)):
        wanted = max((size for size in allowed[:most] if size <= most), default=table.shape[axis])
        table = selected(table, axis, [index % table.shape[axis] for index in range(wanted)])
    return table


def resized(table: Floats, domain: Models | Policies) -> Floats:
    """The table at the nearest sizes that the domain allows."""
    for axis, allowed in enumerate(allowed_sizes(domain)):
        if (size := table.shape[axis]) not in allowed:
            wanted = min(allowed[:10_000], key=lambda option: abs(option - size))
            table = selected(table, axis, [index % size for index in range(wanted)])
    return table


def exact(table: Floats, tolerance: float) -> Table:
    """Simple fractions. In each distribution, the largest entry takes up the difference."""
    distinct, places = np.unique(np.where(table < tolerance, 0, table), return_inverse=True)
    fractions: list[fmpq] = [min(near(entry, tolerance), ONE) for entry in distinct.tolist()]
    result: Table = np.array(fractions, object)[places].reshape(table.shape)
    rows = distributions(result, table.ndim == 4)
    for index in np.ndindex(rows.shape[:-1]):
        rows[index][rows[index].argmax()] += ONE - rows[index].sum()
    return result
