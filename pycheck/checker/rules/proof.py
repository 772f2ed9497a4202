"""What a rule returns when it has established a goal."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Proof:
    rule: str
    """The method, as the evidence names it."""
    text: str
    """What was shown and how, for `--explain`."""
    steps: tuple["Proof", ...] = ()

    def rules(self) -> Iterator[str]:
        yield self.rule
        for step in self.steps:
            yield from step.rules()

    def lines(self) -> Iterator[str]:
        yield self.text
        for step in self.steps:
            yield from (f"  {line}" for line in step.lines())
