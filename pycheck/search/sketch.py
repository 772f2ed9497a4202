"""What can be read off a statement while its numbers are still unknowns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from pycheck.checker.context import Context, Intractable, Undefined
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.problem import Chooser, Problem
from pycheck.checker.values import Arbitrary, Environment, Value
from pycheck.language import syntax
from pycheck.language.names import outer_quantifiers
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue, is_integer
from pycheck.numbers.binding import substitute
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.terms import Compare, Formula, Real, Var, variables, walk
from pycheck.search.solving import zeros

_STEPS = 200_000
_T = TypeVar("_T")


@dataclass
class Sketch:
    """Unlike the checker, a sketch skips each part that it cannot evaluate, and reads on."""

    point: dict[str, Value] = field(default_factory=dict)
    """A chosen value or an unknown for each variable; `Arbitrary` if its domain was skipped."""
    hypotheses: list[Formula] = field(default_factory=list)
    goal: Formula | None = None
    definedness: Formula = True
    """That every term which was read has a value."""

    @cached_property
    def unknowns(self) -> list[Var]:
        """The variables to choose: those that no equation among the hypotheses settles."""
        return [
            unknown for unknown in variables(*self.point.values()) if unknown not in self.solved
        ]

    @cached_property
    def solved(self) -> dict[Var, Real]:
        """The other variables, in terms of the unknowns."""
        solved: dict[Var, Real] = {}
        for given in self.hypotheses:
            if isinstance(given, Compare) and given.relation == "==":
                try:
                    if step := _solved_for_one(substitute(given.slack, solved)):
                        solved = {
                            key: substitute(term, step) for key, term in solved.items()
                        } | step
                except NoValue:
                    continue
        return solved

    def at(self, values: Mapping[Var, Real]) -> dict[str, Value]:
        """The point at values of the unknowns. Raises `NoValue` if an equation has no solution."""
        every = {**values, **{key: substitute(term, values) for key, term in self.solved.items()}}
        return {
            name: every[value] if isinstance(value, Var) else value
            for name, value in self.point.items()
        }

    def edges(self, unknown: Var, *formulas: Formula | None) -> list[Real]:
        """Values of the unknown at which a comparison in the formulas may change its truth."""
        comparisons = [node for node in walk(*formulas) if isinstance(node, Compare)]
        found = [value for comparison in comparisons for value in zeros(comparison.slack, unknown)]
        return list(dict.fromkeys(found))


def _solved_for_one(term: Real) -> dict[Var, Real] | None:
    """A real variable is preferred, and then one that is bound late."""
    for unknown in sorted(variables(term), key=lambda each: (each.integer, -each.rank[1])):
        values = zeros(term, unknown)
        if len(values) == 1 and (not unknown.integer or is_integer(values[0])):
            return {unknown: values[0]}
    return None


def sketch(problem: Problem, choose: Chooser) -> Sketch:
    context = Context(problem.budget("a sketch", _STEPS))
    evaluator, result = Evaluator(context), Sketch()

    def read(
        meaning: Callable[[syntax.Expression, Environment], _T], node: syntax.Expression
    ) -> _T | None:
        try:
            return meaning(node, problem.names(result.point))
        except (Undefined, Intractable, OutOfBudget):
            return None

    for quantifier in outer_quantifiers(problem.statement.assertion.formula)[0]:
        for binder in quantifier.binders:
            domain = read(evaluator.domain, binder.domain)
            if domain is None or domain.size() == 0:
                result.point[binder.name] = Arbitrary(binder.name)
                continue
            value = result.point[binder.name] = choose(binder.name, domain)
            if isinstance(value, Var):
                result.hypotheses += logic.conjuncts(domain.contains(value))
        for part in _conjuncts(quantifier.hypothesis):
            if (given := read(evaluator.formula, part)) is not None:
                result.hypotheses += logic.conjuncts(context.resolve(given))
            if given is False:
                return result
    if all(isinstance(value, Real) for value in result.point.values()):
        result.goal = read(evaluator.formula, problem.body)
    result.definedness = logic.all_of(
        logic.implies(logic.all_of(asked.guards), asked.condition) for asked in context.obligations
    )
    return result


def _conjuncts(formula: syntax.Expression | None) -> Iterator[syntax.Expression]:
    if isinstance(formula, syntax.Logic) and formula.operators[0] == "and":
        for operand in formula.operands:
            yield from _conjuncts(operand)
    elif formula is not None:
        yield formula
