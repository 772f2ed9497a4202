"""From the findings on a statement's cases and points to its verdict."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import prod
from typing import Protocol

from pycheck.checker import evidence
from pycheck.checker.judge import Finding, Judge, Outcome
from pycheck.checker.problem import Case, Point, Problem
from pycheck.checker.rules.proof import Proof
from pycheck.checker.values import Arbitrary, Domain, Value, written
from pycheck.checker.verdicts import Result, Verdict
from pycheck.errors import runaway
from pycheck.language.certificate import Statement
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.terms import Var

LISTED_AT_FIRST = 20_000
LISTED_AT_MOST = 5_000_000
POINT_STEPS = 2_000_000
_BATCH = 500
_CLOSELY_JUDGED_HINTS = 4
_EXPLAINED_CASES = 20


class Search(Protocol):
    """Proposes points. Nothing that it says is believed: the checker judges each point itself."""

    def simple_points(self, problem: Problem) -> Iterable[Point]:
        """A few cheap points, tried before any proof."""

    def hard_points(self, problem: Problem) -> Iterable[Point]:
        """Many varied points, and those most likely to break a statement that no rule proves."""

    def shrink(self, problem: Problem, point: Point, fails: Callable[[Point], bool]) -> Point:
        """A simpler point at which `fails` is true, or the same point."""


class Checker:
    def __init__(self, search: Search, effort: float = 1) -> None:
        self._search, self._effort = search, effort
        self._results: dict[Statement, Result] = {}

    def decide(self, statement: Statement) -> Result:
        """Raises `InputError` if evaluation meets a value of the wrong kind."""
        if statement not in self._results:
            inquiry = _Inquiry(Problem(statement, self._effort), self._search, self._is_proved)
            try:
                self._results[statement] = inquiry.result()
            except RecursionError:
                raise runaway(statement.assertion.place) from None
        return self._results[statement]

    def _is_proved(self, statement: Statement) -> bool:
        is_claim = statement.assertion.kind == "claim"
        return is_claim and self.decide(statement).verdict is Verdict.PROVED


class _Inquiry:
    """Everything that is found out about one statement."""

    def __init__(
        self, problem: Problem, search: Search, is_proved: Callable[[Statement], bool]
    ) -> None:
        self._problem, self._search, self._is_proved = problem, search, is_proved
        self._is_check = problem.statement.assertion.kind == "check"
        self._failures: dict[Outcome, Finding] = {}
        self._met = False
        """Whether some point is known to meet the hypotheses."""
        self._points: set[tuple[object, ...]] = set()
        self._sampled = False
        self._restart()

    def _restart(self) -> None:
        self._cases = 0
        """How many cases were judged whose hypotheses are not known to be false."""
        self._doubt: Finding | None = None
        """A case that is not proved. While there is none, the cases so far hold."""
        self._notes: dict[str, int] = {}
        self._proofs: list[tuple[Point, Proof]] = []

    def result(self) -> Result:
        try:
            self._cover(LISTED_AT_FIRST)
            if self._doubt and not self._failures and self._can_list(self._doubt.case):
                self._restart()
                self._cover(LISTED_AT_MOST)
            if not self._failures and not self._met and self._is_vacuous():
                return self._verdict(
                    Verdict.VACUOUS, f"no point meets the hypotheses: {self._basis()}"
                )
            if not self._failures and self._sampled and (self._doubt or not self._met):
                self._try(self._search.hard_points(self._problem), until_met=not self._doubt)
        except OutOfBudget as error:
            if not self._failures:
                return self._verdict(
                    Verdict.UNDECIDED, f"{error}; raise --effort, or split the statement"
                )
        return self._conclusion()

    def _judge(self, case: Case, testing: bool) -> Judge:
        return Judge(self._problem, case, self._is_proved, testing)

    def _cover(self, most_listed: int) -> None:
        """Judge cases that cover the statement, until one settles it or defeats the rules."""
        testing = self._is_check and bool(self._problem.binders)
        for case in _batched(self._problem.cases(most_listed)):
            if case.is_symbolic and not self._sampled:
                self._sampled = True
                self._try(self._search.simple_points(self._problem))
            if Outcome.UNDEFINED in self._failures:
                return
            # Definedness comes first: after a counterexample, look on for a term without a value.
            judge = self._judge(case, testing)
            finding = judge.settle_definedness() if self._failures else judge.settle()
            self._absorb(finding)
            self._record(finding)
            if finding.outcome is Outcome.UNKNOWN and case.is_symbolic:
                # A hint may break a claim by less than a test would notice.
                self._try(finding.hints[:_CLOSELY_JUDGED_HINTS], testing=testing)
                self._try(finding.hints[_CLOSELY_JUDGED_HINTS:] if not self._failures else ())
                return

    def _record(self, finding: Finding) -> None:
        for text, bits in finding.case.context.notes.items():
            self._notes[text] = max(bits, self._notes.get(text, 0))
        self._proofs += [(finding.case.point, proof) for proof in finding.proofs]
        if finding.outcome is not Outcome.OUTSIDE:
            self._cases += 1
        unsettled = finding.outcome not in (Outcome.HOLDS, Outcome.OUTSIDE)
        if unsettled and (self._doubt is None or self._doubt.outcome is Outcome.AGREES):
            self._doubt = finding

    def _absorb(self, finding: Finding) -> None:
        self._met |= finding.met
        if finding.outcome in (Outcome.FALSE, Outcome.UNDEFINED):
            self._failures.setdefault(finding.outcome, finding)
        elif (
            finding.met and not finding.case.is_symbolic and finding.outcome is not Outcome.UNKNOWN
        ):
            self._points.add(tuple(finding.case.point.values()))

    def _at(self, point: Point, testing: bool = True) -> Finding | None:
        try:
            case = self._problem.at(point, POINT_STEPS)
        except OutOfBudget:
            return None
        return None if case.is_symbolic else self._judge(case, testing).settle()

    def _try(self, points: Iterable[Point], until_met: bool = False, testing: bool = True) -> None:
        known = len(self._failures)
        for point in points:
            if finding := self._at(point, testing):
                self._absorb(finding)
            if len(self._failures) > known or (until_met and self._met):
                return

    def _can_list(self, case: Case) -> bool:
        """Whether the case is symbolic only because its ranges are long."""
        sizes = []

        def first_member(_: str, domain: Domain) -> Value:
            sizes.append(domain.size())
            return next(domain.members()) if sizes[-1] else Arbitrary("")

        if not case.is_symbolic:
            return False
        self._problem.case(first_member)
        return None not in sizes and prod(size or 1 for size in sizes) <= LISTED_AT_MOST

    def _is_vacuous(self) -> bool:
        """If not, the rules' hints may have shown a point that meets the hypotheses."""
        for case in self._problem.cases(LISTED_AT_FIRST) if self._cases else ():
            finding = self._judge(case, testing=False).settle_hypotheses()
            if finding.outcome is not Outcome.OUTSIDE:
                self._try(finding.hints, until_met=True)
                return False
            self._proofs += [(case.point, proof) for proof in finding.proofs]
        return True

    def _conclusion(self) -> Result:
        for outcome in (Outcome.UNDEFINED, Outcome.FALSE):
            if outcome in self._failures:
                return self._failure(self._failures[outcome])
        doubt, count = self._doubt, len(self._points)
        if doubt is None and self._met:
            cases = f"{self._cases:,} cases; " if self._cases > 1 else ""
            return self._verdict(Verdict.PROVED, cases + self._basis())
        if doubt is None:
            reason = "it follows from its hypotheses, but no point that meets them was found"
            return self._verdict(Verdict.UNDECIDED, f"{reason}; they may be contradictory")
        searched = doubt.case.is_symbolic or doubt.outcome is Outcome.AGREES
        tested = (
            f"no counterexample among {count:,} point{'s' * (count != 1)} meeting the hypotheses"
        )
        if self._is_check and searched and count:
            return self._verdict(Verdict.TESTED, tested)
        where = "" if doubt.case.is_symbolic else evidence.at_point(doubt.case.point)
        parts = [
            where + doubt.detail,
            *[tested] * (self._sampled and count > 0),
            self._advice(doubt),
        ]
        return self._verdict(Verdict.UNDECIDED, "; ".join(parts))

    def _advice(self, doubt: Finding) -> str:
        if self._problem.statement.assertion.kind == "refute":
            return "if you know a counterexample, narrow the domains to it"
        if not self._points and doubt.case.is_symbolic:
            return "no point that meets the hypotheses could be examined; try finite domains"
        if doubt.case.obstacle:
            return "try finite domains, or `check`"
        return "try steps after `by`, a higher --effort, or `check`"

    def _failure(self, finding: Finding) -> Result:
        def fails(point: Point) -> bool:
            return (again := self._at(point)) is not None and again.outcome is finding.outcome

        if self._sampled:
            simpler = self._at(self._search.shrink(self._problem, finding.case.point, fails))
            finding = simpler if simpler and simpler.outcome is finding.outcome else finding
        point = finding.case.point
        self._notes = finding.case.context.notes
        self._proofs = [(point, proof) for proof in finding.proofs]
        if finding.outcome is Outcome.UNDEFINED:
            result = self._verdict(Verdict.UNDEFINED, evidence.at_point(point) + finding.detail)
        else:
            what = evidence.failed_comparison(self._problem, point)
            result = self._verdict(
                Verdict.REFUTED, f"{evidence.at_point(point)}{what}; {self._basis()}"
            )
        return replace(
            result, counterexample={name: written(value) for name, value in point.items()}
        )

    def _basis(self) -> str:
        return evidence.basis(self._notes, (proof for _, proof in self._proofs))

    def _verdict(self, verdict: Verdict, text: str) -> Result:
        result = Result.of(self._problem.statement, verdict, text)
        return replace(result, points=len(self._points), derivation=tuple(self._derivation()))

    def _derivation(self) -> Iterator[str]:
        headings: dict[str, None] = {}
        for point, proof in self._proofs:
            fixed = {
                name: value
                for name, value in point.items()
                if not isinstance(value, Var | Arbitrary)
            }
            if (heading := evidence.at_point(fixed).strip()) and heading not in headings:
                if len(headings) == _EXPLAINED_CASES:
                    yield "… and likewise in the other cases"
                    return
                headings[heading] = None
                yield heading
            yield from ("  " * bool(heading) + line for line in proof.lines())


def _batched(cases: Iterator[Case]) -> Iterator[Case]:
    """Read ahead, so that a simulator hears of many iterates before it is asked for one."""
    while batch := list(islice(cases, _BATCH)):
        yield from batch
