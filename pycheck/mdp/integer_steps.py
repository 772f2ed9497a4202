"""One step of a rational model, backwards or forwards, on integers over one denominator.

Nothing is reduced on the way. A policy's `shares` are its probabilities, one for each (s, a).
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from math import lcm

import numpy as np
from flint import fmpq

from pycheck.mdp.model import UNAVAILABLE, Layer, Model
from pycheck.mdp.rows import NotRational, Rows, rewarded, transitions
from pycheck.numbers.integers import Fractions, Integers, compact, integers, short_lcm, times
from pycheck.numbers.runs import Indices, run_starts

Steps = Callable[[int], "Step"]
"""The step of each layer, from 1 to the horizon."""

MAX_TOTAL_BITS = 512
"""If the common denominator of some probabilities is longer, reducing fractions pays off."""
_SCREENED_FROM = 1000
"""With fewer entries, ruling out actions costs more than evaluating them."""


def steps_of(model: Model, paid: bool = True) -> Steps | None:
    """`None` unless the model is rational, with short common denominators.

    Unless `paid`, the rewards are not read, and count as 0.
    """
    if (key := (Step, paid)) not in model.derived:
        try:
            model.derived[key] = by_layer(
                model, lambda layer: Step(rational_rows(layer, paid), layer.actions)
            )
        except NotRational:
            model.derived[key] = None
    found: Steps | None = model.derived[key]
    return found


def by_layer[T](model: Model, make: Callable[[Layer], T]) -> Callable[[int], T]:
    """What is made, at once, of each distinct layer, by the number of a layer."""
    made = {layer: make(layer) for layer in model.layers}
    return lambda h: made[model.layer(h)]


def rational_rows(layer: Layer, paid: bool = True) -> Rows:
    """Finding out whether a term is a rational in disguise can cost more than all the rest."""
    used = np.zeros(len(layer.values), bool)
    used[layer.probability] = True
    used[layer.reward[layer.reward != UNAVAILABLE]] |= paid
    if not all(isinstance(layer.values[at], fmpq) for at in used.nonzero()[0].tolist()):
        raise NotRational
    return rewarded(layer) if paid else transitions(layer)


def zeros(states: int) -> Fractions:
    return Fractions(np.zeros(states, object), 1)


class Step:
    """Rows that cover every state, with all their probabilities over one denominator."""

    def __init__(self, rows: Rows, actions: int) -> None:
        if not (total := short_lcm(set(rows.total.tolist()), MAX_TOTAL_BITS)):
            raise NotRational
        factor = integers([total]) // rows.total
        self.rows = replace(
            rows,
            total=compact(times(rows.total, factor)),
            reward=compact(times(rows.reward, factor)),
            weight=compact(times(rows.weight, factor[rows.row_of_entry])),
        )
        self.pair: Indices = rows.state * actions + rows.action
        """Each row's (s, a). A row also stands for the copies of its action that follow."""
        self._total, self._all = total, _Worth(self.rows)
        self._screened = np.ones(len(rows), bool), self._all

    def best(self, following: Fractions) -> Fractions:
        """The optimal values, from those one step later."""
        values, unit, denominator = self._aligned(following)
        worth_screening = len(self.rows.weight) >= _SCREENED_FROM
        worth = self._contenders(values, unit) if worth_screening else self._all
        return Fractions(np.maximum.reduceat(worth.of(values, unit), worth.first), denominator)

    def action_values(self, following: Fractions) -> Fractions:
        """One for each row."""
        values, unit, denominator = self._aligned(following)
        return Fractions(self._all.of(values, unit), denominator)

    def greedy(self, action_values: Fractions) -> Indices:
        """For each state, its first best row."""
        q, state = action_values.numerators, self.rows.state
        (best,) = (q == np.maximum.reduceat(q, self._all.first)[state]).nonzero()
        first: Indices = best[run_starts(state[best])]
        return first

    def mean(self, action_values: Fractions, shares: Fractions) -> Fractions:
        weighted = action_values.numerators * np.add.reduceat(shares.numerators, self.pair)
        denominator = action_values.denominator * shares.denominator
        return Fractions(np.add.reduceat(weighted, self._all.first), denominator)

    def after(self, law: Fractions, shares: Fractions) -> Fractions:
        """The law of the next state."""
        rows, following = self.rows, np.zeros(len(law), object)
        mass = law.numerators[rows.state] * np.add.reduceat(shares.numerators, self.pair)
        (taken,) = (mass != 0)[rows.row_of_entry].nonzero()
        flow = mass[rows.row_of_entry[taken]] * rows.weight[taken]
        np.add.at(following, rows.successor[taken], flow)
        return Fractions(following, law.denominator * shares.denominator * self._total)

    def _aligned(self, following: Fractions) -> tuple[Integers, int, int]:
        """Values and the unit of rewards over one denominator, and that of a row's worth."""
        values, common = following.numerators, lcm(following.denominator, self.rows.reward_scale)
        if common != following.denominator:
            values = values * (common // following.denominator)
        return values, common // self.rows.reward_scale, common * self._total

    def _contenders(self, values: Integers, unit: int) -> _Worth:
        """The rows that the leading bits of all numbers do not show to be worse than another."""
        rows, first = self.rows, self._all.first
        rough, error = rows.rough_worth(unit, values, rows.excess_bits(unit, values))
        contending = rough + error >= np.maximum.reduceat(rough - error, first)[rows.state]
        if (contending != self._screened[0]).any():
            self._screened = contending, _Worth(rows.select(np.flatnonzero(contending)))
        return self._screened[1]


class _Worth:
    """Rows that are ready for arithmetic on long integers."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self.first = rows, run_starts(rows.state)
        self._paying = np.flatnonzero(rows.reward)

    @cached_property
    def _factors(self) -> tuple[Integers, Integers]:
        return self._rows.weight.astype(object), self._rows.reward[self._paying].astype(object)

    def of(self, values: Integers, unit: int) -> Integers:
        weight, pay = self._factors
        worth = np.add.reduceat(values[self._rows.successor] * weight, self._rows.start[:-1])
        worth[self._paying] += pay * unit
        return worth
