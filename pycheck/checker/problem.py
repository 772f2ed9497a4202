"""A statement as a problem: the variables of its outer `forall`, and what it says in each case."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pycheck.checker.context import Context, Intractable, Obligation, Undefined
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.site import refuse_capture, refuse_interval
from pycheck.checker.values import Arbitrary, Domain, Environment, Numbers, Value, is_a_value
from pycheck.language import syntax
from pycheck.language.certificate import Definition, Statement
from pycheck.language.names import free_names, outer_quantifiers
from pycheck.numbers.budget import Budget
from pycheck.numbers.logic import all_of
from pycheck.numbers.terms import Formula, Node, Var

Point = Mapping[str, Value]
"""Values for the outer variables, in the order in which they are bound."""

Chooser = Callable[[str, Domain], Value]
"""Picks a variable's value. It is asked in binding order: a domain may use earlier values."""

EVALUATION_STEPS = 20_000_000
POINT_STEPS = 2_000_000
"""For one of the many points that a search proposes."""


class Case(NamedTuple):
    """The statement with each outer variable fixed, or replaced by a symbol.

    It holds in this case if the obligations do, and the hypotheses imply the goal.
    """

    context: Context
    point: Point
    hypotheses: tuple[Formula, ...] = ()
    """The domains' conditions and the `where` clauses."""
    obligations: tuple[Obligation, ...] = ()
    goal: Formula = True
    obstacle: str | None = None
    """Why evaluation stopped early, if it did. Then the rest of the statement is not known."""
    is_symbolic: bool = False
    """Whether a value of the point stands for many."""

    @property
    def is_over(self) -> bool:
        return self.obstacle is not None or False in self.hypotheses


class Problem:
    def __init__(self, statement: Statement, effort: float = 1) -> None:
        """`effort` multiplies every budget of steps."""
        self.statement = statement
        self.effort = effort
        quantifiers, self.body = outer_quantifiers(statement.assertion.formula)
        self.binders = [binder for quantifier in quantifiers for binder in quantifier.binders]
        self._prefix: list[syntax.Binder | syntax.Expression] = [
            part
            for quantifier in quantifiers
            for part in (*quantifier.binders, quantifier.hypothesis)
            if part is not None
        ]
        self._domains = {
            binder.name: _as_function(binder, self.binders[:at], statement.uses)
            for at, binder in enumerate(self.binders)
            if not isinstance(binder.domain, syntax.Range | syntax.Name)
        }

    def budget(self, purpose: str, steps: int) -> Budget:
        return Budget(purpose, int(steps * self.effort))

    def names(self, point: Point) -> Environment:
        return {**self.statement.uses, **point}

    def domain(self, evaluator: Evaluator, binder: syntax.Binder, point: Point) -> Domain:
        """The same object each time for the same earlier values.

        A function, list, model or policy belongs to a set only by being one of its members, so a
        point that the search took from the set would lie outside one that was evaluated anew.
        """
        refuse_capture(binder)
        if binder.name in self._domains:
            definition, call = self._domains[binder.name]
            domain = evaluator.domain(call, {**point, definition.let.name: definition})
        else:
            domain = evaluator.domain(binder.domain, self.names(point))
        refuse_interval(domain, binder.domain.place)
        return domain

    def cases(self, most_listed: int) -> Iterator[Case]:
        """Cases that cover the statement. Ranges are listed up to `most_listed` cases."""

        def members(name: str, domain: Domain, listed: int) -> tuple[Iterable[Value], int]:
            size = domain.size()
            if size is not None and (
                size * listed <= most_listed or not isinstance(domain, Numbers)
            ):
                return domain.members(), size
            return [_symbol(name, domain)], 1

        return self._extend(self._start(EVALUATION_STEPS), 0, members, 1, trusted=True)

    def case(self, choose: Chooser, steps: int = EVALUATION_STEPS) -> Case:
        """The case at chosen values, or terms. That they lie in their domains is a hypothesis."""
        cases = self._extend(
            self._start(steps),
            0,
            lambda name, domain, _: ([choose(name, domain)], 1),
            1,
            trusted=False,
        )
        return next(cases)

    def at(self, point: Point, steps: int = EVALUATION_STEPS) -> Case:
        """The case at a point. A variable that it leaves out stays a symbol."""
        return self.case(lambda name, domain: point.get(name, _symbol(name, domain)), steps)

    def _start(self, steps: int) -> Case:
        return Case(Context(self.budget("evaluation", steps)), {})

    def _extend(
        self,
        case: Case,
        position: int,
        members: Callable[[str, Domain, int], tuple[Iterable[Value], int]],
        listed: int,
        trusted: bool,
    ) -> Iterator[Case]:
        if case.is_over:
            yield case
            return
        if position == len(self._prefix):
            case, goal = self._formula(case, self.body)
            yield case if goal is None else case._replace(goal=goal)
            return
        part = self._prefix[position]
        if not isinstance(part, syntax.Binder):
            case, given = self._formula(case, part)
            case = case if given is None else _assuming(case, given)
            yield from self._extend(case, position + 1, members, listed, trusted)
            return
        case, domain = _evaluated(case, lambda evaluator: self.domain(evaluator, part, case.point))
        if domain is None or domain.size() == 0:
            yield case if domain is None else _assuming(case, False)
            return
        values, size = members(part.name, domain, listed)
        for value in values:
            case.context.budget.spend()
            inner = _fixing(case, part.name, value)
            if not isinstance(value, Arbitrary) and (not trusted or isinstance(value, Var)):
                inner = _assuming(inner, all_of([is_a_value(value), domain.contains(value)]))
            yield from self._extend(inner, position + 1, members, listed * size, trusted)

    def _formula(self, case: Case, node: syntax.Expression) -> tuple[Case, Formula | None]:
        return _evaluated(case, lambda evaluator: evaluator.formula(node, self.names(case.point)))


