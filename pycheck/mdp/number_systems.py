"""The kinds of number that the reference simulator runs on.

Decimal, mpmath and Arb round to their own current precision, which the caller sets.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any
lazy from decimal import Decimal, getcontext

from flint import arb, ctx, fmpq
lazy import mpmath
lazy import sympy

from pycheck.numbers import arithmetic
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.rationals import ONE
from pycheck.numbers.terms import Add, Exp, Mul, Power, Real

_GUARD_BITS = 128


@dataclass(frozen=True)
class NumberSystem:
    """What the simulator needs besides `+`, `*` and `/`."""

    number: Callable[[Real], Any]
    exp: Callable[[Any], Any]
    total: Callable[[Iterable[Any]], Any] = sum
    largest: Callable[[Iterable[Any]], Any] = max
    tidy: Callable[[list[Any]], list[Any]] = list
    """Positive weights in the same proportions. Exact systems need it to keep expressions small."""

    @property
    def one(self) -> Any:
        return self.number(ONE)


def terms() -> NumberSystem:
    """Exact numbers, which stay rationals as long as each exponential is one."""
    return NumberSystem(
        lambda value: value,
        arithmetic.exp,
        lambda parts: arithmetic.add(*parts),
        lambda parts: arithmetic.maximum(*parts),
        lambda weights: [_merged(weight / weights[0]) for weight in weights],
    )


def sympy_expressions() -> NumberSystem:
    """For rational models. The step size may be a sympy symbol."""
    return NumberSystem(
        lambda value: sympy.Rational(*_ratio(value)),
        sympy.exp,
        lambda parts: sympy.Add(*parts),
        lambda parts: sympy.Max(*parts),
        lambda weights: [sympy.powsimp(weight / weights[0]) for weight in weights],
    )


def arb_balls() -> NumberSystem:
    return NumberSystem(
        lambda value: enclose(value, ctx.prec),
        arb.exp,
        largest=lambda parts: reduce(arb.max, parts),
    )


def mpmath_floats() -> NumberSystem:
    return NumberSystem(
        lambda value: mpmath.fdiv(*_ratio(_near(value, mpmath.mp.prec))),
        mpmath.exp,
    )


def decimals() -> NumberSystem:
    def number(value: Real) -> Decimal:
        numerator, denominator = _ratio(_near(value, 4 * getcontext().prec))
        return Decimal(numerator) / denominator

    return NumberSystem(number, Decimal.exp)


def _merged(product: Real) -> Real:
    """The same product, with one exponential for all of its own."""
    scale, rest = arithmetic.split_scale(product)
    factors = rest.factors if isinstance(rest, Mul) else () if rest is None else ((rest, 1),)
    exponents, others = [], []
    for base, times in factors:
        match base:
            case Exp(argument):
                exponents.append((_distributed(argument), fmpq(times)))
            case Power(fmpq() as root, exponent) if root > 0:
                exponents.append((_distributed(exponent * arithmetic.log(root)), fmpq(times)))
            case _:
                others.append((base, times))
    return arithmetic.monomial(
        [(scale, 1), (arithmetic.exp(arithmetic.linear(exponents)), 1), *others]
    )


def _distributed(exponent: Real) -> Real:
    """`η·(x + y)` as `η·x + η·y`, so that what two exponents share cancels."""
    _, rest = arithmetic.split_scale(exponent)
    for base, times in rest.factors if isinstance(rest, Mul) else ():
        if isinstance(base, Add) and times == 1:
            other = exponent / base
            return arithmetic.linear(
                [(other, base.constant), *((other * x, c) for x, c in base.terms)]
            )
    return exponent


def _near(value: Real, bits: int) -> fmpq:
    return value if isinstance(value, fmpq) else enclose(value, bits + _GUARD_BITS).mid().fmpq()


def _ratio(value: Real) -> tuple[int, int]:
    if not isinstance(value, fmpq):
        raise ValueError("this number system takes rational entries only")
    return int(value.p), int(value.q)
