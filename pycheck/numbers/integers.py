"""Arrays of exact integers: `int64` while that cannot overflow, and Python objects beyond."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

Integers = NDArray[Any]

MACHINE_BITS = 60
"""Up to eight numbers of this length can be added in an `int64`."""


@dataclass(frozen=True, eq=False)
class Fractions(Sequence[fmpq]):
    """Rationals over one positive denominator. Only an entry that is read gets reduced."""

    numerators: Integers
    denominator: int

    def __len__(self) -> int:
        return len(self.numerators)

    def __getitem__(self, index: int) -> fmpq:  # type: ignore[override]
        return fmpq(int(self.numerators[index]), self.denominator)


def integers(values: Sequence[int]) -> Integers:
    return compact(np.array(values, object))


def compact(values: Integers) -> Integers:
    return values.astype(np.int64 if bits(values) <= MACHINE_BITS else object, copy=False)


def bits(values: Integers | int) -> int:
    """The length of the largest absolute value."""
    if isinstance(values, int):
        return values.bit_length()
    return max(int(values.max(initial=0)), -int(values.min(initial=0))).bit_length()


def widened(values: Integers, factor: Integers | int) -> Integers:
    """The same values, in a type that holds their products with `factor`."""
    fits = values.dtype != object and bits(values) + bits(factor) <= MACHINE_BITS
    return values if fits else values.astype(object, copy=False)


def times(values: Integers, factor: Integers | int) -> Integers:
    if isinstance(factor, int) and factor == 1:
        return values
    product: Integers = widened(values, factor) * factor
    return product


def short_lcm(values: Iterable[int], most_bits: int) -> int | None:
    """The least common multiple, unless it is longer than this."""
    common = 1
    for value in values:
        if (common := lcm(common, value)).bit_length() > most_bits:
            return None
    return common
