"""NPG on a batch of tables: the engine's sweep in plain floats, since the search needs no radii."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

import numpy as np

from pycheck.mdp.engine import Sweep, Tier
from pycheck.numbers.estimates import Floats

_LARGEST_TOTAL = 600
"""Beyond it a weight counts for nothing, and `exp` is slow."""

Retuning = Callable[[int, Floats, Floats], None]
"""May change the rewards of a layer, counted from 0, just before the sweep reaches it.

It hears what each action leads to: the optimal value, and the gap of each iterate.
"""


class Simulation:
    """Arrays run over the batch, then states, then iterates. Actions, if any, come first."""

    def __init__(self, stack: Floats, steps: Floats, retune: Retuning | None = None) -> None:
        """`stack` has a table, and `steps` a row of step sizes, for each member of the batch."""
        tier = _PlainTier(stack, steps, retune)
        with np.errstate(all="ignore"):
            layers = list(Sweep(cast(Tier, tier)).advance(steps.shape[1] + 1))[::-1]
        self.totals = [totals for _, totals, _ in layers]
        self.gaps = [gaps for _, _, gaps in layers]
        self._optimal = tier.optimal[:0:-1]

    @cached_property
    def probabilities(self) -> list[Floats]:
        weights = map(_weights, self.totals)
        return [each / each.sum(axis=0) for each in weights]

    @cached_property
    def values(self) -> list[Floats]:
        return [best - gaps for best, gaps in zip(self._optimal, self.gaps, strict=True)]


def _weights(totals: Floats) -> Floats:
    exponents = np.maximum(totals.min(axis=0) - totals, -_LARGEST_TOTAL)
    return np.asarray(np.exp(exponents, out=exponents))


class _PlainTier:
    """As much of a `Tier` as one sweep over all the iterates asks for."""

    def __init__(self, stack: Floats, steps: Floats, retune: Retuning | None) -> None:
        self.horizon = stack.shape[1]
        self._stack, self._steps, self._retune = stack, steps[:, None], retune
        self.optimal = [np.zeros((len(stack), stack.shape[2], 1))]
        """The optimal values, from the end backwards."""

    def start(self, h: int) -> None:
        return None

    def steps(self, times: range) -> Floats:
        return self._steps

    def last_losses(self, count: int) -> Floats:
        return self.losses(self.horizon, self.optimal[0].repeat(count, axis=-1))

    def losses(self, h: int, gaps: Floats) -> Floats:
        layer = self._stack[:, h - 1].transpose(2, 0, 1, 3)
        moves = np.ascontiguousarray(layer[..., 1:])
        ahead = moves @ self.optimal[-1]
        losses: Floats = moves @ gaps
        if self._retune:
            self._retune(h - 1, ahead[..., 0], losses)
        ahead += layer[..., :1]
        self.optimal.append(ahead.max(axis=0))
        losses += self.optimal[-1] - ahead
        return losses

    def totals(self, losses: Floats, steps: Floats, start: None) -> tuple[Floats, None]:
        totals = np.zeros_like(losses)
        np.cumsum(losses[..., :-1] * steps, axis=-1, out=totals[..., 1:])
        return totals, None

    def gaps(self, totals: Floats, losses: Floats, steps: Floats) -> Floats:
        weights = _weights(totals)
        return np.asarray((weights * losses).sum(axis=0) / weights.sum(axis=0))
