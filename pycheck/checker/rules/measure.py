"""How hard an inequality looks. A step that makes it look easier costs no depth."""

from pycheck.checker.rules.scope import Scope
from pycheck.numbers.logic import compare
from pycheck.numbers.polynomials import atoms, factored
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import Add, Exp, Mul, Real, Term, Var, walk


def size(value: Real) -> int:
    return sum(1 for _ in walk(value))


def difficulty(value: Real, scope: Scope) -> tuple[int, int]:
    """The weight of the functions that the sign depends on, and the variables outside them."""

    def measure() -> tuple[int, int]:
        factors = [
            factor
            for factor, _ in factored(scope.simplify(value), scope.budget)[1]
            if not any(scope.evident(compare(ZERO, "<=", factor * sign)) for sign in (1, -1))
        ]
        functions = [
            node
            for node in walk(*factors)
            if isinstance(node, Term) and node.free and not isinstance(node, Var | Add | Mul)
        ]
        return sum(map(_weight, functions)), sum(isinstance(a, Var) for a in atoms(*factors))

    return scope.remember(("difficulty", value), measure)


def _weight(function: Term) -> int:
    """Differentiating gets rid of `exp(x)` more easily than of `exp(x^2)` or `exp(x*y)`."""
    if isinstance(function, Exp):
        return 2 if any(isinstance(node, Mul) for node in walk(function.argument)) else 1
    return 1


def price(before: tuple[int, int], after: tuple[int, int]) -> int:
    """The levels of depth that a step costs."""
    return 0 if after < before else 1 if after[0] == before[0] else 3
