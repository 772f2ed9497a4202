"""Solves an equation for one variable, where undoing its operations is enough."""

from flint import fmpq

from pycheck.numbers import arithmetic
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Abs, Add, Exp, Floor, Log, Max, Mul, Node, Power, Real, Var


def zeros(term: Real, unknown: Var) -> list[Real]:
    """Values of the unknown, in terms of the other variables, at which the term may be 0."""
    return _solutions(term, ZERO, unknown) if _has(term, unknown) else []


def _has(term: Real, unknown: Var) -> bool:
    return isinstance(term, Node) and unknown in term.free


def _solutions(term: Real, target: Real, unknown: Var) -> list[Real]:
    if term is unknown:
        return [target]
    try:
        simpler = _undone(term, target, unknown)
    except arithmetic.NoValue, OutOfBudget:
        return []
    return [value for part, wanted in simpler for value in _solutions(part, wanted, unknown)]


def _undone(term: Real, target: Real, unknown: Var) -> list[tuple[Real, Real]]:
    """Smaller equations, each of which gives `term == target`."""
    match term:
        case Add(_, terms):
            varying = [(part, weight) for part, weight in terms if unknown in part.free]
            if len(varying) == 1:
                part, weight = varying[0]
                return [(part, (target - (term - part * weight)) / weight)]
            return _polynomial_roots(term - target, unknown)
        case Mul(factors):
            powers = [(base, degree) for base, degree in factors if unknown in base.free]
            if target == ZERO:
                return [(base, ZERO) for base, degree in powers if degree > 0]
            if len(powers) == 1:
                base, degree = powers[0]
                root = arithmetic.power(target / (term / base**degree), fmpq(1, degree))
                return [(base, side) for side in (root, -root)[: 2 - degree % 2]]
        case Power(base, exponent) if not _has(exponent, unknown):
            return [(base, arithmetic.power(target, arithmetic.divide(ONE, exponent)))]
        case Power(base, exponent) if not _has(base, unknown):
            return [(exponent, arithmetic.divide(arithmetic.log(target), arithmetic.log(base)))]
        case Exp(argument):
            return [(argument, arithmetic.log(target))]
        case Log(argument):
            return [(argument, arithmetic.exp(target))]
        case Abs(argument):
            return [(argument, target), (argument, -target)]
        case Floor(argument):
            return [(argument, target)]
        case Max(arguments):
            return [(argument, target) for argument in arguments if _has(argument, unknown)]
    return []


def _polynomial_roots(term: Real, unknown: Var) -> list[tuple[Real, Real]]:
    """For a sum of multiples of the unknown and its square."""
    if not isinstance(term, Add):
        return []
    coefficients: list[Real] = [term.constant, ZERO, ZERO]
    for part, weight in term.terms:
        factors = dict(part.factors) if isinstance(part, Mul) else {part: 1}
        degree = factors.pop(unknown, 0)
        if not 0 <= degree <= 2 or any(unknown in base.free for base in factors):
            return []
        coefficients[degree] += arithmetic.monomial(factors.items()) * weight
    c, b, a = coefficients
    if a == ZERO:
        return [(unknown, arithmetic.divide(-c, b))]
    root = arithmetic.sqrt(b * b - 4 * a * c)
    return [(unknown, (side - b) / (2 * a)) for side in (root, -root)]
