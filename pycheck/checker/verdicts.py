"""Verdicts, and what goes with them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from pycheck.display import Displayed, brief
from pycheck.language.certificate import Statement
from pycheck.language.syntax import Kind


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    UNDECIDED = "undecided"


_PASSING = {
    "claim": {Verdict.PROVED},
    "check": {Verdict.PROVED, Verdict.TESTED},
    "refute": {Verdict.REFUTED},
}


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """The verdict on one statement. Values are written as a certificate would write them."""

    name: str
    kind: Kind
    verdict: Verdict
    evidence: str
    file: str
    line: int
    text: str
    comment: str
    counterexample: Mapping[str, str] | None = None
    """For `refuted` and `undefined`, the values of the outer variables."""
    points: int = 0
    """How many points that meet the hypotheses were examined."""
    derivation: tuple[str, ...] = ()
    seconds: float = 0

    @classmethod
    def of(cls, statement: Statement, verdict: Verdict, evidence: str) -> Result:
        said = statement.assertion
        place = said.place
        return cls(
            said.name,
            said.kind,
            verdict,
            evidence,
            place.source.name,
            place.line,
            said.text,
            said.comment,
        )

    @property
    def ok(self) -> bool:
        return self.verdict in _PASSING[self.kind]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name} is {self.verdict}: {brief(self.evidence)}>"


class Results(list[Result], Displayed):
    """One result for each statement, in order."""

    @property
    def ok(self) -> bool:
        return all(result.ok for result in self)

    def __repr__(self) -> str:
        return "[" + ",\n ".join(map(repr, self)) + "]"


def out_of_reach(statement: Statement, reason: str) -> Result:
    """The verdict on a statement whose check was cut short."""
    return Result.of(statement, Verdict.UNDECIDED, reason)


def exit_status(results: Iterable[Result]) -> int:
    """0 if all pass, 1 if one is decided against what it declares, and otherwise 3."""
    failing = {result.verdict for result in results if not result.ok}
    return 0 if not failing else 3 if failing == {Verdict.UNDECIDED} else 1
