"""Finite MDPs with exact entries, stored sparsely."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pycheck.display import Displayed
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ZERO, key_of
from pycheck.numbers.runs import Indices
from pycheck.numbers.terms import Real

Row = tuple[Real, Iterable[tuple[int, Real]]]
"""What an action does in a state: its reward, and each successor once with its probability."""

UNAVAILABLE = -1
MAX_HORIZON = 1_000_000
MAX_ROWS = 10_000_000
_MAX_WRITTEN_ENTRIES = 20_000


class Pool[Number: Real]:
    """Numbers, each kept once."""

    def __init__(self) -> None:
        self.values: list[Number] = []
        self._positions: dict[object, int] = {}

    def position(self, value: Number) -> int:
        key = key_of(value)
        position = self._positions.setdefault(key, len(self.values))
        if position == len(self.values):
            self.values.append(value)
        return position


@dataclass(frozen=True, eq=False)
class Layer:
    """The rewards and transitions of one step, in compressed rows. Row `s * actions + a` is (s, a).

    Entries are positions in `values`, so that each distinct number is converted only once.
    Whoever builds a layer has checked that each available row is a distribution, and that each
    state has an available action. A probability that is the rational 0 is not stored.
    """

    states: int
    actions: int
    values: Sequence[Real]
    reward: Indices
    """For each row, its reward's position, or `UNAVAILABLE` where the state lacks the action."""
    row_start: Indices
    successor: Indices
    probability: Indices

    @classmethod
    def from_rows(cls, states: int, actions: int, rows: Iterable[Row | None]) -> Layer:
        """`rows` has one item for each (s, a) in order; `None` is an unavailable action."""
        pool = Pool[Real]()
        position, values = pool.position, pool.values
        reward, row_start, successor, probability = [], [0], [], []
        for row in rows:
            reward.append(UNAVAILABLE if row is None else position(row[0]))
            for state, weight in () if row is None else row[1]:
                if weight != 0:
                    successor.append(state)
                    probability.append(position(weight))
            row_start.append(len(successor))
        columns = (reward, row_start, successor, probability)
        return cls(states, actions, values, *(np.array(column, np.int64) for column in columns))

    def available(self, state: int) -> list[int]:
        rewards = self.reward[state * self.actions : (state + 1) * self.actions]
        return [int(action) for action in np.flatnonzero(rewards != UNAVAILABLE)]

    def reward_of(self, state: int, action: int) -> Real:
        position = int(self.reward[state * self.actions + action])
        assert position != UNAVAILABLE
        return self.values[position]

    def probability_of(self, state: int, action: int, successor: int) -> Real:
        row = state * self.actions + action
        entries = slice(self.row_start[row], self.row_start[row + 1])
        found = self.probability[entries][self.successor[entries] == successor]
        return self.values[int(found[0])] if len(found) else ZERO

    def successors(self, state: int, action: int) -> Iterator[tuple[int, Real]]:
        row = state * self.actions + action
        entries = slice(self.row_start[row], self.row_start[row + 1])
        weights = map(self.values.__getitem__, self.probability[entries].tolist())
        return zip(self.successor[entries].tolist(), weights, strict=True)

    def tables(self) -> tuple[list[list[Real]], list[list[list[Real]]]]:
        """The dense `R[s][a]` and `P[s][a][n]` of a layer that has every action everywhere."""
        states, actions = range(self.states), range(self.actions)
        rows = [[dict(self.successors(s, a)) for a in actions] for s in states]
        return (
            [[self.reward_of(s, a) for a in actions] for s in states],
            [[[row.get(n, ZERO) for n in states] for row in choices] for choices in rows],
        )


@dataclass(frozen=True, eq=False, repr=False)
class Model(Displayed):
    """An MDP: one layer for each step, or one layer for all. Without a horizon it is stationary."""

    layers: Sequence[Layer]
    horizon: int | None
    derived: dict[Any, Any] = field(default_factory=dict)
    """What simulators and solvers have worked out about the model, for the next question."""
    notes: tuple[str, ...] = ()
    """How a file's contents were understood, for the evidence of what is said about the model."""

    @property
    def states(self) -> int:
        return self.layers[0].states

    @property
    def actions(self) -> int:
        return self.layers[0].actions

    def layer(self, h: int) -> Layer:
        """Layers run from 1 to the horizon."""
        return self.layers[h - 1 if len(self.layers) > 1 else 0]

    @property
    def sizes(self) -> str:
        counts = (self.states, "state"), (self.actions, "action")
        length = f"horizon {self.horizon}" if self.horizon else "stationary"
        return ", ".join([length, *(f"{n} {noun}{'s' * (n != 1)}" for n, noun in counts)])

    def __repr__(self) -> str:
        return f"<Model: {self.sizes}>"

    def __str__(self) -> str:
        """The model as a certificate would write it, if it is small and lacks no action."""
        entries = len(self.layers) * self.states**2 * self.actions
        if entries > _MAX_WRITTEN_ENTRIES or any(
            UNAVAILABLE in step.reward for step in self.layers
        ):
            return f"a model with {self.states} states and {self.actions} actions"
        tables = [step.tables() for step in self.layers]
        h, layer = ("h, " if self.horizon else ""), ("[h - 1]" if len(tables) > 1 else "")
        pays, moves = (_listed(part if layer else part[0]) for part in zip(*tables, strict=True))
        sizes = (
            f"horizon = {self.horizon}, " * bool(h)
            + f"states = {self.states}, actions = {self.actions}"
        )
        return (
            f"mdp({sizes},\n  reward = fun ({h}s, a) => {pays}{layer}[s][a],\n"
            f"  transition = fun ({h}s, a, n) => {moves}{layer}[s][a][n])"
        )


def _listed(table: Any) -> str:
    return show(table, None) if isinstance(table, Real) else f"[{', '.join(map(_listed, table))}]"
