"""What is in force while a statement is evaluated, and what must hold for it to be defined."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pycheck.errors import InputError, Place
from pycheck.numbers.budget import Budget
from pycheck.numbers.sign import Effort, resolve
from pycheck.numbers.terms import Formula


class Undefined(Exception):
    """A term has no value, whatever values its variables take."""

    def __init__(self, reason: str, place: Place) -> None:
        super().__init__(reason, place)
        self.reason = reason
        self.place = place

    def __str__(self) -> str:
        return f"{self.reason} at {self.place}"


class Intractable(Exception):
    """The expression has a meaning that we cannot work out, say because a size is a variable."""


class Ambiguous(InputError):
    """The author may well mean something else, so the statement gets no verdict either way."""


@dataclass(frozen=True)
class Obligation:
    """`condition` must hold wherever all the guards do, for all values of all their variables.

    The guards and the condition have values there if the obligations before this one hold.
    """

    guards: tuple[Formula, ...]
    condition: Formula
    reason: str
    """What is wrong where the condition fails."""
    place: Place


@dataclass(frozen=True)
class Recording[T]:
    """A value with all that its evaluation asked for, so that it can be used again."""

    value: T
    obligations: list[Obligation]
    notes: dict[str, int]


@dataclass
class Context:
    budget: Budget
    guards: list[Formula] = field(default_factory=list)
    obligations: list[Obligation] = field(default_factory=list)
    notes: dict[str, int] = field(default_factory=dict)
    """What the verdict rests on, for its evidence, each with its highest precision in bits."""

    def note(self, text: str, bits: int = 0) -> None:
        self.notes[text] = max(bits, self.notes.get(text, 0))

    def resolve(self, formula: Formula, effort: Effort = Effort.FULL) -> Formula:
        return formula if isinstance(formula, bool) else resolve(formula, effort, self.note)

    def require(self, condition: Formula, reason: str, place: Place) -> None:
        """The term at `place` has a value only if the condition holds."""
        if condition is True:
            return
        condition = self.resolve(condition)
        if condition is False:
            raise Undefined(reason, place)
        if condition is not True:
            self.obligations.append(Obligation(tuple(self.guards), condition, reason, place))

    @contextmanager
    def assuming(self, guard: Formula) -> Iterator[None]:
        """Evaluate what is reached only where the guard holds.

        If that has no value, the block is left early and the guard is obliged to be false.
        """
        if guard is True:
            yield
            return
        self.guards.append(guard)
        try:
            yield
        except Undefined as error:
            self.obligations.append(
                Obligation(tuple(self.guards), False, error.reason, error.place)
            )
        finally:
            self.guards.pop()

    def record[T](self, evaluate: Callable[[], T]) -> Recording[T]:
        """Evaluate apart from what is in force. The result counts once it is `replay`ed."""
        outer = self.guards, self.obligations, self.notes
        self.guards, self.obligations, self.notes = [], [], {}
        try:
            return Recording(evaluate(), self.obligations, self.notes)
        finally:
            self.guards, self.obligations, self.notes = outer

    def replay[T](self, recording: Recording[T]) -> T:
        for obligation in dict.fromkeys(recording.obligations) if recording.obligations else ():
            self.obligations.append(replace(obligation, guards=(*self.guards, *obligation.guards)))
        for text, bits in recording.notes.items():
            self.note(text, bits)
        return recording.value
