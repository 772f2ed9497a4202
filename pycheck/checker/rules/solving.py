"""Guesses where a term vanishes. Whoever uses a guess checks what it needs of it."""

from collections.abc import Iterator

from flint import fmpq

from pycheck.checker.rules.scope import Scope
from pycheck.numbers import arithmetic
from pycheck.numbers.calculus import depends
from pycheck.numbers.polynomials import atoms, coefficients, factored, signed_parts, together
from pycheck.numbers.terms import Abs, Add, Exp, Log, Power, Real, Term, Var

_MAX_NESTING = 4


def roots(value: Real, variable: Var, scope: Scope) -> list[Real]:
    """Values of the variable, in terms of the others."""

    def guesses() -> list[Real]:
        found = list(_roots(value, variable, scope, _MAX_NESTING))
        found = found or list(_roots(scope.simplify(value), variable, scope, _MAX_NESTING))
        found = [together(root, scope.budget) for root in found]
        return [root for root in dict.fromkeys(found) if not depends(root, variable)]

    return scope.remember(("roots", value, variable), guesses)


def _roots(value: Real, variable: Var, scope: Scope, nesting: int) -> Iterator[Real]:
    if not nesting or not depends(value, variable):
        return
    for factor, exponent in factored(value, scope.budget)[1]:
        if exponent > 0:
            try:
                for equation in _inverted(factor, variable, scope):
                    if isinstance(equation, tuple):
                        yield equation[0]
                    else:
                        yield from _roots(equation, variable, scope, nesting - 1)
            except arithmetic.NoValue:
                continue


def _inverted(factor: Real, variable: Var, scope: Scope) -> Iterator[Real | tuple[Real]]:
    """Simpler terms with the same zeros, or a zero itself, alone in a tuple."""
    moving = [atom for atom in atoms(factor) if variable in atom.free]
    if len(moving) > 1:
        if all(isinstance(atom, Log) for atom in moving):
            lead = coefficients(factor, moving[0], scope.budget)[-1]
            yield scope.simplify(arithmetic.exp(factor / lead) - 1)
        elif isinstance(factor, Add) and len(factor.terms) + bool(factor.constant) == 2:
            positive, negative = signed_parts(factor)
            yield scope.simplify(arithmetic.log(positive) - arithmetic.log(negative))
        return
    for atom in moving:
        for level in _solutions(coefficients(factor, atom, scope.budget)):
            yield from [(level,)] if atom is variable else _undone(atom, level, variable)


def _solutions(polynomial: list[Real]) -> Iterator[Real]:
    degree = len(polynomial) - 1
    if all(coefficient == 0 for coefficient in polynomial[1:-1]):
        root = arithmetic.power(-polynomial[0] / polynomial[-1], fmpq(1, degree))
        yield from (root, -root) if degree % 2 == 0 else (root,)
    elif degree == 2:
        c, b, a = polynomial
        root = arithmetic.sqrt(b * b - a * c * 4)
        yield from ((root * sign - b) / (a * 2) for sign in (1, -1))


def _undone(atom: Term, level: Real, variable: Var) -> Iterator[Real]:
    match atom:
        case Exp(argument):
            yield argument - arithmetic.log(level)
        case Log(argument):
            yield argument - arithmetic.exp(level)
        case Abs(argument):
            yield from (argument - level, argument + level)
        case Power(base, exponent) if depends(exponent, variable):
            yield exponent * arithmetic.log(base) - arithmetic.log(level)
        case Power(base, exponent):
            yield base - arithmetic.power(level, 1 / exponent)
