"""Work is counted in steps, so that a verdict is the same on every machine."""

from dataclasses import dataclass


class OutOfBudget(Exception):
    """The work needs more steps, or larger objects, than are allowed. The message says which."""


@dataclass
class Budget:
    purpose: str
    limit: int
    spent: int = 0

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > self.limit:
            raise OutOfBudget(f"the budget of {self.limit:,} steps for {self.purpose} is used up")
