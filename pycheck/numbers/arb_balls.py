"""Arrays of Arb balls, and the two steps of NPG on them, at the current precision.

Arb bounds each operation itself. Actions are on the first axis, and iterates on the last.
"""

from typing import Any

import numpy as np
from flint import arb
from numpy.typing import NDArray

Arbs = NDArray[Any]

ZERO, ONE = arb(0), arb(1)
NEVER = arb("inf")
"""The total of an action that a state lacks, which gives it the weight 0."""

_exp, _midpoint = np.frompyfunc(arb.exp, 1, 1), np.frompyfunc(arb.mid, 1, 1)


def running_totals(losses: Arbs, start: Arbs) -> tuple[Arbs, Arbs]:
    """The sum of the losses before each iterate, and the start for the next block."""
    totals = np.add.accumulate(np.concatenate([start[..., None], losses], -1), -1)
    return totals[..., :-1], totals[..., -1]


def softmin_mean(totals: Arbs, losses: Arbs) -> Arbs:
    """The mean loss under weights exp(-total).

    Both are taken relative to the leading action. An error in a logit is then multiplied by the
    weight of an action that trails, and a mean that is tiny keeps its relative accuracy. The centre
    is a point, so that no loss's radius counts twice.
    """
    actions = len(totals)
    order = (totals.argmin(0) + np.arange(actions)[:, None, None]) % actions
    totals, losses = np.take_along_axis(totals, order, 0), np.take_along_axis(losses, order, 0)
    weights = _exp(totals[0] - totals[1:])
    centre = _midpoint(losses[0])
    losses = losses - centre
    excess = np.add.reduce(weights * losses[1:]) + losses[0]
    mean: Arbs = centre + excess / (np.add.reduce(weights) + ONE)
    return mean
