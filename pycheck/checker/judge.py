"""Settles one case of a statement: is it defined, are its hypotheses met, does its goal hold?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import islice, product

from flint import fmpq

from pycheck.checker.context import Intractable, Obligation
from pycheck.checker.problem import POINT_STEPS, Case, Point, Problem
from pycheck.checker.rules.proof import Proof
from pycheck.language.certificate import Statement
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import NoValue, is_integer
from pycheck.numbers.binding import substitute
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.printing import show
from pycheck.numbers.sign import Effort, agrees
from pycheck.numbers.terms import Formula, Node, Prop, Real, Var, variables

# The rules take half of a command's start-up, and arithmetic does without them.
lazy from pycheck.checker.rules import prover
lazy from pycheck.checker.steps import prove_goal

_TESTING_SHARE = 10
_BRIEF_SHARE = 4
_SIMPLE_VALUES = [fmpq(value) for value in (0, 1, -1, 2, -2)] + [fmpq(1, 2)]


class Outcome(Enum):
    HOLDS = auto()
    AGREES = auto()
    """Holds if sides that are equal to 50 digits are equal. Good for a test, never for a proof."""
    OUTSIDE = auto()
    """The hypotheses are false."""
    FALSE = auto()
    UNDEFINED = auto()
    UNKNOWN = auto()


@dataclass
class Finding:
    case: Case
    outcome: Outcome = Outcome.UNKNOWN
    met: bool = False
    """Whether the hypotheses are known to hold at some point of the case."""
    detail: str = ""
    proofs: list[Proof] = field(default_factory=list)
    hints: list[Point] = field(default_factory=list)


class Judge:
    """Judges one case. With `testing`, it spends less, and is content with `AGREES`."""

    def __init__(
        self,
        problem: Problem,
        case: Case,
        is_proved: Callable[[Statement], bool],
        testing: bool,
        thrift: int = 1,
    ) -> None:
        """`thrift` divides the budgets of its proofs."""
        self._problem, self._case = problem, case
        self._is_proved, self._testing = is_proved, testing
        self._thrift = thrift * (_TESTING_SHARE if testing else 1)
        self._finding = Finding(case)

    @cached_property
    def _prover(self) -> prover.Prover:
        return self._new_prover(1)

    def _new_prover(self, share: int) -> prover.Prover:
        steps = prover.PROOF_STEPS // (share * self._thrift)
        return prover.Prover(self._problem.budget("a proof", steps))

    def settle(self) -> Finding:
        return self._run(lambda: self._definedness() or self._truth())

    def settle_definedness(self) -> Finding:
        """`HOLDS` here means only that every term has a value."""
        return self._run(lambda: self._definedness() or Outcome.HOLDS)

    def settle_hypotheses(self) -> Finding:
        """`OUTSIDE` if the hypotheses cannot be met; otherwise the hints may meet them."""

        def contradictory() -> Outcome:
            if failure := self._definedness():
                return failure
            given = self._case.hypotheses
            impossible = logic.all_of(given) is False or self._proves(False, given)
            return Outcome.OUTSIDE if impossible else Outcome.UNKNOWN

        return self._run(contradictory)

    def _run(self, work: Callable[[], Outcome]) -> Finding:
        finding = self._finding
        try:
            finding.outcome = work()
        except (OutOfBudget, Intractable) as error:
            finding.outcome, finding.detail = Outcome.UNKNOWN, str(error)
        if self._case.is_symbolic:
            finding.hints = list(self._hinted_points())
        return finding

    def _proves(self, goal: Formula, facts: tuple[Formula, ...]) -> bool:
        return self._accept(self._prover.prove(goal, facts))

    def _accept(self, proof: Proof | None) -> bool:
        if proof:
            self._finding.proofs.append(proof)
        return proof is not None

    def _definedness(self) -> Outcome | None:
        for obligation in self._case.obligations:
            failing = logic.all_of([*obligation.guards, logic.negate(obligation.condition)])
            failing = self._case.context.resolve(failing)
            if failing is False:
                continue
            if failing is True and not self._case.is_symbolic:
                return self._undefined(obligation, {})
            if failing is not True and self._proves(obligation.condition, obligation.guards):
                continue
            if not self._case.is_symbolic and (inner := self._values_that_meet(failing)):
                return self._undefined(obligation, inner)
            self._finding.detail = f"cannot rule out {obligation.reason} at {obligation.place}"
            return Outcome.UNKNOWN
        return None

    def _undefined(self, obligation: Obligation, inner: dict[Var, Real]) -> Outcome:
        values = ", ".join(f"{variable.name} = {show(value)}" for variable, value in inner.items())
        self._finding.detail = (
            f"{obligation.reason} at {obligation.place}" + f", with {values}" * bool(inner)
        )
        return Outcome.UNDEFINED

    def _values_that_meet(self, formula: Formula) -> dict[Var, Real] | None:
        """Values for the variables of inner quantifiers, sums and integrals."""
        unknowns = variables(formula)
        simple = islice(product(_SIMPLE_VALUES, repeat=len(unknowns)), 216)
        guesses: list[dict[Var, Real]] = [dict(zip(unknowns, row, strict=True)) for row in simple]
        for hint in self._prover.hints.points + guesses:
            values = {variable: hint.get(variable, fmpq(0)) for variable in unknowns}
            if any(
                variable.integer and not is_integer(value) for variable, value in values.items()
            ):
                continue
            try:
                if self._case.context.resolve(substitute(formula, values)) is True:
                    return values
            except NoValue:
                continue
        return None

    def _truth(self) -> Outcome:
        case, finding = self._case, self._finding
        given = logic.all_of(case.hypotheses)
        if not case.is_symbolic and isinstance(given, Prop):
            given = self._decided(given)
        if given is False:
            return Outcome.OUTSIDE
        if case.obstacle:
            raise Intractable(case.obstacle)
        finding.met = given is True
        goal = case.context.resolve(case.goal, Effort.TEST if self._testing else Effort.FULL)
        if self._testing and isinstance(goal, Prop) and not case.is_symbolic:
            if finding.met and agrees(goal):
                return Outcome.AGREES
            goal = case.context.resolve(goal)
        if goal is True:
            return Outcome.HOLDS
        if goal is False and finding.met and not case.is_symbolic:
            return Outcome.FALSE
        return self._by_rules(goal)

    def _by_rules(self, goal: Formula) -> Outcome:
        case, finding = self._case, self._finding
        refutable = finding.met and not case.is_symbolic
        if refutable and self._briefly_proves(logic.negate(goal)):
            return Outcome.FALSE
        facts = (*case.hypotheses, *self._conditions_in_force())
        if self._accept(prove_goal(self._problem, case, facts, self._prover, self._is_proved)):
            return Outcome.HOLDS
        if refutable and agrees(goal):
            finding.detail = "the sides agree to 50 digits, but no rule shows that they are equal"
            return Outcome.AGREES
        finding.detail = f"no rule proves {show(goal, 40)}"
        return Outcome.UNKNOWN

    def _briefly_proves(self, closed: Formula) -> bool:
        """On a budget of its own, so that the main proof keeps all of its."""
        try:
            return self._accept(self._new_prover(_BRIEF_SHARE).prove(closed, ()))
        except OutOfBudget:
            return False

    def _decided(self, closed: Prop) -> Formula:
        if self._briefly_proves(closed):
            return True
        return False if self._briefly_proves(logic.negate(closed)) else closed

    def _conditions_in_force(self) -> Iterator[Formula]:
        """What the obligations, now proved, say about the whole case."""
        outer = set(variables(*self._case.point.values()))
        for obligation in self._case.obligations:
            unguarded = set(obligation.guards) <= set(self._case.hypotheses)
            if (
                unguarded
                and isinstance(obligation.condition, Node)
                and obligation.condition.free <= outer
            ):
                yield obligation.condition

    def _hinted_points(self) -> Iterator[Point]:
        symbols = variables(*self._case.point.values())
        for hint in self._prover.hints.points if symbols else ():
            values = {symbol: hint.get(symbol, fmpq(0)) for symbol in symbols}
            try:
                yield {
                    name: substitute(value, values) if isinstance(value, Real) else value
                    for name, value in self._case.point.items()
                }
            except NoValue:
                continue


def finding_at(
    problem: Problem,
    point: Point,
    is_proved: Callable[[Statement], bool],
    testing: bool,
    thrift: int = 1,
) -> Finding | None:
    """On a proposed point. `None` if it leaves a variable open, or costs too much."""
    try:
        case = problem.at(point, POINT_STEPS)
    except OutOfBudget:
        return None
    return None if case.is_symbolic else Judge(problem, case, is_proved, testing, thrift).settle()
