"""The reference simulator: NPG's multiplicative update, as papers state it, in any number type.

    π_{t+1}(a | h, s) = π_t(a | h, s) · exp(η_t · Q^{π_t}(h, s, a)) / Z_t(h, s)

It is slow and plain, and shares no code with the engine that it is compared with.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pycheck.mdp.model import Layer, Model
from pycheck.mdp.number_systems import NumberSystem

Number = Any
ByAction = dict[tuple[int, int], dict[int, Number]]
"""For each layer and state, a number for each available action."""
ByState = dict[tuple[int, int], Number]


@dataclass(frozen=True)
class Evaluated:
    """A policy with its values."""

    policy: ByAction
    Q: ByAction
    V: ByState


class Reference:
    """Simulates the layers from `top` to the horizon, which do not depend on those before."""

    def __init__(self, model: Model, system: NumberSystem, top: int = 1) -> None:
        assert model.horizon is not None
        self._system = system
        self._states = range(model.states)
        self._layers = range(model.horizon, top - 1, -1)
        converted = {layer: self._convert(layer) for layer in set(map(model.layer, self._layers))}
        self._rows = {h: converted[model.layer(h)] for h in self._layers}

    def _convert(self, layer: Layer) -> list[dict[int, tuple[Number, list[tuple[int, Number]]]]]:
        number = self._system.number
        return [
            {
                a: (
                    number(layer.reward_of(s, a)),
                    [(n, number(p)) for n, p in layer.successors(s, a)],
                )
                for a in layer.available(s)
            }
            for s in self._states
        ]

    def iterates(self, steps: Iterable[Number]) -> Iterator[Evaluated]:
        """Iterate 0, which is uniform, and then one more for each step size."""
        one = self._system.one
        uniform = {
            (h, s): dict.fromkeys(choices, one / len(choices))
            for h in self._layers
            for s, choices in enumerate(self._rows[h])
        }
        yield (current := self.evaluate(uniform))
        for eta in steps:
            policy = {
                at: self._update(row, current.Q[at], eta) for at, row in current.policy.items()
            }
            yield (current := self.evaluate(policy))

    def _update(
        self, row: dict[int, Number], q: dict[int, Number], eta: Number
    ) -> dict[int, Number]:
        weights = self._system.tidy([row[a] * self._system.exp(eta * q[a]) for a in row])
        z = self._system.total(weights)
        return {a: weight / z for a, weight in zip(row, weights, strict=True)}

    def evaluate(self, policy: ByAction) -> Evaluated:
        q: ByAction = {}
        v: ByState = {}
        for h in self._layers:
            for s in self._states:
                q[h, s] = self._action_values(h, s, v)
                v[h, s] = self._system.total(p * q[h, s][a] for a, p in policy[h, s].items())
        return Evaluated(policy, q, v)

    def optimal_values(self) -> ByState:
        v: ByState = {}
        for h in self._layers:
            for s in self._states:
                v[h, s] = self._system.largest(self._action_values(h, s, v).values())
        return v

    def _action_values(self, h: int, s: int, v: ByState) -> dict[int, Number]:
        if h == self._layers[0]:
            return {a: reward for a, (reward, _) in self._rows[h][s].items()}
        return {
            a: reward + self._system.total(p * v[h + 1, n] for n, p in successors)
            for a, (reward, successors) in self._rows[h][s].items()
        }
