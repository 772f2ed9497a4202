"""Exact solutions from a float solver, by refinement with exact residuals.

Each round yields one more digit of every unknown. Once there are enough, lattice reduction
reveals the common denominator.
"""

from collections.abc import Callable
from random import Random

import numpy as np
from flint import fmpz, fmpz_mat
from numpy.typing import NDArray

from pycheck.numbers.integers import (
    Fractions,
    Integers,
    bits,
    compact,
    integers,
    times,
)
from pycheck.numbers.linear.floats import Floats, FloatSolver
from pycheck.numbers.linear.system import IllConditioned, System, require_short

_DIGIT_BITS = (40, 32, 24, 16, 8)
"""Tried in turn: a digit can be as long as the float solutions are accurate."""
_ERROR_BITS = 6
"""The digits so far are off by less than `2^_ERROR_BITS` units of the last."""
_MIXES = 3
_SPARE_BITS = 40
"""A fraction is believed if chance would put one this close once in `2^_SPARE_BITS` times."""


def lifted(system: System) -> Fractions:
    """The exact solution. Raises `IllConditioned` if floats are not accurate enough."""
    return _expanded(system, _Expansion.fractions)


def refined(system: System, places: int) -> Fractions:
    """The solution to this many binary places. Raises `IllConditioned`."""
    return _expanded(system, lambda expansion: expansion.leading(places))


def _expanded(system: System, read: Callable[[_Expansion], Fractions | None]) -> Fractions:
    solver = FloatSolver(system)
    whole, residual = _whole_part(system, solver)
    for digit_bits in _DIGIT_BITS:
        if rest := read(_Expansion(system, solver, residual, digit_bits)):
            numerators = whole.astype(object) * rest.denominator + rest.numerators
            return Fractions(compact(numerators), rest.denominator)
    raise IllConditioned


def _whole_part(system: System, solver: FloatSolver) -> tuple[Integers, Integers]:
    """Integers within about 1 of the solution, and their residual."""
    whole, residual, size = np.zeros_like(system.right), system.right, np.inf
    while (largest := abs(step := solver.solve(residual)).max()) > 1:
        if largest > size / 256:
            raise IllConditioned
        size, rounded = largest, integers([round(part) for part in step.tolist()])
        if bits(rounded) + bits(system.entry) + len(system).bit_length() > 60:
            rounded = rounded.astype(object)
        whole, residual = compact(whole + rounded), compact(residual - system.product(rounded))
    return whole, residual


class _Expansion:
    """The digits of a solution whose entries are small."""

    def __init__(self, system: System, solver: FloatSolver, right: Integers, digit_bits: int):
        self._system, self._solver, self._digit_bits = system, solver, digit_bits
        # Products may wrap around in int64, but the residuals that they add up to are small.
        small = bits(system.entry) + _ERROR_BITS + len(system).bit_length() < 62
        self._kind = np.int64 if small else object
        self._right, self._residual = right, right.astype(self._kind)
        self._rest: Floats = solver.solve(self._residual)
        self._digits: list[NDArray[np.int64]] = []
        # Random combinations of the unknowns have nearly the denominator that these all share.
        draws = np.frombuffer(Random(0).randbytes(_MIXES * len(system)), np.int8)
        self._mix = draws.astype(np.int64).reshape(_MIXES, -1)
        self._mixed = np.zeros(_MIXES, object)

    def fractions(self) -> Fractions | None:
        """`None` if the digits are too long for the float solver."""
        norms = np.bincount(self._system.row) * self._system.row_scale.astype(object)
        # The denominator divides the determinant, which the product of the row norms bounds.
        enough = 2 * sum(map(int.bit_length, norms)) + 8 * _SPARE_BITS
        while self._precision < enough:
            for _ in range(max(2, len(self._digits) // 8)):
                if not self._advance():
                    return None
            if (found := self._recognized()) and self._solves(found):
                return found
        return None

    def leading(self, places: int) -> Fractions | None:
        while self._precision < places + _ERROR_BITS:
            if not self._advance():
                return None
        return Fractions(
            np.array(self._expansions(), object) >> self._precision - places, 1 << places
        )

    def _solves(self, found: Fractions) -> bool:
        wanted = times(self._right, found.denominator)
        return bool((self._system.product(found.numerators) == wanted).all())

    @property
    def _precision(self) -> int:
        return len(self._digits) * self._digit_bits

    def _advance(self) -> bool:
        require_short(self._precision * len(self._system))
        digit = np.rint(self._rest * 2.0**self._digit_bits).astype(np.int64)
        taken = self._system.product(digit.astype(self._kind, copy=False))
        self._residual = (self._residual << self._digit_bits) - taken
        self._digits.append(digit)
        self._mixed = (self._mixed << self._digit_bits) + self._mix @ digit
        self._rest = self._solver.solve(self._residual)
        return bool(abs(self._rest).max() < 2 ** (_ERROR_BITS - 1))

    def _recognized(self) -> Fractions | None:
        precision = self._precision
        error = 128 * len(self._system) << _ERROR_BITS
        if not (denominator := _denominator(self._mixed.tolist(), precision, error)):
            return None
        found, common = [], fmpz(denominator)
        for expansion in self._expansions():
            if (numerator := _nearest(expansion, precision, common)) is None:
                scaled = int(expansion * common)
                if not (factor := _denominator([scaled], precision, int(common) << _ERROR_BITS)):
                    return None
                common *= factor
                numerator = (expansion * common + (1 << precision - 1)) >> precision
            found.append((numerator, common))
        numerators = [int(n if used is common else n * (common // used)) for n, used in found]
        return Fractions(np.array(numerators, object), int(common))

    def _expansions(self) -> list[int]:
        """For each unknown, the integer that its digits spell."""
        width, size = self._digit_bits // 8, len(self._system)
        spelt = np.empty((size, len(self._digits), width), np.uint8)
        carry = np.zeros(size, np.int64)
        for place, digit in enumerate(reversed(self._digits)):
            carried = (digit + carry).astype("<i8", copy=False)
            spelt[:, place] = carried.view(np.uint8).reshape(size, 8)[:, :width]
            carry = carried >> self._digit_bits
        return [
            (top << self._precision) + int.from_bytes(low, "little")
            for top, low in zip(carry.tolist(), spelt, strict=True)
        ]


def _denominator(expansions: list[int], precision: int, error: int) -> int | None:
    """The one that all `expansion / 2^precision` evidently share, give or take `error` units.

    Reducing this lattice does what a continued fraction does for one number. With k numbers it
    needs only 1 + 1/k times as many bits as the denominator has.
    """
    count, unit = len(expansions), 1 << precision
    wraps = [[unit * (row == column) for column in range(count + 1)] for row in range(count)]
    shortest = fmpz_mat([*wraps, [*(x % unit for x in expansions), error]]).lll()
    denominator = abs(int(shortest[0, count])) // error
    needed = denominator.bit_length() * (count + 1) // count + error.bit_length() + _SPARE_BITS
    return denominator if needed < precision else None


def _nearest(expansion: int, precision: int, denominator: fmpz) -> fmpz | None:
    """The integer that `denominator * expansion / 2^precision` evidently is."""
    kept = min(precision, denominator.bit_length() + _SPARE_BITS + _ERROR_BITS + 2)
    scaled = denominator * (expansion >> precision - kept) >> kept - _SPARE_BITS
    nearest = (scaled + 1) >> _SPARE_BITS
    return nearest if scaled - (nearest << _SPARE_BITS) <= 0 else None
