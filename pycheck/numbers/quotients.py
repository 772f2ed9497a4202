"""Quotients of polynomials over the rationals, in lowest terms and of bounded size."""

from collections.abc import Iterable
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
    def of(cls, numerator: fmpq_mpoly, denominator: fmpq_mpoly | None = None) -> "Quotient":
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

    def scaled(self, factor: fmpq | int) -> "Quotient":
        if not factor:
            return Quotient.of(self.numerator * 0)
        return Quotient(self.numerator * factor, self.denominator)

    def __add__(self, other: "Quotient") -> "Quotient":
        common = self.denominator.gcd(other.denominator)
        mine, theirs = self.denominator / common, other.denominator / common
        numerator = times(self.numerator, theirs) + times(other.numerator, mine)
        return Quotient.of(numerator, times(self.denominator, theirs))

    def __sub__(self, other: "Quotient") -> "Quotient":
        return self + other.scaled(-1)

    def __mul__(self, other: "Quotient") -> "Quotient":
        numerator = times(self.numerator, other.numerator)
        return Quotient.of(numerator, times(self.denominator, other.denominator))

    def __pow__(self, exponent: int) -> "Quotient":
        top, bottom = _power(self.numerator, abs(exponent)), _power(self.denominator, abs(exponent))
        return Quotient.of(bottom, top) if exponent < 0 else Quotient(top, bottom)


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


def common_numerators(quotients: Iterable[Quotient]) -> list[fmpq_mpoly]:
    """The numerators, once all the quotients stand over one denominator."""
    listed = list(quotients)
    shared = listed[0].denominator
    for quotient in listed[1:]:
        shared = times(shared, quotient.denominator / shared.gcd(quotient.denominator))
    return [times(quotient.numerator, shared / quotient.denominator) for quotient in listed]
