"""Exact regrets, for the actions that balls cannot tell from the best one."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pycheck.mdp.induction import action_value, optimal_values
from pycheck.mdp.model import Layer, Model
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.sign import simplified
from pycheck.numbers.terms import Quantity, Real, Term, walk


def settled(model: Model, h: int, tied: NDArray[np.bool_]) -> Iterator[tuple[int, int, Real]]:
    """(a, s, `V* - Q*`) where `tied[a, s]`, which marks all of a state's contenders, or none."""
    for s in np.flatnonzero(tied.any(0)).tolist():
        actions = np.flatnonzero(tied[:, s]).tolist()
        for a, regret in zip(actions, _regrets(model, h, s, actions), strict=False):
            yield a, s, regret


def _regrets(model: Model, h: int, s: int, tied: list[int]) -> list[Real]:
    """Empty if they take too long."""
    layer = model.layer(h)
    if len({_row(layer, s, a) for a in tied}) == 1:
        return [ZERO] * len(tied)
    try:
        best, following = optimal_values(model, h)[s], optimal_values(model, h + 1)
    except OutOfBudget:
        return []
    return [_plain(best - action_value(layer, s, a, following)) for a in tied]


def _row(layer: Layer, s: int, a: int) -> tuple[int, bytes, bytes]:
    row = s * layer.actions + a
    entries = slice(layer.row_start[row], layer.row_start[row + 1])
    return (
        layer.reward[row],
        layer.successor[entries].tobytes(),
        layer.probability[entries].tobytes(),
    )


def _plain(regret: Real) -> Real:
    """Writing out another run, on which the model is built, would cost more than it can gain."""
    if isinstance(regret, Term) and not any(isinstance(node, Quantity) for node in walk(regret)):
        return simplified(regret)
    return regret
