"""Exact rationals, as FLINT's `fmpq`: unlike Python's `int`, their text has no limit on digits."""

from collections.abc import Callable
from functools import reduce

from flint import fmpq, fmpz

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_SHORT_LIST = 8


def from_decimal(text: str) -> fmpq:
    """The value of digits with an optional point and exponent, which the caller has bounded."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    return fmpq(fmpz(whole + fraction)) * fmpq(10) ** (
        int(fmpz(exponent.lstrip("+") or "0")) - len(fraction)
    )


def exact_root(value: fmpq, degree: int) -> fmpq | None:
    """The root of a nonnegative rational, if it is rational."""
    if degree > value.height_bits():
        return value if value in (ZERO, ONE) else None
    root = fmpq(value.p.root(degree), value.q.root(degree))
    return root if root**degree == value else None


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator in a closed interval."""
    if low <= 0 <= high:
        return ZERO
    if high < 0:
        return -simplest_between(-high, -low)
    if (whole := fmpq(low.ceil())) <= high:
        return whole
    return whole - 1 + 1 / simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


def combine(operation: Callable[[fmpq, fmpq], fmpq], values: list[fmpq], unit: fmpq) -> fmpq:
    """A sum or product taken in pairs, which keeps the operands short."""
    level = values or [unit]
    while len(level) > _SHORT_LIST:
        odd_one = level[-1:] if len(level) % 2 else []
        level = [*map(operation, level[::2], level[1::2], strict=False), *odd_one]
    return reduce(operation, level)


def key_of(value: object) -> object:
    """What stands for a value in a dict. Hashing an `fmpq` is slow, and fails as Python exits."""
    return (value.p, value.q) if type(value) is fmpq else value
