"""Values and occupancies of rational models, on integers. `None` says that they do not apply."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pycheck.mdp.graph import UNREACHED, distances
from pycheck.mdp.integer_steps import Step, rational_rows, steps_of, zeros
from pycheck.mdp.model import Model
from pycheck.mdp.rows import NotRational, Rows
from pycheck.numbers.integers import Fractions
from pycheck.numbers.recurrence import Recurrence
from pycheck.numbers.runs import Indices
from pycheck.numbers.terms import Real

ByLayer = Callable[[int], Sequence[Real]]
"""For a layer, one number for each state."""
Shares = Callable[[int], Fractions]
"""A rational policy: for a layer, the probability of each (s, a)."""

_WORTHWHILE = 300
"""Preparing a layer costs as much as this many steps with plain fractions."""


def is_worthwhile(model: Model) -> bool:
    assert model.horizon is not None
    return len(model.layer(1).successor) * model.horizon >= _WORTHWHILE * len(model.layers)


def optimal_values(model: Model) -> ByLayer | None:
    if not (horizon := model.horizon) or not is_worthwhile(model):
        return None
    if len(model.layers) > 1:
        if not (steps := steps_of(model)):
            return None
        run = Recurrence(zeros(model.states), lambda k, later: steps(horizon - k).best(later))
        return lambda h: run.vector(horizon + 1 - h, f"V*_{h}")
    try:
        rows, position = _near_rewards(rational_rows(model.layer(1)), horizon)
        step = Step(rows, model.actions)
    except NotRational:
        return None
    run = Recurrence(zeros(rows.states), lambda _, later: step.best(later))
    return lambda h: run.vector(horizon + 1 - h, f"V*_{h}", position)


def policy_values(model: Model, shares: Shares) -> ByLayer | None:
    if not (horizon := model.horizon) or not (steps := steps_of(model)):
        return None

    def before(steps_left: int, later: Fractions) -> Fractions:
        step = steps(h := horizon - steps_left)
        return step.mean(step.action_values(later), shares(h))

    run = Recurrence(zeros(model.states), before)
    return lambda h: run.vector(horizon + 1 - h, f"V_{h}")


def occupancies(model: Model, shares: Shares, h: int, s: int) -> ByLayer | None:
    """The law of the state at each layer from `h` on, when it is `s` there."""
    if not (steps := steps_of(model, paid=False)):
        return None
    start = zeros(model.states)
    start.numerators[s] = 1
    run = Recurrence(start, lambda k, law: steps(h + k).after(law, shares(h + k)))
    return lambda i: run.vector(i - h, f"occupancy_{i}")


def _near_rewards(rows: Rows, horizon: int) -> tuple[Rows, Indices]:
    """Merge the states that cannot meet a reward in time, and say where each state went."""
    paid = np.zeros(rows.states, bool)
    paid[rows.state[rows.reward != 0]] = True
    near = paid if paid.all() else distances(rows, paid, horizon) != UNREACHED
    if near.all():
        return rows, np.arange(rows.states)
    # One far state stands for all. It loops, so its value stays 0.
    kept = near.copy()
    kept[far := near.argmin()] = True
    position = np.cumsum(kept) - 1
    position[~near] = position[far]
    rows = rows.select(np.flatnonzero(kept[rows.state]))
    successor = np.where(rows.state[rows.row_of_entry] == far, far, rows.successor)
    state, successor = position[rows.state], position[successor]
    return replace(rows, states=int(kept.sum()), state=state, successor=successor), position
