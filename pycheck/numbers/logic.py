"""Builds formulas, folding what is already true or false."""

import operator
from collections.abc import Iterable
from typing import cast

from flint import fmpq

from pycheck.numbers.terms import (
    And,
    Compare,
    Exists,
    Forall,
    Formula,
    Lambda,
    Or,
    Prop,
    Real,
    Relation,
)

HOLDS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {">": "<", ">=": "<="}
_NEGATED: dict[Relation, str] = {"==": "!=", "!=": "==", "<": ">=", "<=": ">"}


def compare(left: Real, relation: str, right: Real) -> Formula:
    if isinstance(left, fmpq) and isinstance(right, fmpq):
        return bool(HOLDS[relation](left, right))
    if isinstance(difference := left - right, fmpq):
        return bool(HOLDS[relation](difference, 0))
    if relation in _MIRRORED:
        return Compare.of(_MIRRORED[relation], right, left)
    return Compare.of(relation, left, right)


def all_of(parts: Iterable[Formula]) -> Formula:
    """The conjunction. It stops reading at the first part that is false."""
    return _connect(And, True, parts)


def any_of(parts: Iterable[Formula]) -> Formula:
    """The disjunction. It stops reading at the first part that is true."""
    return _connect(Or, False, parts)


def _connect(connective: type[And | Or], unit: bool, parts: Iterable[Formula]) -> Formula:
    kept: dict[Prop, None] = {}
    for part in parts:
        if isinstance(part, bool):
            if part != unit:
                return part
        elif isinstance(part, connective):
            kept |= dict.fromkeys(part.parts)
        else:
            kept[part] = None
    return connective.of(tuple(kept)) if len(kept) > 1 else next(iter(kept), unit)


def implies(hypothesis: Formula, conclusion: Formula) -> Formula:
    return any_of([negate(hypothesis), conclusion])


def negate(formula: Formula) -> Formula:
    match formula:
        case Compare(relation, left, right):
            return compare(left, _NEGATED[relation], right)
        case And(parts):
            return any_of(map(negate, parts))
        case Or(parts):
            return all_of(map(negate, parts))
        case Forall(function) | Exists(function):
            negated = Lambda.of(function.variable, negate(cast(Formula, function.body)))
            return Exists.of(negated) if isinstance(formula, Forall) else Forall.of(negated)
    return not formula


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, And):
        return formula.parts
    return () if formula is True else (formula,)
