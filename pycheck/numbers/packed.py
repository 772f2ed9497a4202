"""Long integers as the rows of one array of bytes, which is stored and read without conversion."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from pycheck.numbers.integers import Integers, integers

WORD = 8
"""The bytes of an `int64`, and the fewest of a packed integer."""


@dataclass(frozen=True, eq=False)
class Packed:
    """Each row is an integer in two's complement, with its lowest byte first."""

    rows: NDArray[np.uint8]

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> int:
        return int.from_bytes(self.rows[index].tobytes(), "little", signed=True)

    def above(self, low: int) -> Integers:
        """Each `value >> 8 * low`, where that leaves at most a word."""
        highest = self._words("<i8", self.width - WORD, 1, WORD)[:, 0]
        return highest >> min(8 * (low + WORD - self.width), 63)

    def write_digits(self, size: int, digits: Integers) -> None:
        """Digits of `size` bytes, from 4 to 7, lowest first. Only the highest can be negative."""
        top = (self.width - 1) // size
        digits[:, :1] = self._words("<i8", 0, 1, size) & (1 << 8 * size) - 1
        # Each of the others is the upper end of a word, so that no word reaches beyond its row.
        between = self._words("<u8", 2 * size - WORD, top - 1, size)
        np.right_shift(between, 8 * (WORD - size), out=digits.view(np.uint64)[:, 1:top])
        digits[:, top] = self.above(top * size)
        digits[:, top + 1 :] = 0

    def _words(self, kind: str, first: int, count: int, step: int) -> Integers:
        return np.ndarray((len(self), count), kind, self.rows, first, (self.width, step))


@dataclass(frozen=True, eq=False)
class PackedFractions(Sequence[fmpq]):
    """Like `Fractions`, with packed numerators."""

    numerators: Packed
    denominator: int

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> fmpq:  # type: ignore[override]
        return fmpq(self.numerators[index], self.denominator)


Vector = Integers | Packed


def packed(values: Vector) -> Packed:
    if isinstance(values, Packed):
        return values
    numbers = values.tolist()
    width = max(WORD, max(map(int.bit_length, numbers)) // 8 + 1)
    rows = (number.to_bytes(width, "little", signed=True) for number in numbers)
    return Packed(np.fromiter(rows, f"V{width}", len(numbers)).view(np.uint8).reshape(-1, width))


def unpacked(values: Vector) -> Integers:
    if isinstance(values, Packed):
        return integers([values[index] for index in range(len(values))])
    return values


def shortened(values: Vector) -> Vector:
    """Only the first value, if all are equal."""
    if isinstance(values, Packed):
        return Packed(values.rows[:1]) if (values.rows == values.rows[0]).all() else values
    return values[:1] if (values == values[0]).all() else values
