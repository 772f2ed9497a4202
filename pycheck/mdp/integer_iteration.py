"""Greedy choices in rational models, on integers: policy iteration, the optimum and regrets."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import lcm

import numpy as np
from numpy.typing import NDArray

from pycheck.mdp.integer_steps import Steps, by_layer, steps_of, zeros
from pycheck.mdp.model import UNAVAILABLE, Layer, Model
from pycheck.numbers.integers import Fractions, integers
from pycheck.numbers.recurrence import Recurrence
from pycheck.numbers.runs import Indices

Played = dict[int, Indices]
"""A deterministic policy: by layer, the row that each state takes."""


def uniform_shares(model: Model) -> Callable[[int], Fractions]:
    """For a layer, the uniform policy's probability of each (s, a)."""

    def shares(layer: Layer) -> Fractions:
        available = layer.reward.reshape(layer.states, layer.actions) != UNAVAILABLE
        counts = available.sum(1, keepdims=True)
        total = lcm(*set(counts.ravel().tolist()))
        return Fractions((integers([total]) // counts * available).ravel(), total)

    if uniform_shares not in model.derived:
        model.derived[uniform_shares] = by_layer(model, shares)
    found: Callable[[int], Fractions] = model.derived[uniform_shares]
    return found


class IntegerIteration:
    """Remembers each iterate's actions, and its values at the layers that were asked for."""

    @classmethod
    def of(cls, model: Model) -> IntegerIteration | None:
        """`None` if the model is not rational, or has no short common denominators."""
        if cls not in model.derived:
            steps = steps_of(model)
            model.derived[cls] = cls(model, steps) if steps else None
        found: IntegerIteration | None = model.derived[cls]
        return found

    def __init__(self, model: Model, steps: Steps) -> None:
        assert model.horizon is not None
        self._model, self._horizon, self._steps = model, model.horizon, steps
        self.iterates: list[Played] = [{}]
        """The first is empty, and stands for the uniform policy."""
        self._latest: tuple[int, Recurrence] | None = None
        self._values: dict[tuple[int, int], Fractions] = {}

    def has_settled(self, t: int) -> bool:
        """Whether an iterate up to `t` repeats the one before it, and so is optimal."""
        while len(self.iterates) <= t and not self._repeats():
            self._evaluated(len(self.iterates) - 1)
        return self._repeats() and len(self.iterates) - 1 <= t

    def _repeats(self) -> bool:
        earlier, latest = self.iterates[-2:] if len(self.iterates) > 2 else ({}, {})
        return bool(latest) and all(np.array_equal(earlier[h], latest[h]) for h in latest)

    def values(self, t: int, h: int) -> Fractions:
        """Of an iterate that `has_settled` has reached."""
        if (t, h) not in self._values:
            self._values[t, h] = self._evaluated(t).exact(self._horizon + 1 - h)
        return self._values[t, h]

    def _evaluated(self, t: int) -> Recurrence:
        """An iterate's values. They yield the next iterate on the way."""
        played, uniform = self.iterates[t], uniform_shares(self._model)
        greedy: Played = {}

        def before(steps_left: int, later: Fractions) -> Fractions:
            step = self._steps(h := self._horizon - steps_left)
            q = step.action_values(later)
            greedy[h] = step.greedy(q)
            if not played:
                return step.mean(q, uniform(h))
            return Fractions(q.numerators[played[h]], q.denominator)

        if self._latest is None or self._latest[0] != t:
            self._latest = t, Recurrence(zeros(self._model.states), before)
            self._latest[1].exact(self._horizon)
            if t + 1 == len(self.iterates):
                self.iterates.append(greedy)
        return self._latest[1]

    def action(self, played: Played, h: int, s: int) -> int:
        return int(self._steps(h).rows.action[played[h][s]])

    def shares(self, played: Played, h: int) -> Fractions:
        shares = np.zeros(self._model.states * self._model.actions, np.int64)
        shares[self._steps(h).pair[played[h]]] = 1
        return Fractions(shares, 1)

    @cached_property
    def optimal(self) -> Played:
        return {h: best for h, _, best in self._optimal_layers()}

    def regrets(self) -> NDArray[np.float64]:
        """The floats nearest to `V* - Q*`, as `[h - 1, s, a]`; 0 where an action is lacking."""
        model = self._model
        found = np.zeros((self._horizon, model.states * model.actions))
        for h, q, best in self._optimal_layers():
            step, (available,) = self._steps(h), (model.layer(h).reward != UNAVAILABLE).nonzero()
            shortfall = (q.numerators[best[step.rows.state]] - q.numerators) / q.denominator
            found[h - 1, available] = shortfall[step.pair.searchsorted(available, "right") - 1]
        return found.reshape(-1, model.states, model.actions)

    def _optimal_layers(self) -> Iterator[tuple[int, Fractions, Indices]]:
        """From the last layer on: the layer, Q* of its rows, and each state's first best row."""
        values = zeros(self._model.states)
        for h in range(self._horizon, 0, -1):
            q = self._steps(h).action_values(values)
            yield h, q, (best := self._steps(h).greedy(q))
            values = Fractions(q.numerators[best], q.denominator)
