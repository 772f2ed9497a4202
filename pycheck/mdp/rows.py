"""A rational layer as integers, in the form that the exact solvers and their checks share."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import lcm
from weakref import WeakKeyDictionary

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pycheck.mdp.model import UNAVAILABLE, Layer
from pycheck.numbers.integers import (
    MACHINE_BITS,
    Integers,
    bits,
    compact,
    integers,
    short_lcm,
    times,
    widened,
)
from pycheck.numbers.runs import Indices, Mask, lengths_of, offsets, run_starts, spans
from pycheck.numbers.sign import simplified

Scores = NDArray[np.float64]

_LEADING_BITS = 40
_TRANSITIONS: WeakKeyDictionary[Layer, Rows] = WeakKeyDictionary()
_REWARDED: WeakKeyDictionary[Layer, Rows] = WeakKeyDictionary()


class NotRational(Exception):
    """An entry of the model is not known to be a rational number."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Some pairs of a state and an action, in order.

    A probability is `weight / total`, and a row's reward is `reward / total / reward_scale`.
    """

    states: int
    state: Indices
    action: Indices
    total: Integers
    reward: Integers
    reward_scale: int
    start: Indices
    """Where each row's entries start in `successor` and `weight`, and where the last ones end."""
    successor: Indices
    weight: Integers

    def __len__(self) -> int:
        return len(self.state)

    @cached_property
    def row_of_entry(self) -> Indices:
        return np.arange(len(self)).repeat(lengths_of(self.start))

    @cached_property
    def incoming(self) -> tuple[list[int], list[int]]:
        """The rows that can lead to state `n` are `rows[start[n] : start[n + 1]]`."""
        rows = self.row_of_entry[self.successor.argsort()]
        return offsets(np.bincount(self.successor, minlength=self.states)).tolist(), rows.tolist()

    def select(self, rows: Indices) -> Rows:
        start, entries = spans(self.start, rows)
        return Rows(
            self.states,
            self.state[rows],
            self.action[rows],
            self.total[rows],
            self.reward[rows],
            self.reward_scale,
            start,
            self.successor[entries],
            self.weight[entries],
        )

    @cached_property
    def costing_one_a_step(self) -> Rows:
        """The same rows with the reward -1, whose optimal values are negated times."""
        return replace(self, reward=-self.total, reward_scale=1)

    @cached_property
    def paying_one_a_step(self) -> Rows:
        return replace(self, reward=self.total, reward_scale=1)

    def any_successor(self, states: Mask) -> Mask:
        return np.logical_or.reduceat(states[self.successor], self.start[:-1])

    def expectation(self, values: Integers) -> Integers:
        """For each row, the expected value of its successor, times `total`."""
        terms = widened(values, self.largest_total)[self.successor] * self.weight
        return np.add.reduceat(terms, self.start[:-1])

    def surplus(self, unit: int, following: Integers, present: Integers, noise: int = 0) -> Scores:
        """For each row, `unit * reward + E following[successor] - present[state]`.

        The reward counts `reward_scale` times, and a surplus within `noise` counts as 0. Signs are
        exact; sizes serve only to rank rows.
        """
        shift = self.excess_bits(unit, following, present)
        rough, error = self.rough_worth(unit, following, shift)
        rough = rough - self._per_row(compact(present >> shift))
        sizes: Scores = np.sign(rough).astype(float) + (rough / self.total).astype(float)
        if not shift:
            return np.where(abs(rough) > times(self.total, noise), sizes, 0)
        (close,) = (abs(rough) <= error + times(self.total, (noise >> shift) + 1)).nonzero()
        sizes[close] = self.select(close).exact_signs(unit, following, present, noise)
        return sizes

    def exact_signs(
        self, unit: int, following: Integers, present: Integers, noise: int = 0
    ) -> Indices:
        worth = times(self.reward, unit) + self.expectation(following)
        owed = self._per_row(present)
        signs: Indices = (worth > owed).astype(np.int64) - (worth < owed)
        return signs * (abs(worth - owed) > times(self.total, noise)) if noise else signs

    def excess_bits(self, unit: int, *values: Integers) -> int:
        """How far to shift these values, and `unit` times a reward, to leave their leading bits."""
        pay_bits = self._reward_bits + unit.bit_length() if unit else 0
        return max(0, max(pay_bits, *map(bits, values)) - _LEADING_BITS)

    def rough_worth(self, unit: int, following: Integers, shift: int) -> tuple[Integers, Integers]:
        """`(unit * reward + expectation(following)) / 2^shift`, and a bound on its error.

        Each number that is shifted loses less than 1, so its factor bounds the error it brings.
        """
        early = max(0, unit.bit_length() - _LEADING_BITS)
        pay = compact(times(self.reward, unit >> early) >> shift - early)
        error = self.total + 2 + (compact(np.abs(self.reward) >> shift - early) if early else 0)
        return pay + self.expectation(compact(following >> shift)), error

    @cached_property
    def largest_total(self) -> int:
        return int(self.total.max(initial=1))

    @cached_property
    def _reward_bits(self) -> int:
        return bits(self.reward // self.total)

    def _per_row(self, values: Integers) -> Integers:
        scaled: Integers = widened(values, self.largest_total)[self.state] * self.total
        return scaled

    def best(self, score: Scores, among: Mask) -> Indices:
        """For each state that has a row among these, the first with the highest score."""
        (rows,) = among.nonzero()
        highest = np.full(self.states, -np.inf)
        np.maximum.at(highest, self.state[rows], score[rows])
        rows = rows[score[rows] == highest[self.state[rows]]]
        first: Indices = rows[run_starts(self.state[rows])]
        return first


def transitions(layer: Layer) -> Rows:
    """The available rows, without rewards and without those that repeat the action before."""
    if layer not in _TRANSITIONS:
        rows = np.flatnonzero((layer.reward != UNAVAILABLE) & ~_repeats(layer))
        start, entries = spans(layer.row_start, rows)
        numerator, denominator = _fractions(layer, layer.probability[entries])
        if not numerator.all():  # A term has turned out to be 0.
            kept = numerator != 0
            start = offsets(kept)[start]
            entries, numerator, denominator = entries[kept], numerator[kept], denominator[kept]
        total = compact(np.lcm.reduceat(denominator, start[:-1]))
        weight = compact(numerator * (total.repeat(lengths_of(start)) // denominator))
        state, action = np.divmod(rows, layer.actions)
        nothing, successor = np.zeros_like(rows), layer.successor[entries]
        _TRANSITIONS[layer] = Rows(
            layer.states, state, action, total, nothing, 1, start, successor, weight
        )
    return _TRANSITIONS[layer]


def rewarded(layer: Layer) -> Rows:
    """The same rows with their rewards."""
    if layer not in _REWARDED:
        rows = transitions(layer)
        positions = layer.reward[rows.state * layer.actions + rows.action]
        numerator, denominator = _fractions(layer, positions)
        shared = np.gcd(denominator, rows.total)
        remaining = denominator // shared
        scale = lcm(*set(remaining.tolist()))
        reward = times(times(numerator, rows.total // shared), integers([scale]) // remaining)
        _REWARDED[layer] = replace(rows, reward=compact(reward), reward_scale=scale)
    return _REWARDED[layer]


def _repeats(layer: Layer) -> Mask:
    """Models are often padded with copies of an action, which would only make ties."""
    length, repeats = lengths_of(layer.row_start), np.zeros(len(layer.reward), bool)
    repeats[1:] = (length[1:] == length[:-1]) & (layer.reward[1:] == layer.reward[:-1])
    repeats[:: layer.actions] = False
    if repeats.any():
        before = np.arange(len(layer.successor))
        before -= length.repeat(length)
        differs = layer.successor != layer.successor[before]
        differs |= layer.probability != layer.probability[before]
        repeats &= lengths_of(offsets(differs)[layer.row_start]) == 0
    return repeats


def _fractions(layer: Layer, positions: Indices) -> tuple[Integers, Integers]:
    """The numerators of some of the layer's values, and denominators whose lcm cannot overflow."""
    used = np.bincount(positions) > 0
    numbers = []
    for position in np.flatnonzero(used).tolist():
        value = layer.values[position]
        if not isinstance(value, fmpq) and not value.free:
            value = simplified(value)
        if not isinstance(value, fmpq):
            raise NotRational
        numbers.append(value)
    index = (np.cumsum(used) - 1)[positions]
    denominators = [int(number.q) for number in numbers]
    kind = np.int64 if short_lcm(denominators, MACHINE_BITS) else object
    return integers([int(n.p) for n in numbers])[index], np.array(denominators, kind)[index]
