"""The kinds of number that the reference simulator runs on.

Decimal, mpmath and Arb round to their own current precision, which the caller sets.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import arb, ctx, fmpq

from pycheck.numbers import arithmetic
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.rationals import ONE
from pycheck.numbers.terms import Real

_GUARD_BITS = 128


@dataclass(frozen=True)
class NumberSystem:
    """What the simulator needs besides `+`, `*` and `/`."""

    number: Callable[[Real], Any]
    exps: Callable[[Sequence[Any]], list[Any]]
    """The exponentials of some numbers, up to a common positive factor."""
    total: Callable[[Iterable[Any]], Any] = sum
    largest: Callable[[Iterable[Any]], Any] = max

    @property
    def one(self) -> Any:
        return self.number(ONE)


def terms(exp: Callable[[Real], Real] = arithmetic.exp) -> NumberSystem:
    """Exact numbers, which stay rationals as long as each exponential is one."""
    return NumberSystem(
        lambda value: value,
        _relative_to_first(exp),
        lambda parts: arithmetic.add(*parts),
        lambda parts: arithmetic.maximum(*parts),
    )


def sympy_expressions() -> NumberSystem:
    """For rational models. The step size may be a sympy symbol."""
    import sympy

    return NumberSystem(
        lambda value: sympy.Rational(*_ratio(value)),
        _relative_to_first(lambda exponent: sympy.exp(sympy.factor(exponent))),
        lambda parts: sympy.Add(*parts),
        lambda parts: sympy.Max(*parts),
    )


def arb_balls() -> NumberSystem:
    return NumberSystem(
        lambda value: enclose(value, ctx.prec),
        lambda exponents: [exponent.exp() for exponent in exponents],
        largest=lambda parts: reduce(arb.max, parts),
    )


def mpmath_floats() -> NumberSystem:
    import mpmath

    return NumberSystem(
        lambda value: mpmath.fdiv(*_ratio(_near(value, mpmath.mp.prec))),
        lambda exponents: [mpmath.exp(exponent) for exponent in exponents],
    )


def decimals() -> NumberSystem:
    from decimal import Decimal, getcontext

    def number(value: Real) -> Decimal:
        numerator, denominator = _ratio(_near(value, 4 * getcontext().prec))
        return Decimal(numerator) / denominator

    return NumberSystem(number, lambda exponents: [exponent.exp() for exponent in exponents])


def _relative_to_first(exp: Callable[[Any], Any]) -> Callable[[Sequence[Any]], list[Any]]:
    """What all actions have in common then cancels at once, and expressions stay small."""
    return lambda exponents: [exp(exponent - exponents[0]) for exponent in exponents]


def _near(value: Real, bits: int) -> fmpq:
    return value if isinstance(value, fmpq) else enclose(value, bits + _GUARD_BITS).mid().fmpq()


def _ratio(value: Real) -> tuple[int, int]:
    if not isinstance(value, fmpq):
        raise ValueError("this number system takes rational entries only")
    return int(value.p), int(value.q)
