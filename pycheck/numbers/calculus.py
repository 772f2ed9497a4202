"""Derivatives and Taylor coefficients."""

from math import prod
from typing import Any

from flint import arb, arb_series, ctx, fmpq

from pycheck.numbers import arithmetic
from pycheck.numbers.binding import apply
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import (
    Abs,
    Add,
    Exp,
    Integral,
    Log,
    Mul,
    Node,
    Power,
    Real,
    Term,
    Var,
    walk,
)


def depends(value: Real, variable: Var) -> bool:
    return isinstance(value, Term) and variable in value.free


def derivative(value: Real, variable: Var) -> Real:
    """The derivative, which has a value wherever `domains.smooth` holds."""
    slopes: dict[Node, Real] = {variable: ONE}

    def slope(part: Real) -> Real:
        return slopes.get(part, ZERO) if isinstance(part, Term) else ZERO

    for node in walk(value, enter=lambda node: variable in node.free):
        if variable not in node.free or node is variable:
            continue
        match node:
            case Add(_, terms):
                slopes[node] = arithmetic.linear((slope(part), c) for part, c in terms)
            case Mul(factors):
                parts = (node / base * slope(base) * n for base, n in factors)
                slopes[node] = arithmetic.add(*parts)
            case Exp(argument):
                slopes[node] = node * slope(argument)
            case Log(argument):
                slopes[node] = slope(argument) / argument
            case Power(base, exponent) if slope(exponent) == 0:
                slopes[node] = arithmetic.power(base, exponent - 1) * exponent * slope(base)
            case Power(base, exponent):
                rate = slope(exponent) * arithmetic.log(base) + exponent * slope(base) / base
                slopes[node] = node * rate
            case Abs(argument):
                slopes[node] = node / argument * slope(argument)
            case Integral(function, low, high) if variable not in function.free:
                ends = [(end, way) for end, way in ((high, 1), (low, -1)) if slope(end) != 0]
                parts = (apply(function, end) * slope(end) * way for end, way in ends)
                slopes[node] = arithmetic.add(*parts)
            case _:
                raise ValueError(f"no derivative of {type(node).__name__}")
    return slope(value)


class Taylor:
    """Encloses the Taylor coefficients of a term in its only variable."""

    def __init__(self, value: Term, variable: Var) -> None:
        self._variable = variable
        self.nodes = list(walk(value, enter=lambda node: bool(node.free)))

    def at(self, centres: arb, count: int) -> list[arb] | None:
        """The first coefficients at every centre in the ball, at Arb's current precision.

        `None` unless the term is shown to be smooth on the whole ball.
        """
        # Arb's series stop at a global cap, and report zeros beyond it.
        cap, ctx.cap = ctx.cap, count
        try:
            return self._coefficients(centres, count)
        finally:
            ctx.cap = cap

    def _coefficients(self, centres: arb, count: int) -> list[arb] | None:
        series: dict[Node, Any] = {}

        def of(part: Real) -> Any:
            return arb_series([part], prec=count) if isinstance(part, fmpq) else series[part]

        for node in self.nodes:
            if isinstance(node, Term) and not node.free:
                result = arb_series([enclose(node, ctx.prec)], prec=count)
            elif node is self._variable:
                result = arb_series([centres, 1], prec=count)
            elif (result := _composed(node, of)) is None:
                return None
            series[node] = result
        coefficients = [series[self.nodes[-1]][order] for order in range(count)]
        return coefficients if all(ball.is_finite() for ball in coefficients) else None


def _composed(node: Node, of: Any) -> Any:
    match node:
        case Add(constant, terms):
            return sum((of(part) * arb(c) for part, c in terms), of(constant))
        case Mul(factors) if all(n > 0 or abs(of(base)[0]) > 0 for base, n in factors):
            return prod(
                _power(of(base) if n > 0 else of(base).inv(), abs(n)) for base, n in factors
            )
        case Exp(argument):
            return of(argument).exp()
        case Log(argument) if of(argument)[0] > 0:
            return of(argument).log()
        case Power(base, exponent) if of(base)[0] > 0:
            return (of(base).log() * of(exponent)).exp()
        case Abs(argument) if abs(of(argument)[0]) > 0:
            return of(argument) if of(argument)[0] > 0 else -of(argument)
    return None


def _power(series: Any, exponent: int) -> Any:
    """By squaring, since Arb's own power is indeterminate on a ball that contains 0."""
    if exponent == 1:
        return series
    half = _power(series, exponent // 2)
    return half * half * series if exponent % 2 else half * half
