"""The exact signs of many sums of packed integers with short factors.

Values are cut into digits of a base B, which are multiplied and added in `int64`, each place on its
own. The factors of a sum add up to at most F <= B/8 in size, so one round of carries leaves at most
B/2 + F + 1 in each place. All lower places together are then worth less than one unit of a higher
one, and so a sum has the sign of its highest place that is not 0.
"""

from collections.abc import Sequence

import numpy as np

from pycheck.numbers.packed import Packed
from pycheck.numbers.runs import Indices

MAX_FACTORS = 1 << 29
_PLACE_BITS = 62
_BLOCK_DIGITS = 1 << 17
"""So many are summed at a time, which keeps them in the processor's cache."""


class Summands:
    """The values of some vectors, numbered through, for sums with this F."""

    def __init__(self, vectors: Sequence[Packed], factors: int) -> None:
        assert 0 < factors <= MAX_FACTORS
        size = min(7, (_PLACE_BITS - (factors - 1).bit_length()) // 8)
        width = max(vector.width for vector in vectors)
        self._factors, self._digit_bits = factors, 8 * size
        self._leading = np.concatenate([vector.above(width - size) for vector in vectors])
        # The last place is empty. It takes the last carry, and passes none to the next sum.
        self._digits = np.empty((len(self._leading), (width - 1) // size + 2), np.int64)
        first = 0
        for vector in vectors:
            vector.write_digits(size, self._digits[first : first + len(vector)])
            first += len(vector)

    def signs(self, position: Indices, factor: Indices) -> Indices:
        """For each `i`, of the sum of `factor[k, i] * values[position[k, i]]` over `k`."""
        assert abs(factor).sum(axis=0).max() <= self._factors
        # Each value loses less than 1 with its lower bytes, so the sum is off by less than F.
        rough = (self._leading[position] * factor).sum(axis=0)
        found: Indices = np.sign(rough)
        (close,) = (abs(rough) < self._factors).nonzero()
        found[close] = 0
        position, factor = position[:, close], factor[:, close]
        step = max(1, _BLOCK_DIGITS // (len(factor) * self._digits.shape[1]))
        for first in range(0, len(close), step):
            block = slice(first, first + step)
            places = self._places(position[:, block], factor[:, block])
            if np.count_nonzero(places):
                downwards = places[:, ::-1]
                highest = downwards[np.arange(len(places)), (downwards != 0).argmax(axis=1)]
                found[close[block]] = np.sign(highest)
        return found

    def _places(self, position: Indices, factor: Indices) -> Indices:
        places: Indices = np.einsum("ki,kij->ij", factor, self._digits.take(position, axis=0))
        flat = places.reshape(-1)
        carry = flat + (1 << self._digit_bits - 1)
        carry >>= self._digit_bits
        flat[1:] += carry[:-1]
        carry <<= self._digit_bits
        flat -= carry
        return flat.reshape(places.shape)
