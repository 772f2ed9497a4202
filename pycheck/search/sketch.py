"""What can be read off a statement while its numbers are still unknowns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pycheck.checker.context import Context, Intractable, Undefined
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.problem import Chooser, Point, Problem
from pycheck.checker.values import Arbitrary, Domain, Value
from pycheck.language import syntax
from pycheck.language.names import outer_quantifiers
from pycheck.mdp.model import Model
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue, is_integer
from pycheck.numbers.binding import substitute
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.terms import Compare, Fold, Formula, Real, Var, variables, walk
from pycheck.search.solving import zeros
from pycheck.search.tracing import TracedRun, Tracer

UNREADABLE = (Undefined, Intractable, OutOfBudget)
"""What evaluation raises where it cannot go on, though the input is sound."""

_STEPS = 200_000


@dataclass
class Sketch:
    """Unlike the checker, a sketch skips each part that it cannot evaluate, and reads on."""

    point: dict[str, Value] = field(default_factory=dict)
    """A chosen value or an unknown for each variable; `Arbitrary` if its domain was skipped."""
    domains: dict[str, Domain] = field(default_factory=dict)
    hypotheses: list[Formula] = field(default_factory=list)
    goal: Formula = True
    definedness: Formula = True
    """That every term which was read has a value."""
    is_complete: bool = True
    runs: list[TracedRun] = field(default_factory=list)
    branch: int | None = None
    """Which solution to take of an equation that has several. `None` leaves it unsolved."""

    @cached_property
    def numbers(self) -> list[Var]:
        """The variables that stand for themselves."""
        return [
            value
            for name, value in self.point.items()
            if isinstance(value, Var) and value.name == name
        ]

    @cached_property
    def unknowns(self) -> list[Var]:
        """The numbers to choose: those that no equation among the hypotheses settles."""
        return [number for number in self.numbers if number not in self.solved]

    @cached_property
    def solved(self) -> dict[Var, Real]:
        """The other numbers, in terms of the unknowns."""
        solved: dict[Var, Real] = {}
        for given in filter(self.is_numeric, self.hypotheses):
            if isinstance(given, Compare) and given.relation == "==":
                try:
                    step = self._solved_for_one(substitute(given.slack, solved))
                    solved = {key: substitute(term, step) for key, term in solved.items()} | step
                except NoValue:
                    continue
        return solved

    def _solved_for_one(self, term: Real) -> dict[Var, Real]:
        """A real variable is preferred, and then one that is bound late."""
        for unknown in sorted(variables(term), key=lambda each: (each.integer, -each.rank[1])):
            values = [v for v in zeros(term, unknown) if not unknown.integer or is_integer(v)]
            if len(values) == 1 or (values and self.branch is not None):
                return {unknown: values[(self.branch or 0) % len(values)]}
        return {}

    @cached_property
    def is_costly(self) -> bool:
        """Whether the work at a point may grow with its numbers."""
        read = walk(self.goal, *self.hypotheses)
        return (
            not self.is_complete
            or bool(self.runs)
            or not all(isinstance(value, Real) for value in self.point.values())
            or any(isinstance(node, Fold) for node in read)
        )

    def sets_work(self, number: Var) -> bool:
        """Whether the work at a point may grow with this number."""
        ranges = (node for node in walk(self.goal, *self.hypotheses) if isinstance(node, Fold))
        return (
            not self.is_complete
            or not number.integer
            or any(number in variables(node.low, node.high) for node in ranges)
        ) and self.is_costly

    def is_numeric(self, node: Real | Formula) -> bool:
        """Whether it depends on no table's entry and no simulation."""
        return set(variables(node)) <= set(self.numbers)

    def at(self, values: Mapping[Var, Real]) -> dict[str, Real]:
        """All the numbers, given the unknowns. Raises `NoValue` if an equation has no solution."""
        every = {**values, **{key: substitute(term, values) for key, term in self.solved.items()}}
        return {number.name: value for number, value in every.items()}

    def edges(self, unknown: Var) -> list[Real]:
        """Values of the unknown at which one of the statement's comparisons may change."""
        read = walk(*self.hypotheses, self.definedness, self.goal)
        comparisons = [node for node in read if isinstance(node, Compare) and unknown in node.free]
        slacks = [comparison.slack for comparison in comparisons if self.is_numeric(comparison)]
        return list(dict.fromkeys(value for slack in slacks for value in zeros(slack, unknown)))


def sketch(problem: Problem, choose: Chooser) -> Sketch:
    unknowns: set[Var] = set()
    context = Context(problem.budget("a sketch", _STEPS))
    tracer = Tracer(unknowns)
    evaluator = Evaluator(context, tracer)
    result = Sketch(runs=tracer.runs)

    def read[T](meaning: Callable[..., T], *arguments: object) -> T | None:
        try:
            return meaning(*arguments)
        except UNREADABLE:
            result.is_complete = False
            return None

    def formula(node: syntax.Expression) -> Formula | None:
        return read(evaluator.formula, node, problem.names(result.point))

    for quantifier in outer_quantifiers(problem.statement.assertion.formula)[0]:
        for binder in quantifier.binders:
            if (domain := read(problem.domain, evaluator, binder, result.point)) is None:
                result.point[binder.name] = Arbitrary(binder.name)
                continue
            if domain.size() == 0:
                return Sketch(hypotheses=[False])
            value = result.point[binder.name] = choose(binder.name, domain)
            result.domains[binder.name] = domain
            layers = value.layers if isinstance(value, Model) else ()
            unknowns.update(variables(value, *(v for layer in layers for v in layer.values)))
            if isinstance(value, Var):
                result.hypotheses += logic.conjuncts(domain.contains(value))
        for part in _conjuncts(quantifier.hypothesis):
            if (given := formula(part)) is not None:
                if (given := context.resolve(given)) is False:
                    return Sketch(hypotheses=[False])
                result.hypotheses += logic.conjuncts(given)
    if (goal := formula(problem.body)) is not None:
        result.goal = goal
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


def bind(problem: Problem, choose: Chooser) -> Point:
    """Values for the variables, up to the first whose domain is empty or has no meaning."""
    evaluator = Evaluator(Context(problem.budget("a sketch", _STEPS)))
    point: dict[str, Value] = {}
    for binder in problem.binders:
        try:
            domain = problem.domain(evaluator, binder, point)
        except UNREADABLE:
            break
        if domain.size() == 0:
            break
        point[binder.name] = choose(binder.name, domain)
    return point
