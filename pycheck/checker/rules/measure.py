"""How hard an inequality looks. A step that makes it look easier costs no depth."""

from collections.abc import Callable
from typing import NamedTuple

from pycheck.checker.rules.lemmas import is_algebraic
from pycheck.checker.rules.proof import Proof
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
    if isinstance(function, Exp) and any(isinstance(n, Mul) for n in walk(function.argument)):
        return 6
    return 1 if is_algebraic(function) else 3


class Move(NamedTuple):
    """A way to go on from an inequality."""

    difficulty: tuple[int, int]
    """That of the hardest inequality that it leads to."""
    attempt: Callable[[int], Proof | None]
    """Takes the levels of depth that the move costs."""

    def price(self, before: tuple[int, int]) -> int:
        return 0 if self.difficulty < before else 1 if self.difficulty[0] == before[0] else 3
