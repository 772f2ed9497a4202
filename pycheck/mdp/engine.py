"""The fast NPG engine: one layer at a time for many iterates, in any kind of ball.

It works with losses, `V* - Q^π = regret + P · gap`, where the regret is `V* - Q*`. NPG's policy is
in proportion to exp(-total), where the total is the sum of step size times loss over the earlier
iterates, and its gap is its mean loss. Nothing is subtracted, so tiny gaps stay accurate.
"""

from collections.abc import Iterator
from typing import Any, Protocol

from flint import arb
from numpy.typing import NDArray

Balls = NDArray[Any]


class Tier(Protocol):
    """A model and its step sizes in one kind of ball. The last axis of `Balls` is the iterate."""

    horizon: int
    block_length: int
    """How many iterates to take at once."""

    def start(self, h: int) -> Balls:
        """The totals of iterate 0."""

    def steps(self, times: range) -> Any:
        """The step sizes that follow these iterates."""

    def last_losses(self, count: int) -> Balls:
        """Those of the last layer, which are its regrets."""

    def losses(self, h: int, gaps: Balls) -> Balls:
        """From the gaps at the next layer."""

    def totals(self, losses: Balls, steps: Any, start: Balls) -> tuple[Balls, Balls]:
        """Those of each iterate, and those of the one after the last."""

    def gaps(self, totals: Balls, losses: Balls, steps: Any) -> Balls:
        """The mean loss under weights exp(-total)."""

    def read_gap(self, gaps: Balls) -> arb:
        """From the part of an array that belongs to one state and one iterate."""

    def read_totals(self, totals: Balls, t: int) -> list[arb]:
        """The same, for each action. One that the state lacks has an infinite total."""


class Sweep:
    """A run of NPG that goes on block by block. It holds one iterate's totals, and no history."""

    def __init__(self, tier: Tier) -> None:
        self._tier = tier
        self._starts = {h: tier.start(h) for h in range(tier.horizon, 0, -1)}
        self.position = 0
        """The next iterate."""

    def advance(self, count: int) -> Iterator[tuple[int, Balls, Balls]]:
        """Each layer from the last to the first, with the totals and gaps of `count` iterates."""
        tier, starts = self._tier, {}
        steps = tier.steps(range(self.position, self.position + count))
        losses = tier.last_losses(count)
        for h, start in self._starts.items():
            totals, starts[h] = tier.totals(losses, steps, start)
            gaps = tier.gaps(totals, losses, steps)
            yield h, totals, gaps
            if h > 1:
                losses = tier.losses(h - 1, gaps)
        self._starts = starts
        self.position += count
