"""Decides comparisons of closed terms: by balls at rising precision, and by the normal form.

Whoever asks knows that the terms have values.
"""

from collections.abc import Callable, Iterator
from enum import Enum
from math import isqrt
from typing import Any

from flint import arb, fmpq

from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue
from pycheck.numbers.binding import COMBINE, members, substitute
from pycheck.numbers.budget import Budget, OutOfBudget
from pycheck.numbers.domains import always_reached
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.normal_form import simplify
from pycheck.numbers.terms import (
    And,
    Compare,
    Exp,
    Fold,
    Formula,
    Log,
    Or,
    Power,
    Quantity,
    Real,
    Term,
    walk,
)

AGREEING_DIGITS = 50
MAX_BITS = 1 << 16
MAX_SIMULATED_BITS = 1 << 13
NORMAL_FORM_STEPS = 200_000
_BITS_AFTER_SIMPLIFYING = 2048
_CHEAP_CALLS = 100

Note = Callable[[str, int], None]
"""Hears what a decision rested on: a method, and the precision in bits if it has one."""

BALLS = "enclosures"
IDENTITY = "an exact normal form"


class Effort(Enum):
    GLANCE = 0
    """The lowest precision only."""
    TEST = 1
    """Balls, until the two sides are apart or agree to 50 digits."""
    FULL = 2


def _ignore(method: str, bits: int) -> None:
    pass


def precisions(value: Real) -> Iterator[int]:
    yield from (FLOAT_BITS, 256, 1024)
    simulated = any(isinstance(node, Quantity) for node in walk(value))
    most = MAX_SIMULATED_BITS if simulated else MAX_BITS
    # The cost of a function grows about like the square of the precision.
    affordable = MAX_BITS * isqrt(_CHEAP_CALLS) // isqrt(1 + _calls(value))
    bits = _BITS_AFTER_SIMPLIFYING
    while bits <= max(_BITS_AFTER_SIMPLIFYING, min(most, affordable)):
        yield bits
        bits *= 2


def _calls(value: Real | Formula) -> int:
    """About how many times `exp`, `log` or a power is taken for one enclosure."""
    count = 0
    for node in walk(value, enter=lambda node: not isinstance(node, Fold)):
        if isinstance(node, Fold) and isinstance(length := node.high - node.low, fmpq):
            count += max(0, int(length.floor())) * _calls(node.function.body)
        count += isinstance(node, Exp | Log | Power)
    return count


def simplified(value: Real, steps: int = NORMAL_FORM_STEPS) -> Real:
    """The normal form of a closed term, or the term itself where that is too large."""
    budget = Budget("a normal form", steps)
    try:
        listed = _written_out(value, budget)
        return simplify(listed, lambda fact: resolve(fact, Effort.TEST) is True, budget)
    except OutOfBudget, NoValue:
        return value


def _written_out(value: Real, budget: Budget) -> Real:
    """With long sums listed where the budget allows, so that their members can cancel."""
    lists: dict[Term, Real] = {}
    for node in always_reached(value):
        if isinstance(node, Fold) and (found := members(node, budget.limit - budget.spent)):
            budget.spend(len(found))
            lists[node] = COMBINE[type(node)](*found)
    return substitute(value, lists) if lists else value


def sign(value: Real, effort: Effort = Effort.FULL, note: Note = _ignore) -> int | None:
    """-1, 0 or 1 for a closed term; `None` if this effort does not tell."""
    return _order(value, fmpq(0), effort, note)


def _order(left: Real, right: Real, effort: Effort, note: Note) -> int | None:
    difference = left - right
    for bits in precisions(difference):
        if bits == _BITS_AFTER_SIMPLIFYING and effort is Effort.FULL:
            # The sides are close. If they are equal no precision will tell, and if large parts
            # cancel, what remains is easier to enclose.
            difference = simplified(difference)
            if isinstance(difference, fmpq):
                note(IDENTITY, 0)
        if isinstance(difference, fmpq):
            return (difference > 0) - (difference < 0)
        if (found := _sign_of(enclose(difference, bits))) is not None:
            note(BALLS, bits)
            return found
        if effort is Effort.GLANCE or (effort is Effort.TEST and _close(left, right, bits)):
            break
    return None


def _sign_of(ball: arb) -> int | None:
    return 1 if ball > 0 else -1 if ball < 0 else 0 if ball.is_zero() else None


def _close(left: Real, right: Real, bits: int) -> bool:
    """Whether the sides agree to 50 digits. Sides that may be 0 get 250 places instead."""
    distance = enclose(left - right, bits).abs_upper()
    scale = enclose(left, bits).abs_lower().max(enclose(right, bits).abs_lower())
    if scale > 0:
        return bool(distance * 10**AGREEING_DIGITS < scale)
    return bool(distance * 10 ** (5 * AGREEING_DIGITS) < 1)


def resolve(formula: Formula, effort: Effort = Effort.FULL, note: Note = _ignore) -> Formula:
    """The formula with each closed comparison that this effort decides replaced by its truth."""

    def decided(comparison: Compare) -> Formula:
        order = None if comparison.free else _order(comparison.left, comparison.right, effort, note)
        return comparison if order is None else bool(logic.HOLDS[comparison.relation](order, 0))

    return _on_comparisons(formula, decided)


def agrees(formula: Formula) -> bool:
    """Whether a closed formula holds if sides that agree to 50 digits count as equal. No proof."""

    def lenient(comparison: Compare) -> Formula:
        sides = comparison.left, comparison.right
        if comparison.free or comparison.relation not in ("==", "<="):
            return comparison
        return any(_close(*sides, bits) for bits in precisions(comparison.slack)) or comparison

    return _on_comparisons(formula, lenient) is True


def _on_comparisons(formula: Formula, change: Callable[[Any], Formula]) -> Formula:
    match formula:
        case Compare():
            return change(formula)
        case And(parts):
            return logic.all_of(_on_comparisons(part, change) for part in parts)
        case Or(parts):
            return logic.any_of(_on_comparisons(part, change) for part in parts)
    return formula
