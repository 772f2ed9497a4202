"""Exact solutions by substitution, for systems that a few free unknowns make triangular.

Chains, queues, rings and acyclic models have such systems. Each step multiplies and divides long
integers only by short ones, so the cost is linear in the length of the solution.
"""

from math import lcm, prod

import numpy as np
from flint import fmpq_mat

from pycheck.numbers.integers import Fractions, bits, integers
from pycheck.numbers.linear.system import MAX_SOLUTION_BITS, System
from pycheck.numbers.runs import offsets

_MOST_FREE = 4
"""Each free unknown costs one more pass."""


class Tangled(Exception):
    """Substitution does not suit the system."""


def substituted(system: System) -> Fractions:
    """The solution of a system that is not singular. Raises `Tangled`."""
    plan = _Plan(system)
    free, least = plan.free_values()
    # The last denominator always serves, but is mostly longer than it need be.
    for denominator in (least, lcm(least, plan.scale), least * plan.scale):
        given = [value * (denominator // least) for value in free]
        if numerators := plan.values(given, denominator):
            return Fractions(integers(numerators), denominator)
    raise AssertionError


class _Plan:
    """An order in which each equation yields one unknown. As many are left over as are free."""

    def __init__(self, system: System) -> None:
        kept = system.entry.nonzero()[0]
        kept = kept[system.row[kept].argsort(kind="stable")]
        self._row, self._column, self._size = system.row[kept], system.column[kept], len(system)
        self._free: list[int] = []
        rows, yielded, wave_ends = self._ordered()
        entry = system.entry[kept]
        if len(wave_ends) * bits(entry) * self._size > MAX_SOLUTION_BITS:
            raise Tangled
        is_pivot = self._column == np.array(yielded)[self._row]
        pivot = np.zeros(self._size, entry.dtype)
        pivot[self._row[is_pivot]] = entry[is_pivot]
        others = ~is_pivot
        terms = list(zip(self._column[others].tolist(), entry[others].tolist(), strict=True))
        start = offsets(np.bincount(self._row[others], minlength=self._size)).tolist()
        sides = map(terms.__getitem__, map(slice, start, start[1:], strict=False))
        equations = list(zip(yielded, pivot.tolist(), system.right.tolist(), sides, strict=True))
        self._steps = [equations[row] for row in rows]
        self._left_over = [equations[row] for row in (pivot == 0).nonzero()[0].tolist()]
        pivots = pivot[rows].tolist()
        waves = map(pivots.__getitem__, map(slice, [0, *wave_ends], wave_ends, strict=False))
        self.scale = prod(lcm(*wave) for wave in waves)
        """If the free values and the right side are multiples of this, all divisions are exact."""

    def _ordered(self) -> tuple[list[int], list[int], list[int]]:
        """The rows in order, each row's unknown or -1, and where each wave of rows ends.

        A wave's rows need only what earlier waves yield.
        """
        row, column, size = self._row, self._column, self._size
        start = offsets(np.bincount(column, minlength=size)).tolist()
        users = row[column.argsort()].tolist()
        counts = np.bincount(row, minlength=size)
        # Once a row has one open unknown, the sum of its open unknowns names it.
        open_count, open_sum = counts.tolist(), np.bincount(row, column, size).astype(int).tolist()
        ready = (counts == 1).nonzero()[0].tolist()
        rows: list[int] = []
        yielded, wave_ends = [-1] * size, []

        def settle(unknown: int) -> None:
            for user in users[start[unknown] : start[unknown + 1]]:
                open_sum[user] -= unknown
                open_count[user] -= 1
                if open_count[user] == 1:
                    ready.append(user)

        while True:
            while ready:
                wave, ready = ready, []
                for ready_row in wave:
                    if open_count[ready_row]:
                        rows.append(ready_row)
                        yielded[ready_row] = unknown = open_sum[ready_row]
                        settle(unknown)
                wave_ends.append(len(rows))
            if len(rows) + len(self._free) == size:
                return rows, yielded, wave_ends
            settle(self._freed(open_count, yielded))

    def _freed(self, open_count: list[int], yielded: list[int]) -> int:
        """Free the open unknown that occurs most in the rows that are nearest to yielding one."""
        if len(self._free) == _MOST_FREE:
            raise Tangled
        counts = np.array(open_count)
        nearest = counts == counts[counts > 0].min()
        votes = np.bincount(self._column[nearest[self._row]], minlength=self._size + 1)
        votes[yielded + self._free] = 0
        self._free.append(int(votes.argmax()))
        return self._free[-1]

    def free_values(self) -> tuple[list[int], int]:
        """Numerators and their denominator, with which the left-over equations hold too."""
        count = len(self._free)
        if not count:
            return [], 1
        units = [[self.scale * (i == j) for j in range(count)] for i in range(count)]
        slopes = fmpq_mat([self._misses(unit, 0) for unit in units]).transpose()
        offset = fmpq_mat(count, 1, self._misses([0] * count, self.scale))
        solution = slopes.solve(-offset).entries()
        denominator = lcm(*(int(value.q) for value in solution))
        return [int(value.p) * (denominator // int(value.q)) for value in solution], denominator

    def _misses(self, free: list[int], unit: int) -> list[int]:
        values = self.values(free, unit)
        return [
            right * unit - sum(entry * values[other] for other, entry in side)
            for _, _, right, side in self._left_over
        ]

    def values(self, free: list[int], unit: int) -> list[int]:
        """All unknowns, with the right side taken `unit` times. Empty unless they are integers."""
        values = [0] * self._size
        for unknown, value in zip(self._free, free, strict=True):
            values[unknown] = value
        for unknown, pivot, right, side in self._steps:
            rest = right * unit
            for other, entry in side:
                rest -= entry * values[other]
            values[unknown], remainder = divmod(rest, pivot)
            if remainder:
                return []
        return values
