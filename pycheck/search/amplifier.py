"""Turns a cumulative gap into a late one.

NPG's logits are the step-weighted sums of past Q-values. If a state's rewards make those sums
equal at iterate t, the state is still undecided then, however large the steps are. By then the
action with the most regret behind it has become the best one, and playing the others costs that
regret's average. At the first layer this amplifies the last iterate's gap; at the later ones it
builds a lock.

Any change to a later layer breaks such a tie. So the search varies a plan of ties, and sets the
rewards from it. A plan has, for each layer and state, the iterate of the tie (0 for none) and the
logarithm of how far the best action's logit trails then.
"""

import numpy as np
from numpy.random import Generator

from pycheck.numbers.estimates import Floats
from pycheck.numbers.runs import Indices
from pycheck.search.layout import Block, Layout
from pycheck.search.simulation import Simulation
from pycheck.search.tracing import TracedRun

_ITERATE, _LAG = range(2)
_LAGS = (-1.5, 1.5)
_USUAL_LAG = 0.7
_TIED_SHARE = 0.9


class Amplifier:
    """Looks after the plans that follow the rows of a layout, for one run on one of its tables."""

    def __init__(self, layout: Layout, block: Block, run: TracedRun, random: Generator) -> None:
        self._layout, self._block, self._run, self._random = layout, block, run, random
        self._top, self._last = min(run.top, block.shape[0] - 1), len(run.steps)

    def with_own_plans(self, rows: Floats) -> Floats:
        """The ties that the tables have already: where a state's favourite action last changes."""
        totals = Simulation(self._block.of(rows), self._steps(rows)).totals
        favourite = np.stack([layer.argmin(axis=0) for layer in totals], axis=1)
        changes = (favourite != favourite[..., -1:]) * np.arange(self._last + 1)
        return self._planned(rows, changes.max(axis=-1))

    def with_new_plans(self, rows: Floats) -> Floats:
        """In some of the states, one layer opens after another."""
        random, count, (layers, states) = self._random, len(rows), self._block.shape[:2]
        waits = random.random((count, layers)) < random.random((count, 1))
        opening = waits * waits[:, ::-1].cumsum(axis=1)[:, ::-1]
        iterates = opening[..., None] * (random.random((count, 1, states)) < 0.6)
        return self._tied(self._planned(rows, iterates.clip(max=self._last)))

    def varied(self, rows: Floats) -> Floats:
        """In some rows a tie comes, goes or moves."""
        random, plans = self._random, self._plans(rows)
        iterates = np.round(plans[..., _ITERATE])
        moved = np.flatnonzero(random.random(len(rows)) < 1 / 3)
        at = moved, *random.integers(plans.shape[1:3], size=(len(moved), 2)).T
        early = random.geometric(1 / 2, len(moved))
        options = np.broadcast_arrays(0, self._last, iterates[at] + 1, iterates[at] - 1, early)
        iterates[at] = np.choose(random.integers(len(options), size=len(moved)), options)
        genes = iterates.clip(0, self._last), plans[..., _LAG].clip(*_LAGS)
        rows[:, self._layout.width :] = np.stack(genes, axis=-1).reshape(len(rows), -1)
        return self._tied(rows)

    def _planned(self, rows: Floats, iterates: Indices) -> Floats:
        iterates[:, self._top] = self._last
        plans = np.stack([iterates, np.full(iterates.shape, _USUAL_LAG)], axis=-1)
        return np.concatenate([rows, plans.reshape(len(rows), -1)], axis=1)

    def _plans(self, rows: Floats) -> Floats:
        return rows[:, self._layout.width :].reshape(len(rows), *self._block.shape[:2], 2)

    def _steps(self, rows: Floats) -> Floats:
        return self._run.step_sizes(self._layout.region.batch(rows[:, self._layout.numbers]))

    def _tied(self, rows: Floats) -> Floats:
        """Most rows get the rewards that their plans ask for."""
        is_tied = self._random.random(len(rows)) < _TIED_SHARE
        if len(chosen := rows[is_tied]):
            stack = self._block.of(chosen)
            tie(stack, self._steps(chosen), self._plans(chosen))
            rows[is_tied, self._block.columns] = stack.reshape(len(chosen), -1)
        return rows


def tie(stack: Floats, steps: Floats, plans: Floats) -> None:
    """Sets the tables' rewards as planned, as far as they can stay in [0, 1]."""
    actions = np.arange(stack.shape[3])[:, None, None]

    def retune(layer: int, ahead: Floats, losses: Floats) -> None:
        iterates, lags = plans[:, layer, :, _ITERATE], 10 ** plans[:, layer, :, _LAG]
        if not iterates.any():
            return
        weights = steps[:, None] * (np.arange(steps.shape[1]) < iterates[..., None])
        total = weights.sum(axis=-1)
        regret = np.einsum("abst,bst->abs", losses[..., :-1], weights) / total
        is_best = actions == regret.argmax(axis=0)
        wanted = regret - ahead - is_best * lags / total
        rewards = stack[:, layer, :, :, 0].transpose(2, 0, 1)
        # The best action keeps its reward, and so the state its value, if the others' then fit.
        level = ((rewards - wanted) * is_best).sum(axis=0)
        wanted += np.maximum(np.minimum(level, 1 - wanted.max(axis=0)), -wanted.min(axis=0))
        np.copyto(rewards, wanted.clip(0, 1), where=(total > 0) & np.isfinite(wanted))

    Simulation(stack, steps, retune)
