"""The outcome of one step of the audit or the gate."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "failed", "undecided", "skipped"]

_MARKS = {"ok": "ok", "failed": "FAIL", "undecided": "?", "skipped": "skip"}


@dataclass(frozen=True)
class Fault:
    """What is wrong with a theorem, statement or file, and where that stands if it is known."""

    subject: str
    message: str
    place: str = ""

    def __str__(self) -> str:
        return f"{self.place}{': ' if self.place else ''}{self.subject} {self.message}"


@dataclass(frozen=True)
class Step:
    """`summary` says what a passed step established, what to do, or why the step was skipped."""

    name: str
    status: Status
    summary: str = ""
    faults: tuple[Fault, ...] = ()

    def __str__(self) -> str:
        row = f"{_MARKS[self.status]:4}  {self.name:12}  {self.summary}".rstrip()
        faults = (str(fault).replace("\n", "\n    ") for fault in self.faults)
        return "\n".join([row, *(textwrap.indent(fault, " " * 6) for fault in faults)])


Show = Callable[[Step], None] | None
"""Is given each step as it ends."""


def print_step(step: Step) -> None:
    print(step, flush=True)


class Log:
    """The steps so far."""

    def __init__(self, show: Show, earlier: Iterable[Step] = ()) -> None:
        self._show, self.steps = show, list(earlier)

    def add(self, step: Step) -> None:
        self.steps.append(step)
        if self._show:
            self._show(step)


def judged(name: str, faults: list[Fault], summary: str = "") -> Step:
    """A step that passes, with this summary, exactly when it found no fault."""
    if faults:
        return Step(name, "failed", faults=tuple(dict.fromkeys(faults)))
    return Step(name, "ok", summary)


def exit_status(steps: list[Step]) -> int:
    """A step is only ever skipped after another has failed."""
    statuses = {step.status for step in steps}
    return 0 if statuses == {"ok"} else 3 if statuses <= {"ok", "undecided"} else 1
