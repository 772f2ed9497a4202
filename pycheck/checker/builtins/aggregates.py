"""Sums, products, extremes, integrals and counts."""

from collections.abc import Callable
from dataclasses import replace

from flint import fmpq

from pycheck.checker.context import Intractable
from pycheck.checker.site import Site, refuse_interval
from pycheck.checker.values import Family, Items, Numbers, Value
from pycheck.errors import InputError
from pycheck.numbers import arithmetic
from pycheck.numbers.binding import COMBINE, accumulate
from pycheck.numbers.enclosure import MAX_SUMMANDS
from pycheck.numbers.logic import all_of, any_of, compare, conjuncts
from pycheck.numbers.ranges import Ranges
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import (
    Abs,
    Add,
    Exp,
    Floor,
    Fold,
    Formula,
    Greatest,
    If,
    Integral,
    Log,
    Max,
    Mul,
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
_LONG = 1000
_ENCLOSED_TIGHTLY = (Var, Add, Mul, Power, Exp, Log, Abs, Max)


def total(site: Site, terms: Value) -> Real:
    return _folded(site, Sum, terms)


def product(site: Site, factors: Value) -> Real:
    return _folded(site, Product, factors)


def maximum(site: Site, *values: Value) -> Real:
    return _greatest(site, values, ONE)


def minimum(site: Site, *values: Value) -> Real:
    return -_greatest(site, values, -ONE)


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


def length(site: Site, items: Value) -> fmpq:
    return fmpq(len(site.expect(items, Items).values))


def factorial(site: Site, n: Value) -> Real:
    return _product_up_to(site, _natural(site, n, "the argument"), lambda k: k)


def binomial(site: Site, n: Value, k: Value) -> Real:
    """The coefficient of x^k in (1 + x)^n: 0 for k above a natural n."""
    top = site.real(n)
    return _product_up_to(site, _natural(site, k, "k"), lambda j: (top + 1 - j) / j)


def _natural(site: Site, value: Value, role: str) -> Real:
    number = site.whole(value, role)
    site.require(compare(number, ">=", ZERO), f"{role} is negative")
    return number


def _product_up_to(site: Site, last: Real, factor: Callable[[Real], Real]) -> Real:
    if isinstance(last, fmpq) and last <= MAX_UNROLLED_TERMS:
        site.context.budget.spend(int(last))
        return arithmetic.multiply(*(factor(fmpq(k + 1)) for k in range(int(last))))
    index = Var("k", integer=True)
    return accumulate(Product, index, factor(index), ONE, last)


def _may_jump(node: Node, x: Var) -> bool:
    match node:
        case If(condition, _, _):
            return x in condition.free
        case Power(base, exponent) if not (isinstance(base, fmpq) and base > 0):
            return isinstance(exponent, Node) and x in exponent.free
    return isinstance(node, Floor | Fold) and x in node.free


def _member_at(site: Site, member: Value, variable: Var, within: Formula) -> Real:
    with site.context.assuming(within):
        return site.real(member(variable))
    # The member has no value, so the range is obliged to be empty, and any stand-in will do.
    return ZERO


def _folded(site: Site, kind: type[Sum | Product], family: Value) -> Real:
    """One term for a range of symbolic or great length. Otherwise the members are listed."""
    if isinstance(family, Family) and isinstance(domain := family.domain, Numbers):
        if domain.low is None or domain.high is None:
            raise site.error("a sum or product runs over a range `a..b`, a set or a list")
        if (size := domain.size()) is None or size > MAX_UNROLLED_TERMS:
            return accumulate(kind, *_general_member(site, family), domain.low, domain.high)
        if size > _LONG and (general := _irrational_member(site, family)):
            site.context.budget.spend(size)
            return accumulate(kind, *general, domain.low, domain.high)
    return COMBINE[kind](*_listed(site, family))


def _general_member(site: Site, family: Family) -> tuple[Var, Real]:
    index = Var(family.member.function.parameters[0], integer=True)
    member = site.function(family.member, "", "t")
    return index, _member_at(site, member, index, family.domain.contains(index))


def _irrational_member(site: Site, family: Family) -> tuple[Var, Real] | None:
    """A member such as 1/sqrt(t), which plainly has a value. Listing would give nothing exact."""
    context = site.context
    try:
        recording = context.record(lambda: _general_member(site, family))
    except Intractable, InputError:
        return None
    index, body = recording.value
    moving = [node for node in walk(body) if index in node.free]
    if (
        variables(body) != [index]
        or not all(isinstance(node, _ENCLOSED_TIGHTLY) for node in moving)
        or not any(map(_is_irrational, moving))
    ):
        return None
    for asked in recording.obligations:
        ranges = Ranges.given(conjuncts(all_of(asked.guards)), context.budget)
        if ranges.decide(asked.condition) is not True:
            return None
    return context.replay(replace(recording, obligations=[]))


def _is_irrational(node: Node) -> bool:
    if isinstance(node, Power):
        return not arithmetic.is_integer(node.exponent)
    return isinstance(node, Exp | Log)


def _listed(site: Site, collection: Value) -> list[Real]:
    if isinstance(collection, Items):
        return [site.real(value) for value in collection.values]
    family = site.expect(collection, Family)
    member = site.function(family.member, "", "t")
    return [site.real(member(value)) for value in site.members(family.domain)]


def _greatest(site: Site, values: tuple[Value, ...], sign: fmpq) -> Real:
    """Of the numbers, each times the sign."""
    if not values:
        raise site.error("`min` and `max` take numbers, a list, or `E for t in a..b`")
    family, empty = values[0], "the least or greatest of no numbers"
    if len(values) > 1 or isinstance(family, Real):
        return arithmetic.maximum(*(site.real(value) * sign for value in values))
    if isinstance(family, Family) and isinstance(domain := family.domain, Numbers):
        low, high, size = domain.low, domain.high, domain.size()
        if low is not None and high is not None and (size is None or size > MAX_SUMMANDS):
            site.require(compare(low, "<=", high), empty)
            index, body = _general_member(site, family)
            return accumulate(Greatest, index, body * sign, low, high)
    if isinstance(family, Family):
        refuse_interval(family.domain, site.place)
    if not (numbers := _listed(site, family)):
        raise site.undefined(empty)
    return arithmetic.maximum(*(number * sign for number in numbers))


BUILTINS = {
    "sum": total,
    "prod": product,
    "max": maximum,
    "min": minimum,
    "integral": integral,
    "len": length,
    "factorial": factorial,
    "binomial": binomial,
}
