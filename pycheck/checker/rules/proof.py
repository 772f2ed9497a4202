"""What a rule returns when it has established a goal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Proof:
    rule: str
    """The method, as the evidence names it; empty for mere logic."""
    text: str
    """What was shown and how, for `--explain`."""
    steps: tuple[Proof, ...] = ()

    def headed(self, heading: str) -> Proof:
        return replace(self, text=f"{heading}: {self.text}") if heading else self

    def rules(self) -> Iterator[str]:
        if self.rule:
            yield self.rule
        for step in self.steps:
            yield from step.rules()

    def lines(self) -> Iterator[str]:
        yield self.text
        for step in self.steps:
            yield from (f"  {line}" for line in step.lines())