def _as_function(
    binder: syntax.Binder, earlier: Iterable[syntax.Binder], uses: Mapping[str, Definition]
) -> tuple[Definition, syntax.Call]:
    """A domain as a `let` of the earlier variables in it, whose calls the evaluator remembers."""
    place, used = binder.domain.place, {use.name for use in free_names(binder.domain)}
    parameters = tuple(each.name for each in earlier if each.name in used)
    let = syntax.Let(place, "<domain>", syntax.Function(place, parameters, binder.domain), "")
    function, *arguments = (syntax.Name(place, name) for name in (let.name, *parameters))
    return Definition(let, uses), syntax.Call(place, function, tuple(arguments), ())


def _evaluated[T](case: Case, meaning: Callable[[Evaluator], T]) -> tuple[Case, T | None]:
    context = case.context
    context.guards, context.obligations = list(case.hypotheses), []
    value = None
    try:
        value = meaning(Evaluator(context))
    except Undefined as error:
        context.obligations.append(Obligation(case.hypotheses, False, error.reason, error.place))
        # The obligation fails unless the hypotheses do, so nothing is left to say.
        case = _assuming(case, False)
    except Intractable as error:
        case = case._replace(obstacle=str(error))
    if context.obligations:
        case = case._replace(obligations=(*case.obligations, *dict.fromkeys(context.obligations)))
    return case, value


def _fixing(case: Case, name: str, value: Value) -> Case:
    is_symbol = type(value) is Arbitrary or (isinstance(value, Node) and bool(value.free))
    return case._replace(
        point={**case.point, name: value}, is_symbolic=case.is_symbolic or is_symbol
    )


def _assuming(case: Case, given: Formula) -> Case:
    given = case.context.resolve(given)
    return case if given is True else case._replace(hypotheses=(*case.hypotheses, given))


def _symbol(name: str, domain: Domain) -> Var | Arbitrary:
    return Var(name, domain.integer) if isinstance(domain, Numbers) else Arbitrary(name)
