"""Each claim that is shipped is made false in several ways. None may be proved."""

from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import pytest

from pycheck.checker.decide import LISTED_AT_FIRST
from pycheck.checker.judge import Judge, Outcome
from pycheck.checker.problem import Problem
from pycheck.language import syntax
from pycheck.search.strategy import SeededSearch
from pycheck.verification import load_certificates

FOLDER = Path(__file__).parents[2] / "certificates"
FILES = sorted(FOLDER.rglob("*.cert"))
REVERSED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def in_conclusion(node, change):
    """The formula with `change` applied to the last comparison that it asserts."""
    if isinstance(node, syntax.Quantifier) and node.universal:
        return replace(node, body=in_conclusion(node.body, change))
    if isinstance(node, syntax.Logic) and node.operators[0] == "and":
        return replace(
            node, operands=(*node.operands[:-1], in_conclusion(node.operands[-1], change))
        )
    return change(node)


def reversed_direction(node):
    if isinstance(node, syntax.Comparison):
        return replace(node, operators=(*node.operators[:-1], REVERSED[node.operators[-1]]))
    return syntax.Prefix(node.place, "not", node)


def scaled(factor):
    def change(node):
        if not isinstance(node, syntax.Comparison):
            return node
        factors = node.operands[-1], syntax.Number(node.place, factor)
        side = syntax.Multiplication(node.place, factors, ("*",))
        return replace(node, operands=(*node.operands[:-1], side))

    return change


def with_a_hypothesis_dropped(formula):
    given = getattr(formula, "hypothesis", None)
    if isinstance(given, syntax.Logic) and given.operators[0] == "and":
        for dropped in reversed(given.operands):
            kept = tuple(part for part in given.operands if part is not dropped)
            rest = replace(given, operands=kept, operators=given.operators[1:])
            yield replace(formula, hypothesis=rest if len(kept) > 1 else kept[0])
    elif given is not None:
        yield replace(formula, hypothesis=None)


def stating(statement, formula):
    return replace(statement, assertion=replace(statement.assertion, formula=formula))


def fails_at_a_point(statement):
    problem = Problem(statement, effort=0.02)
    points = chain(SeededSearch().simple_points(problem), SeededSearch().hard_points(problem))
    cases = (problem.at(point) for point in islice(points, 30))
    outcomes = (Judge(problem, case, lambda _: True, True).settle().outcome for case in cases)
    return any(outcome in (Outcome.FALSE, Outcome.UNDEFINED) for outcome in outcomes)


def false_mutants(statement):
    """A reversed conclusion is false, as the claim is true. The others are shown to be."""
    formula = statement.assertion.formula
    yield stating(statement, in_conclusion(formula, reversed_direction))
    if next(Problem(statement).cases(LISTED_AT_FIRST)).is_symbolic:
        constants = [
            in_conclusion(formula, scaled(factor)) for factor in ("1.01", "0.99", "2", "0.5")
        ]
        for kind in (constants, with_a_hypothesis_dropped(formula)):
            mutants = (stating(statement, mutant) for mutant in kind)
            yield from islice(filter(fails_at_a_point, mutants), 1)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FOLDER)))
def test_no_false_mutant_is_proved(blindly_proved, path):
    (certificate,) = load_certificates(path)
    claims = [each for each in certificate.statements if each.assertion.kind == "claim"]
    mutants = [mutant for claim in claims for mutant in false_mutants(claim)]
    assert len(mutants) >= len(claims)
    assert not [mutant.assertion.name for mutant in mutants if blindly_proved(mutant, steps=4000)]
