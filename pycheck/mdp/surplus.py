"""The exact sign of each row's surplus, which is what the Bellman conditions are about."""

from collections.abc import Iterator

import numpy as np

from pycheck.mdp.rows import Rows
from pycheck.numbers.integers import MACHINE_BITS, bits, times
from pycheck.numbers.packed import Packed, Vector, packed, unpacked
from pycheck.numbers.packed_sums import MAX_FACTORS, Summands
from pycheck.numbers.runs import Indices, Mask, lengths_of, offsets

_WORTH_PACKING = 4_000_000
"""The model's entries times the unit's bits, from which packing saves more than it costs."""


def surplus_signs(rows: Rows, unit: int, values: Vector, gain: Vector | None = None) -> Indices:
    """For each row, of `unit * reward + E values[successor] - values[state] - gain[state]`.

    A gain of length 1 stands for all states.
    """
    if isinstance(values, Packed) or (
        values.dtype == object and len(rows.weight) * unit.bit_length() >= _WORTH_PACKING
    ):
        # The weights, the state's own value and its gain each count at most the row's total.
        totals = 2 if gain is None else 3
        factors = totals * rows.largest_total * rows.reward_scale + (1 << bits(rows.reward))
        if factors <= MAX_FACTORS:
            vectors = [np.array([unit], object), values, *([] if gain is None else [gain])]
            summands = Summands(list(map(packed, vectors)), factors)
            return _packed_signs(rows, summands, 0 if gain is None else len(gain))
    following = present = times(unpacked(values), rows.reward_scale)
    if gain is not None:
        present = following + times(unpacked(gain), rows.reward_scale)
    # Leading bits save work only if most rows are far from a tie.
    if len(rows) > 2 * rows.states and (following.dtype == object or unit >> MACHINE_BITS):
        return np.sign(rows.surplus(unit, following, present)).astype(np.int64)
    return rows.exact_signs(unit, following, present)


def _packed_signs(rows: Rows, summands: Summands, gains: int) -> Indices:
    """The summands are the unit, the value of each state, and so many gains."""
    found = np.zeros(len(rows), np.int64)
    # A step that stays changes no value, and so needs no summand.
    moves = rows.successor != rows.state.repeat(lengths_of(rows.start))
    weight = rows.weight[moves].astype(np.int64) * rows.reward_scale
    successor = rows.successor[moves]
    for group, entry, is_entry in _rectangles(offsets(moves)[rows.start]):
        state, weights = rows.state[None, group], weight[entry] * is_entry
        position = [np.zeros_like(state), 1 + state, 1 + successor[entry]]
        factor = [rows.reward[None, group], -weights.sum(axis=0, keepdims=True), weights]
        if gains:
            position.append(1 + rows.states + state * (gains > 1))
            factor.append(rows.total[None, group] * -rows.reward_scale)
        found[group] = summands.signs(np.vstack(position), np.vstack(factor).astype(np.int64))
    return found


def _rectangles(start: Indices) -> Iterator[tuple[Indices, Indices, Mask]]:
    """Rows of similar length, their entries in a column each, and which of these are no filling."""
    lengths, longest = lengths_of(start), -1
    while longest < lengths.max():
        shortest, longest = longest + 1, 2 * longest + 6
        (group,) = ((shortest <= lengths) & (lengths <= longest)).nonzero()
        if len(group):
            step = np.arange((own := lengths[group]).max())[:, None]
            is_entry = step < own
            yield group, (start[group] + step) * is_entry, is_entry
