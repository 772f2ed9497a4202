"""Powers and indexing, with the conditions under which they have a value."""

from flint import fmpq

from pycheck.checker.site import Site
from pycheck.checker.values import Items, Value, is_whole
from pycheck.numbers import arithmetic
from pycheck.numbers.logic import all_of, any_of, compare
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import Real


def power(site: Site, base: Real, exponent: Real) -> Real:
    if not isinstance(exponent, fmpq) or exponent < 0:
        nonzero = any_of([compare(base, "!=", ZERO), compare(exponent, ">=", ZERO)])
        site.require(nonzero, "a negative power of 0")
    if (whole := is_whole(exponent)) is not True:
        real = any_of([compare(base, ">=", ZERO), whole])
        site.require(real, "a negative base with an exponent that is not an integer")
    return arithmetic.power(base, exponent)


def index(site: Site, sequence: Value, position: Value) -> Value:
    items = site.expect(sequence, Items).values
    where = site.whole(position, "the index")
    if isinstance(where, fmpq) or not items or not all(isinstance(item, Real) for item in items):
        return items[site.integer(where, "the index", 0, len(items) - 1)]
    inside = all_of([compare(ZERO, "<=", where), compare(where, "<", fmpq(len(items)))])
    site.require(inside, f"the index is outside 0..{len(items) - 1}")
    chosen = items[-1]
    for at in reversed(range(len(items) - 1)):
        chosen = arithmetic.conditional(compare(where, "==", fmpq(at)), items[at], chosen)
    return chosen
