"""Sums, products, extremes and integrals."""

from collections.abc import Iterable

from flint import fmpq

from pycheck.checker.context import Intractable
from pycheck.checker.site import Site
from pycheck.checker.values import Family, Items, Listed, Numbers, Value
from pycheck.numbers import arithmetic
from pycheck.numbers.binding import accumulate
from pycheck.numbers.logic import all_of, any_of, compare
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import (
    Floor,
    Formula,
    If,
    Integral,
    Node,
    Power,
    Product,
    Real,
    Sum,
    Var,
    variables,
    walk,
)

MAX_UNROLLED_TERMS = 200_000


def total(site: Site, terms: Value) -> Real:
    if (symbolic := _unexpanded(site, Sum, terms)) is not None:
        return symbolic
    return arithmetic.add(*_listed(site, terms))


def product(site: Site, factors: Value) -> Real:
    if (symbolic := _unexpanded(site, Product, factors)) is not None:
        return symbolic
    return arithmetic.multiply(*_listed(site, factors))


def maximum(site: Site, *values: Value) -> Real:
    return arithmetic.maximum(*_candidates(site, values))


def minimum(site: Site, *values: Value) -> Real:
    return arithmetic.minimum(*_candidates(site, values))


def integral(site: Site, function: Value, a: Value, b: Value) -> Real:
    integrand = site.function(function, "the integrand", "x")
    low, high, x = site.real(a), site.real(b), Var("x")
    between = any_of(
        all_of([compare(start, "<=", x), compare(x, "<=", end)])
        for start, end in ((low, high), (high, low))
        if site.context.resolve(compare(start, "<=", end)) is not False
    )
    first_obligation = len(site.context.obligations)
    body = _member_at(site, integrand, x, between)
    # A variable made after x belongs to an inner sum or integral, whose range may depend on x.
    conditions = (asked.condition for asked in site.context.obligations[first_obligation:])
    partial = any(not variable.is_older_than(x) for variable in variables(*conditions))
    if partial and any(_may_jump(node, x) for node in walk(body)):
        # Such as `if x == 0 then 0 else 1/x`, which has a value everywhere, but no integral.
        raise Intractable(
            f"the integrand at {site.place} may jump and be unbounded; split the range"
        )
    return accumulate(Integral, x, body, low, high)


def _may_jump(node: Node, x: Var) -> bool:
    match node:
        case If(condition, _, _):
            return x in condition.free
        case Power(base, exponent) if not (isinstance(base, fmpq) and base > 0):
            return isinstance(exponent, Node) and x in exponent.free
    return isinstance(node, Floor | Sum | Product) and x in node.free


def _member_at(site: Site, member: Value, variable: Var, within: Formula) -> Real:
    with site.context.assuming(within):
        return site.real(member(variable))
    # The member has no value, so the range is obliged to be empty, and any stand-in will do.
    return ZERO


def _unexpanded(site: Site, kind: type[Sum | Product], family: Value) -> Real | None:
    """The term for a range of symbolic or great length; `None` where the members can be listed."""
    if not isinstance(family, Family) or not isinstance(domain := family.domain, Numbers):
        return None
    if domain.low is None or domain.high is None:
        raise site.error("a sum or product runs over a range `a..b`, a set or a list")
    if (size := domain.size()) is not None and size <= MAX_UNROLLED_TERMS:
        return None
    index = Var(family.member.function.parameters[0], integer=True)
    body = _member_at(site, site.function(family.member, "", "t"), index, domain.contains(index))
    return accumulate(kind, index, body, domain.low, domain.high)


def _listed(site: Site, collection: Value) -> list[Real]:
    if isinstance(collection, Items):
        return [site.real(value) for value in collection.values]
    family = site.expect(collection, Family)
    if (size := family.domain.size()) is None:
        raise Intractable(f"the domain at {site.place} cannot be listed")
    if size > site.context.budget.limit:
        site.context.budget.spend(size)
    members: Iterable[Value] = family.domain.members()
    if isinstance(family.domain, Listed) and family.domain.distinct:
        members = _distinct(site, family.domain.values)
    member = site.function(family.member, "", "t")
    return [site.real(member(value)) for value in members]


def _distinct(site: Site, values: tuple[Value, ...]) -> list[Real]:
    numbers = list(dict.fromkeys(site.real(value) for value in values))
    for number in numbers:
        for other in () if isinstance(number, fmpq) else numbers:
            if (
                other is not number
                and site.context.resolve(compare(number, "!=", other)) is not True
            ):
                raise Intractable(f"members of the set at {site.place} may be equal; use a list")
    return numbers


def _candidates(site: Site, values: tuple[Value, ...]) -> list[Real]:
    if not values:
        raise site.error("`min` and `max` take numbers, a list, or `E for t in a..b`")
    if len(values) > 1 or isinstance(values[0], Real):
        return [site.real(value) for value in values]
    if not (numbers := _listed(site, values[0])):
        raise site.undefined("the least or greatest of no numbers")
    return numbers


BUILTINS = {"sum": total, "prod": product, "max": maximum, "min": minimum, "integral": integral}
