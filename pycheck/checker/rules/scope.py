"""What a rule works with: the facts in force, and a way to have other goals proved.

A proof shows that its goal holds at each point where the facts hold *and the goal has a value*.
So a rule may rely on its own goal having a value, and must see to it that its subgoals have one.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, cast

from pycheck.checker.rules.facts import Facts
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.samples import FAR, NEAR, Samples
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue
from pycheck.numbers.binding import substitute
from pycheck.numbers.budget import Budget, OutOfBudget
from pycheck.numbers.normal_form import simplify
from pycheck.numbers.polynomials import is_rational
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Formula, Lambda, Real, Var, variables


class Search(Protocol):
    """The prover, as the rules see it."""

    budget: Budget

    def facts(self, formulas: Iterable[Formula]) -> Facts: ...
    def search(self, goal: Formula, scope: Scope) -> Proof | None: ...
    def variable(self, name: str, integer: bool) -> Var: ...
    def hint(self, point: dict[Var, Real]) -> None: ...


@dataclass(frozen=True)
class Scope:
    prover: Search
    facts: Facts
    depth: int
    """How many more rules that guess may be applied in a row. At 0, only ranges and z3 are."""
    trail: tuple[tuple[Var, Real], ...] = ()
    """The variables that were replaced on the way here, so that a hint can be traced back."""
    used: frozenset[object] = frozenset()
    """Marks left by rules that are not worth applying twice in a row."""

    @property
    def budget(self) -> Budget:
        return self.prover.budget

    def assuming(self, *more: Formula) -> Scope:
        """The new facts must have values where the old ones hold."""
        return self.with_facts([*self.facts.formulas, *more])

    def noting(self, known: Formula) -> Scope:
        """Assume what is known to hold, but for the parts that would only clutter the facts."""
        news = [part for part in logic.conjuncts(known) if not self._is_redundant(part)]
        return self.assuming(*news) if news else self

    def _is_redundant(self, fact: Formula) -> bool:
        return self.evident(fact) if is_rational(fact) else self.holds(fact)

    def with_facts(self, formulas: Iterable[Formula]) -> Scope:
        return replace(self, facts=self.prover.facts(formulas))

    def replacing(self, variable: Var, value: Real) -> Scope:
        """The facts with a value put for the variable."""
        facts = (substitute(fact, {variable: value}) for fact in self.facts.formulas)
        return self.with_facts(facts).tracing(variable, value)

    def tracing(self, variable: Var, value: Real) -> Scope:
        return replace(self, trail=(*self.trail, (variable, value)))

    def deeper(self, levels: int = 1) -> Scope:
        return replace(self, depth=self.depth - levels)

    def marked(self, *marks: object) -> Scope:
        return replace(self, used=self.used.union(marks))

    def fresh(self, name: str, integer: bool, *nearby: object) -> Var:
        """A variable that is not in the facts or the terms given; the same one each time."""
        taken = {variable.name for variable in variables(*self.facts.props, *nearby)}
        while name in taken:
            name += "'"
        return self.prover.variable(name, integer)

    def opening(self, function: Lambda, *nearby: object) -> Var:
        """A fresh variable to apply the function to."""
        return self.fresh(function.variable.name[0], function.variable.integer, function, *nearby)

    def remember[T](self, key: tuple[object, ...], work: Callable[[], T]) -> T:
        if key not in self.facts.memory:
            self.facts.memory[key] = work()
        return cast(T, self.facts.memory[key])

    def prove(self, goal: Formula) -> Proof | None:
        return self.prover.search(goal, self)

    def evident(self, goal: Formula) -> bool:
        """Whether the goal is a fact, or the ranges of its terms show it."""
        return goal in self.facts.props or self.facts.ranges.decide(goal) is True

    def holds(self, goal: Formula) -> bool:
        """Whether the rules that do not guess prove the goal."""
        return self.evident(goal) or replace(self, depth=0).prove(goal) is not None

    def sign(self, value: Real, strict: bool = True) -> int | None:
        relation = "<" if strict else "<="
        signs = (s for s in (1, -1) if self.holds(logic.compare(ZERO, relation, value * s)))
        return next(signs, None)

    def simplify(self, value: Real) -> Real:
        return self.remember(("simplify", value), lambda: simplify(value, self.holds, self.budget))

    def counterexample(self, goal: Formula, far: bool = False) -> dict[Var, Real] | None:
        """A point at which floats say that the goal fails. It guides the search, and no more."""
        unknowns = tuple(variables(goal, *self.facts.props))
        samples = self.remember(
            ("samples", unknowns, far),
            lambda: Samples(self.facts, unknowns, self.budget, FAR if far else NEAR),
        )
        return self.remember(("counterexample", goal, far), lambda: samples.failing(goal))

    def plausible(self, goal: Formula) -> bool:
        return goal is True or self.counterexample(goal) is None

    def likely_sign(self, value: Real) -> int | None:
        signs = [s for s in (1, -1) if self.plausible(logic.compare(ZERO, "<=", value * s))]
        if len(signs) == 2:
            return self.sign(value, strict=False) or 1
        return signs[0] if signs else None

    def hint(self, values: Mapping[Var, Real]) -> None:
        """Propose a point at which the goal at the root of the search may fail."""
        point = dict(values)
        try:
            for variable, value in reversed(self.trail):
                known = {unknown: point.setdefault(unknown, ONE) for unknown in variables(value)}
                point[variable] = substitute(value, known)
        except NoValue:
            return
        self.prover.hint(point)


class Subgoal(NamedTuple):
    scope: Scope
    goal: Formula
    heading: str = ""


def conclude(goal: Formula, rule: str, reason: str, subgoals: Iterable[Subgoal]) -> Proof | None:
    """A proof of a goal that follows from the subgoals. All are tried on samples first."""
    listed = []
    for subgoal in subgoals:
        scope, part, _ = subgoal
        is_open = not scope.evident(part) and not scope.facts.plainly_false
        if is_open and (point := scope.counterexample(part)) is not None:
            scope.hint(point)
            return None
        listed.append(subgoal)
    steps = []
    for scope, part, heading in listed:
        if (proof := scope.prove(part)) is None:
            return None
        if heading or part is not True:
            steps.append(proof.headed(heading))
    return Proof(rule, f"{show(goal, 60)}, {reason}", tuple(steps))


def attempted[T](rule: Callable[..., T], *arguments: object) -> T | None:
    """A rule does not apply where it would build a term without a value, or one too large.

    If it is the budget of the whole proof that has run out, the next step finds that again.
    """
    try:
        return rule(*arguments)
    except NoValue, OutOfBudget:
        return None


def first(attempts: Iterable[Proof | None]) -> Proof | None:
    return next(filter(None, attempts), None)
