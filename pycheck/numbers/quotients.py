"""Quotients of polynomials over the rationals, in lowest terms and of bounded size."""

from dataclasses import dataclass
from math import comb

from flint import fmpq, fmpq_mpoly

from pycheck.numbers.budget import OutOfBudget

MAX_MONOMIAL_PAIRS = 2_000_000
MAX_DEGREE = 5000


@dataclass(frozen=True)
class Quotient:
    """The denominator is monic and shares no factor with the numerator, so `==` is identity."""

    numerator: fmpq_mpoly
    denominator: fmpq_mpoly

    @classmethod
    def of(cls, numerator: fmpq_mpoly, denominator: fmpq_mpoly | None = None) -> Quotient:
        if denominator is None or denominator.is_one():
            return cls(numerator, numerator.context().constant(1))
        if denominator.is_zero():
            raise ZeroDivisionError
        common = numerator.gcd(denominator)
        numerator, denominator = numerator / common, denominator / common
        lead = denominator.leading_coefficient()
        return cls(numerator / lead, denominator / lead)

    def constant(self) -> fmpq | None:
        if self.numerator.is_constant() and self.denominator.is_one():
            return fmpq(0) if self.numerator.is_zero() else self.numerator.leading_coefficient()
        return None

    @property
    def size(self) -> int:
        """The number of monomials, with long coefficients counted as several."""
        return _weight(self.numerator) + _weight(self.denominator)

    def scaled(self, factor: fmpq | int) -> Quotient:
        if not factor:
            return Quotient.of(self.numerator * 0)
        return Quotient(self.numerator * factor, self.denominator)

    def __add__(self, other: Quotient) -> Quotient:
        if self.denominator.is_one() and other.denominator.is_one():
            return Quotient(self.numerator + other.numerator, self.denominator)
        common = self.denominator.gcd(other.denominator)
        mine, theirs = self.denominator / common, other.denominator / common
        numerator = times(self.numerator, theirs) + times(other.numerator, mine)
        if numerator.is_zero():
            return Quotient.of(numerator)
        # Only the common part of the denominators can cancel.
        reduced = Quotient.of(numerator, common)
        denominator = times(times(mine, theirs), reduced.denominator)
        lead = denominator.leading_coefficient()
        return Quotient(reduced.numerator / lead, denominator / lead)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + other.scaled(-1)

    def __mul__(self, other: Quotient) -> Quotient:
        if self.denominator.is_one() and other.denominator.is_one():
            return Quotient(times(self.numerator, other.numerator), self.denominator)
        # Cancelling across first keeps the greatest common divisors small.
        left = Quotient.of(self.numerator, other.denominator)
        right = Quotient.of(other.numerator, self.denominator)
        numerator = times(left.numerator, right.numerator)
        if numerator.is_zero():
            return Quotient.of(numerator)
        return Quotient(numerator, times(left.denominator, right.denominator))

    def __pow__(self, exponent: int) -> Quotient:
        top, bottom = _power(self.numerator, abs(exponent)), _power(self.denominator, abs(exponent))
        return Quotient.of(bottom, top) if exponent < 0 else Quotient(top, bottom)


def _weight(polynomial: fmpq_mpoly) -> int:
    if polynomial.is_zero():
        return 0
    ends = (polynomial.coefficient(0), polynomial.coefficient(len(polynomial) - 1))
    return len(polynomial) * (1 + max(end.height_bits() for end in ends) // 512)


def times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    _limit(len(left) * len(right), left.total_degree() + right.total_degree())
    return left * right


def _power(base: fmpq_mpoly, exponent: int) -> fmpq_mpoly:
    degree = int(base.total_degree()) * exponent
    _limit(1, degree)
    if base.is_constant():
        bits = max((c.height_bits() - 1 for c in base.coeffs()), default=0)
        _limit(bits * exponent, 0)
    else:
        unknowns = sum(1 for own in base.degrees() if own)
        _limit(min(comb(len(base) + exponent - 1, exponent), comb(degree + unknowns, degree)), 0)
    return base**exponent


def _limit(size: int, degree: int) -> None:
    if size > MAX_MONOMIAL_PAIRS or degree > MAX_DEGREE:
        raise OutOfBudget("the normal form grows too large")


class Span:
    """The rational combinations of some independent quotients, its basis."""

    def __init__(self, one: fmpq_mpoly) -> None:
        self._denominator = one
        self._echelon: list[tuple[fmpq_mpoly, list[fmpq]]] = []
        """Numerators with distinct leading monomials, each with its weights in the basis."""

    @property
    def size(self) -> int:
        """As for a quotient."""
        return _weight(self._denominator) + sum(_weight(row) for row, _ in self._echelon)

    def express(self, quotient: Quotient) -> list[fmpq] | None:
        """The quotient's weights in the basis; or `None`, and it has joined the basis."""
        missing = quotient.denominator / quotient.denominator.gcd(self._denominator)
        if not missing.is_one():
            self._denominator = times(self._denominator, missing)
            self._echelon = [(times(row, missing), weights) for row, weights in self._echelon]
        rest = times(quotient.numerator, self._denominator / quotient.denominator)
        pivots = {row.monomial(0): (row, weights) for row, weights in self._echelon}
        total = [fmpq(0)] * len(pivots)
        while not rest.is_zero():
            if rest.monomial(0) not in pivots:
                self._echelon.append((rest, [*(-weight for weight in total), fmpq(1)]))
                return None
            row, weights = pivots[rest.monomial(0)]
            share = rest.leading_coefficient() / row.leading_coefficient()
            rest = rest - row * share
            for position, weight in enumerate(weights):
                total[position] += share * weight
        return total
