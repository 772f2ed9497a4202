"""Sums that stay small when products of exponentials are normalized over and over."""

from collections.abc import Iterable

from flint import fmpq

from pycheck.numbers import arithmetic
from pycheck.numbers.terms import Exp, Mul, Power, Real, Term


def compact_sum(parts: Iterable[Real]) -> Real:
    """The sum, with the denominator that all parts share outside, and exponentials merged.

    Dividing a part by the sum then cancels that denominator, instead of nesting it deeper.
    """
    summands = [part for part in parts if part != 0]
    shared = {pair for pair in _factors(summands[0]) if pair[1] < 0} if summands else set()
    for part in summands[1:]:
        shared.intersection_update(_factors(part))
    outside = arithmetic.monomial(shared)
    return outside * arithmetic.add(*(_merged(part / outside) for part in summands))


def _factors(value: Real) -> tuple[tuple[Term, int], ...]:
    _, rest = arithmetic.split_scale(value)
    return () if rest is None else rest.factors if isinstance(rest, Mul) else ((rest, 1),)


def _merged(product: Real) -> Real:
    """`exp(a)*exp(b)` as `exp(a + b)`, and likewise for powers of one positive rational."""
    kept: list[tuple[Real, int]] = [(arithmetic.split_scale(product)[0], 1)]
    exponents: dict[fmpq | None, list[tuple[Real, fmpq]]] = {}
    for factor, times in _factors(product):
        match factor:
            case Exp(exponent):
                exponents.setdefault(None, []).append((exponent, fmpq(times)))
            case Power(fmpq() as base, exponent) if base > 0:
                exponents.setdefault(base, []).append((exponent, fmpq(times)))
            case _:
                kept.append((factor, times))
    for common, terms in exponents.items():
        total = arithmetic.linear(terms)
        kept.append(
            (arithmetic.exp(total) if common is None else arithmetic.power(common, total), 1)
        )
    return arithmetic.monomial(kept)
