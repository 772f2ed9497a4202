"""What z3 is told about the atoms that it takes for unknown numbers.

Each lemma is true wherever the atoms that it is about have values.
"""

from collections.abc import Iterator

from flint import fmpq

from pycheck.numbers.arithmetic import is_integer, power
from pycheck.numbers.logic import all_of, any_of, compare, implies, negate
from pycheck.numbers.ranges import Ranges
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Abs, Add, Exp, Floor, Formula, If, Log, Max, Power, Real, Term

MAX_ROOT_DEGREE = 12
_ROUNDED_TO = 10**12


def is_algebraic(atom: Term) -> bool:
    """Whether `about` says all that there is to say."""
    if isinstance(atom, Power):
        exponent = atom.exponent
        return isinstance(exponent, fmpq) and max(exponent.q, abs(exponent.p)) <= MAX_ROOT_DEGREE
    return isinstance(atom, Abs | Max | If | Floor)


def about(atom: Term, tangents: bool) -> Iterator[Formula]:
    match atom:
        case Abs(argument):
            yield from _greatest(atom, (argument, -argument))
        case Max(arguments):
            yield from _greatest(atom, arguments)
        case If(condition, then, otherwise):
            yield implies(condition, compare(atom, "==", then))
            yield implies(negate(condition), compare(atom, "==", otherwise))
        case Floor(argument):
            yield compare(atom, "<=", argument)
            yield below_next_integer(argument, atom)
        case Power(base, fmpq() as exponent) if is_algebraic(atom) and exponent.q != 1:
            yield compare(atom, ">=", ZERO)
            yield compare(atom ** int(exponent.q), "==", base ** int(exponent.p))
        case Power(base, exponent):
            yield from _about_power(atom, base, exponent, tangents)
        case Exp(argument):
            yield compare(atom, ">", ZERO)
            yield same_order((argument, ZERO), (atom, ONE))
            if tangents:
                yield from _above_tangents((argument, atom), (ZERO, ONE))
        case Log(argument):
            yield same_order((atom, ZERO), (argument, ONE))
            if tangents:
                yield from _above_tangents((atom, argument), (ZERO, ONE))


def within_range(atom: Term, ranges: Ranges) -> Iterator[Formula]:
    interval = ranges.of(atom)
    for side, end in ((1, interval.low), (-1, -interval.high)):
        if not end.infinite and abs(end.value) < _ROUNDED_TO:
            short = end.value.q <= _ROUNDED_TO
            bound = end.value if short else fmpq((end.value * _ROUNDED_TO).floor(), _ROUNDED_TO)
            yield compare(bound, "<" if end.nudge or not short else "<=", atom * side)


def between(first: Term, second: Term, tangents: bool) -> Iterator[Formula]:
    one, other = _on_exp_curve(first), _on_exp_curve(second)
    if one and other:
        yield same_order((one[0], other[0]), (one[1], other[1]))
        if tangents:
            yield from _above_tangents(one, other)
    match first, second:
        case Exp(a), Exp(b) if isinstance(ratio := a / b, fmpq) and ratio.height_bits() <= 3:
            yield compare(first ** int(ratio.q), "==", second ** int(ratio.p))
        case Power(a, p), Power(b, q) if a == b and not (
            is_algebraic(first) and is_algebraic(second)
        ):
            yield implies(compare(a, ">", ZERO), _same_sign((a - 1) * (p - q), first - second))
            if isinstance(gap := p - q, fmpq) and gap.q == 1 and gap.height_bits() <= 3:
                shifted = compare(first, "==", second * power(a, gap))
                yield implies(compare(a, "!=", ZERO), shifted)
        case Power(a, p), Power(b, q) if p == q and not is_algebraic(first):
            positive = all_of([compare(a, ">", ZERO), compare(b, ">", ZERO)])
            yield implies(positive, _same_sign((a - b) * p, first - second))
        case Floor(a), Floor(b):
            yield implies(compare(a, "<=", b), compare(first, "<=", second))
            yield implies(compare(b, "<=", a), compare(second, "<=", first))


def below_next_integer(value: Real, whole: Real) -> Formula:
    """`value < whole + 1` for an integer `whole`, sharpened if the value is a known fraction."""
    steps = ONE
    if isinstance(value, Add):
        for weight in (value.constant, *(weight for _, weight in value.terms)):
            steps *= (weight * steps).q
    if is_integer(value * steps):
        return compare(value, "<=", whole + 1 - 1 / steps)
    return compare(value, "<", whole + 1)


def same_order(first: tuple[Real, Real], second: tuple[Real, Real]) -> Formula:
    return _same_sign(first[0] - first[1], second[0] - second[1])


def _same_sign(a: Real, b: Real) -> Formula:
    relations = ("<", "==", ">")
    return any_of(all_of([compare(a, way, ZERO), compare(b, way, ZERO)]) for way in relations)


def _greatest(atom: Term, candidates: tuple[Real, ...]) -> Iterator[Formula]:
    yield from (compare(candidate, "<=", atom) for candidate in candidates)
    yield any_of(compare(candidate, "==", atom) for candidate in candidates)


def _on_exp_curve(atom: Term) -> tuple[Real, Real] | None:
    """The point (x, exp(x)) that the atom is a coordinate of."""
    if isinstance(atom, Exp):
        return atom.argument, atom
    return (atom, atom.argument) if isinstance(atom, Log) else None


def _above_tangents(one: tuple[Real, Real], other: tuple[Real, Real]) -> Iterator[Formula]:
    """Each of two points on the graph of exp lies above the tangent at the other."""
    for (x, y), (at, height) in ((one, other), (other, one)):
        yield any_of([compare(x, "==", at), compare(y, ">", height * (1 + x - at))])


def _about_power(atom: Term, base: Real, exponent: Real, tangents: bool) -> Iterator[Formula]:
    positive, vanishing = compare(base, ">", ZERO), compare(base, "==", ZERO)
    trivial = compare(exponent, "==", ZERO)
    yield implies(trivial, compare(atom, "==", ONE))
    yield implies(all_of([vanishing, negate(trivial)]), compare(atom, "==", ZERO))
    yield any_of([vanishing, compare(atom, "!=", ZERO)])
    yield implies(positive, compare(atom, ">", ZERO))
    yield implies(positive, _same_sign((base - 1) * exponent, atom - 1))
    yield implies(positive, _same_sign((base - 1) * (exponent - 1), atom - base))
    if tangents:
        # Bernoulli's inequality, which is reversed for exponents between 0 and 1.
        excess = (atom - 1 - exponent * (base - 1)) * exponent * (exponent - 1)
        yield implies(positive, compare(excess, ">=", ZERO))
