"""Packed integers and the signs of their sums, against Python's integers."""

import random

import numpy as np
import pytest

from pycheck.numbers import packed_sums
from pycheck.numbers.packed import Packed, packed, shortened, unpacked
from pycheck.numbers.packed_sums import MAX_FACTORS, Summands

# The size of a digit changes after 2^6, 2^14 and 2^22. Kept on, it overflows at 4 times that.
FACTORS = [1, 2, 3, *(k << n for n in (6, 14, 22) for k in (1, 2, 4)), 65, MAX_FACTORS]


def awkward(rng, bits):
    """Often a run of equal bits, through which a carry travels."""
    power = rng.choice([bits, rng.randint(0, bits), 8 * rng.randint(0, bits // 8)])
    size = rng.choice([rng.getrandbits(bits), 1 << power, (1 << power) - 1, (1 << power) // 2, 0])
    return rng.choice([1, -1]) * size


def pack(numbers):
    return packed(np.array(numbers, object))


def sign(number):
    return (number > 0) - (number < 0)


def test_packing_loses_nothing():
    rng = random.Random(0)
    for bits in range(200):
        numbers = [awkward(rng, bits) for _ in range(9)]
        assert unpacked(pack(numbers)).tolist() == numbers


def test_the_stored_bytes_are_twos_complement_lowest_first():
    stored = "fe ff ff ff ff ff ff ff ff  01 02 00 00 00 00 00 80 00"
    assert pack([-2, 2**63 + 513]).rows.tobytes() == bytes.fromhex(stored)


@pytest.mark.parametrize("last", [2**70, 2**70 + 1, 2**71])
def test_only_equal_values_are_shortened(last):
    numbers = [2**70, 2**70, last]
    for values in (np.array(numbers, object), pack(numbers)):
        assert unpacked(shortened(values)).tolist() == (numbers[:1] if last == 2**70 else numbers)


@pytest.mark.parametrize("factors", FACTORS)
def test_signs_of_sums_that_nearly_cancel(factors, monkeypatch):
    monkeypatch.setattr(packed_sums, "_BLOCK_DIGITS", 200)
    rng = random.Random(factors)
    for _ in range(150):
        lengths = rng.choices([5, 63, 64, 111, 112, 224, rng.randrange(400)], k=2)
        vectors = [[awkward(rng, bits) for _ in range(4)] for bits in lengths]
        values, sums, cancelling = [*vectors[0], *vectors[1]], [], []
        for i in range(12):
            share = rng.randint(0, factors - 1)
            terms = [
                (rng.randrange(8), rng.choice([1, -1]) * f) for f in (share, factors - 1 - share)
            ]
            miss = rng.choice([0, 1, -1, awkward(rng, max(lengths))])
            cancelling.append(miss - sum(values[at] * f for at, f in terms))
            sums.append(([*terms, (8 + i, 1)], sign(miss)))
        summands = Summands([*map(pack, vectors), pack(cancelling)], factors)
        position, factor = np.array([terms for terms, _ in sums]).T
        assert summands.signs(position, factor).tolist() == [expected for _, expected in sums]


@pytest.mark.parametrize("factors", FACTORS)
def test_any_bytes_with_the_largest_factors(factors):
    rng = np.random.default_rng(factors)
    for width in range(8, 40):
        values = Packed(rng.choice(np.array([0, 0, 127, 128, 255, 255], np.uint8), (30, width)))
        position = rng.integers(0, 30, (2, 200))
        first = rng.choice([0, factors // 2, factors], 200)
        factor = np.array([first, factors - first]) * rng.choice([1, -1], (2, 200))
        exact = (unpacked(values).astype(object)[position] * factor).sum(axis=0)
        found = Summands([values], factors).signs(position, factor)
        assert found.tolist() == list(map(sign, exact))


@pytest.mark.parametrize("total", [2**64, -(2**64), 2**112, -(2**112)])
def test_a_sum_may_be_longer_than_its_values(total):
    summands = Summands([pack([total // 64])], 64)
    assert summands.signs(np.array([[0]]), np.array([[64]])).tolist() == [sign(total)]
