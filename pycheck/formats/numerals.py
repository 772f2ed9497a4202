"""Numbers as files write them, and the rationals that they may stand for."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from flint import fmpq, fmpz

from pycheck.numbers.rationals import HALF, from_decimal

MAX_EXPONENT = 1000
MINUS_INFINITY = -1
"""In place of a numeral's position."""

_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*\.?\d*)(?:e([-+]?\d+))?", re.ASCII)
_FRACTION = re.compile(r"([-+]?)(\d+) ?/ ?0*([1-9]\d*)", re.ASCII)
_ROUNDED_FROM_DIGITS = 10
"""Model checkers may print floats with as few significant digits as this."""


@dataclass(frozen=True)
class FloatFormat:
    digits: int
    """A number with fewer significant digits than this is no rounded float."""
    epsilon: float

    @classmethod
    def of(cls, kind: type[np.floating]) -> FloatFormat:
        return cls(int(np.finfo(kind).precision), float(np.finfo(kind).eps))


DOUBLE = FloatFormat(15, 2.0**-52)


@dataclass(frozen=True, slots=True)
class Numeral:
    text: str
    written: fmpq
    digits: int
    """How many significant digits a decimal has. Integers and fractions have 0."""
    format: FloatFormat

    def evident(self) -> fmpq:
        """The simple fraction of which this is plainly a float, or else the number as written."""
        if self.digits >= self.format.digits and self._is_float():
            simple, error = self._simplest()
            # By chance, a fraction with the denominator q would be off by about 1/q^2.
            if simple.q**3 * error < 1:
                return simple
        return self.written

    def simplest(self) -> fmpq:
        """The simplest rational within the rounding error, if this may have been rounded."""
        rounded = self.digits >= min(self.format.digits, _ROUNDED_FROM_DIGITS)
        return self._simplest()[0] if rounded and self._is_float() else self.written

    def binary(self) -> fmpq:
        """The exact value of the float that prints as this."""
        if self.digits >= self.format.digits and self._is_float():
            return fmpq(*float(self.text).as_integer_ratio())
        return self.written

    def _is_float(self) -> bool:
        """Whether some float prints as this. With more than 17 digits that is rare."""
        if self.digits > 60 or not math.isfinite(value := float(self.text)) or not value:
            return False
        printed = f"{abs(value):.{self.digits - 1}e}"
        return self.digits <= 17 or from_decimal(printed) == abs(self.written)

    def _simplest(self) -> tuple[fmpq, fmpq]:
        size, epsilon = abs(float(self.text)), self.format.epsilon
        last_place = 10.0 ** (math.floor(math.log10(size)) + 1 - self.digits)
        # A small probability is often 1 minus a float, and has the rounding error of that.
        inherited = min(epsilon, size * epsilon**0.5)
        error = fmpq(*max(size * epsilon, inherited, last_place / 2).as_integer_ratio())
        return _simplest_near(self.written, error), error


Reading = Callable[[Numeral], fmpq]


def _simplest_near(value: fmpq, error: fmpq) -> fmpq:
    """The first convergent of the continued fraction that lies within the error."""
    larger, remainder = int(value.q), int(value.p % value.q)
    previous, denominator, allowed, unit = 0, 1, int(error.p * value.q), int(error.q)
    # The convergent with this denominator is off by `remainder / denominator / value.q`.
    while remainder * unit > denominator * allowed:
        larger, (whole, remainder) = remainder, divmod(larger, remainder)
        previous, denominator = denominator, whole * denominator + previous
    return fmpq((value * denominator + HALF).floor(), denominator)


def as_written(numeral: Numeral) -> fmpq:
    return numeral.written


class Numerals(dict[str, int]):
    """Maps a text to its position in `read`. One that is no number raises `ValueError`."""

    def __init__(self, format: FloatFormat = DOUBLE) -> None:
        self.read: list[Numeral] = []
        self._format = format

    def __missing__(self, text: str) -> int:
        plain = text.strip().lower().replace("−", "-")
        if plain in ("-inf", "-infinity", "-∞"):
            self[text] = MINUS_INFINITY
        else:
            self.read.append(Numeral(plain, *_parsed(plain, text), self._format))
            self[text] = len(self.read) - 1
        return self[text]


def _parsed(plain: str, text: str) -> tuple[fmpq, int]:
    if decimal := _DECIMAL.fullmatch(plain):
        sign, mantissa, exponent = decimal.groups()
        if exponent and abs(float(exponent)) > MAX_EXPONENT:
            raise ValueError(
                f"the exponent of {quoted(text)} is beyond the limit of {MAX_EXPONENT}"
            )
        value = from_decimal(plain.removeprefix(sign))
        digits = len(mantissa.replace(".", "").lstrip("0")) if value.q != 1 else 0
    elif fraction := _FRACTION.fullmatch(plain):
        sign, numerator, denominator = fraction.groups()
        value, digits = fmpq(fmpz(numerator), fmpz(denominator)), 0
    else:
        raise ValueError(f"expected a number such as 0.25 or 1/3, found {quoted(text)}")
    return -value if sign == "-" else value, digits


def quoted(text: str) -> str:
    """A piece of a file, fit for a message."""
    shown = "".join(char if char.isprintable() else " " for char in text[:40]).strip()
    return f"`{shown}{'…' * (len(text) > 40)}`" if shown else "nothing"
