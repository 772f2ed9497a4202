"""Builds terms, folding what is rational and collecting like terms and factors."""

import operator
from collections.abc import Iterable

from flint import fmpq

from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.rationals import HALF, ONE, ZERO, combine, exact_root
from pycheck.numbers.terms import (
    Abs,
    Add,
    Exp,
    Floor,
    Formula,
    If,
    Log,
    Max,
    Mul,
    Power,
    Real,
    Term,
    Var,
)

MAX_BITS = 1 << 26
"""The longest rational that a product may yield. Longer powers stay terms."""
_MAX_EXPANDED_EXPONENT = 1 << 24


class NoValue(ArithmeticError):
    """An operation was applied to a constant outside its domain."""


def linear(terms: Iterable[tuple[Real, fmpq]]) -> Real:
    """`sum(coefficient * term)`."""
    constants = []
    collected: dict[Term, fmpq] = {}
    for term, coefficient in terms:
        if isinstance(term, fmpq):
            constants.append(term * coefficient)
        elif isinstance(term, Add):
            constants.append(term.constant * coefficient)
            for part, weight in term.terms:
                collected[part] = collected.get(part, ZERO) + weight * coefficient
        else:
            collected[term] = collected.get(term, ZERO) + coefficient
    constant = combine(operator.add, constants, ZERO)
    kept = _in_order(collected)
    if not kept:
        return constant
    if len(kept) == 1 and kept[0][1] == 1 and not constant:
        return kept[0][0]
    return Add.of(constant, tuple(kept))


def _in_order[Weight: (int, fmpq)](collected: dict[Term, Weight]) -> list[tuple[Term, Weight]]:
    """The terms whose weight is not 0."""
    kept = [pair for pair in collected.items() if pair[1]]
    return kept if len(kept) < 2 else sorted(kept, key=lambda pair: pair[0].rank)


def add(*terms: Real) -> Real:
    return linear([(term, ONE) for term in terms])


def subtract(left: Real, right: Real) -> Real:
    return linear([(left, ONE), (right, -ONE)])


def monomial(factors: Iterable[tuple[Real, int]]) -> Real:
    """`prod(base ^ exponent)`."""
    constants, bits = [], 0
    collected: dict[Term, int] = {}
    for base, exponent in factors:
        scale, rest = (base, None) if type(base) is fmpq else split_scale(base)
        if exponent < 0 and not scale:
            raise NoValue("division by zero")
        bits += (scale.height_bits() - 1) * abs(exponent)
        if bits > MAX_BITS:
            raise OutOfBudget(f"a product would have more than {MAX_BITS:,} bits")
        constants.append(scale if exponent == 1 else scale**exponent)
        if rest is not None:
            for part, times in rest.factors if isinstance(rest, Mul) else [(rest, 1)]:
                collected[part] = collected.get(part, 0) + times * exponent
    constant = combine(operator.mul, constants, ONE)
    if not collected:
        return constant
    kept = _in_order(collected)
    if not kept or not constant:
        return constant
    product = kept[0][0] if len(kept) == 1 and kept[0][1] == 1 else Mul.of(tuple(kept))
    return product if constant == 1 else linear([(product, constant)])


def split_scale(value: Real) -> tuple[fmpq, Term | None]:
    """A rational factor, and what it multiplies."""
    if isinstance(value, fmpq):
        return value, None
    if isinstance(value, Add) and len(value.terms) == 1 and not value.constant:
        return value.terms[0][1], value.terms[0][0]
    return ONE, value


def factors_of(value: Real) -> list[tuple[Real, int]]:
    """The bases and exponents of which `monomial` makes the value."""
    scale, core = split_scale(value)
    if core is None:
        return [(scale, 1)]
    return [(scale, 1), *(core.factors if isinstance(core, Mul) else [(core, 1)])]


def multiply(*factors: Real) -> Real:
    return monomial([(factor, 1) for factor in factors])


def divide(numerator: Real, denominator: Real) -> Real:
    return monomial([(numerator, 1), (denominator, -1)])


def power(base: Real, exponent: Real) -> Real:
    if isinstance(base, fmpq) and base == 1:
        return ONE
    if not isinstance(exponent, fmpq):
        return Power.of(base, exponent)
    if isinstance(base, fmpq):
        if base < 0 and exponent.q != 1:
            raise NoValue("a negative base needs an integer exponent")
        if not base and exponent:
            return monomial([(base, 1 if exponent > 0 else -1)])
        if base == -1:
            return base ** int(exponent.p % 2)
        if exponent.q != 1 and (root := exact_root(base, int(exponent.q))) is not None:
            return power(root, fmpq(exponent.p))
    size = abs(exponent.p) * split_scale(base)[0].height_bits()
    if exponent.q == 1 and (size <= _MAX_EXPANDED_EXPONENT or abs(exponent) == 1):
        return monomial([(base, int(exponent.p))])
    return Power.of(base, exponent)


def sqrt(argument: Real) -> Real:
    return power(argument, HALF)


def exp(argument: Real) -> Real:
    scale, rest = split_scale(argument)
    if isinstance(rest, Log):
        return power(rest.argument, scale)
    return Exp.of(argument) if scale else ONE


def log(argument: Real) -> Real:
    if isinstance(argument, Exp):
        return argument.argument
    if isinstance(argument, fmpq):
        if argument <= 0:
            raise NoValue("the logarithm of a number that is not positive")
        if argument == 1:
            return ZERO
    return Log.of(argument)


def absolute(argument: Real) -> Real:
    if isinstance(argument, fmpq):
        return abs(argument)
    return argument if isinstance(argument, Abs | Exp) else Abs.of(argument)


def floor(argument: Real) -> Real:
    if isinstance(argument, fmpq):
        return fmpq(argument.floor())
    return argument if is_integer(argument) else Floor.of(argument)


def ceil(argument: Real) -> Real:
    return -floor(-argument)


def maximum(*arguments: Real) -> Real:
    if not arguments:
        raise NoValue("the greatest of no numbers")
    constants = [argument for argument in arguments if isinstance(argument, fmpq)]
    terms = {argument for argument in arguments if isinstance(argument, Term)}
    kept: list[Real] = [max(constants)] if constants else []
    kept += sorted(terms, key=lambda term: term.rank)
    return kept[0] if len(kept) == 1 else Max.of(tuple(kept))


def minimum(*arguments: Real) -> Real:
    return -maximum(*(-argument for argument in arguments))


def conditional(condition: Formula, then: Real, otherwise: Real) -> Real:
    if isinstance(condition, bool):
        return then if condition else otherwise
    return then if then == otherwise else If.of(condition, then, otherwise)


def is_integer(value: Real) -> bool:
    """Whether the shape alone shows that the value is an integer."""
    match value:
        case fmpq():
            return value.q == 1
        case Var():
            return value.integer
        case Floor():
            return True
        case Add(constant, terms):
            return constant.q == 1 and all(c.q == 1 and is_integer(term) for term, c in terms)
        case Mul(factors):
            return all(exponent > 0 and is_integer(base) for base, exponent in factors)
        case Abs(argument):
            return is_integer(argument)
        case Max(arguments):
            return all(map(is_integer, arguments))
        case If(_, then, otherwise):
            return is_integer(then) and is_integer(otherwise)
    return False
