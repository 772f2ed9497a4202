"""What a reader hands on: a list of transitions, not yet checked. Also the limits on size."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pycheck.errors import InputError, Place, Source, suggestion
from pycheck.files import MAX_BYTES, read_text, similar_file
from pycheck.formats.numerals import Numerals, quoted
from pycheck.mdp.model import MAX_ROWS
from pycheck.numbers.runs import Indices

LAYOUTS = {"state-first": "san", "action-first": "asn", "action-last": "sna"}
"""The order of the state, the action and the next state among the indices of an array."""
_DISCOUNT = re.compile("beta|gamma|discount.*", re.IGNORECASE)
_TRUTHS = {"false": 0, "true": 1, "0": 0, "1": 1, "0.0": 0, "1.0": 1, "no": 0, "yes": 1, "": 0}

Complaint = Callable[[int, str], InputError]
"""Makes an error at the place of an item, given its position and a message."""


@dataclass(frozen=True)
class Options:
    reward: str | None = None
    """Which of several rewards to use."""
    layout: str | None = None
    normalize: bool = False
    """Whether to divide a row by its sum, where that is not 1."""
    absorbing: bool = False
    """Whether a state without actions stays where it is and earns nothing."""

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            known = f"the layouts are {listed(list(LAYOUTS))}"
            raise InputError(f"there is no layout {quoted(self.layout)}: {known}")


@dataclass
class Table:
    """One layer. A column has an item for each transition; numbers are positions of numerals."""

    states: int
    actions: int
    state: Indices
    action: Indices
    successor: Indices
    probability: Indices
    probabilities: Numerals
    rewards: Numerals
    complain: Complaint
    choice_rewards: list[Indices] = field(default_factory=list)
    """Each is one number for each state and action, or a column of one for each state."""
    transition_reward: Indices | None = None
    ends: NDArray[np.bool_] | None = None
    """Which transitions end the episode."""
    names: dict[str, list[str]] = field(default_factory=dict)
    """For `state` and `action`, what the file calls them, unless it numbers them."""

    def name(self, kind: str, number: int) -> str:
        return f"{kind} {quoted(self.names[kind][number]) if kind in self.names else number}"


@dataclass
class Contents:
    """What a file holds."""

    tables: list[Table]
    layered: bool = False
    """Whether there is a table for each step, which fixes the horizon."""
    literal: bool = False
    """Whether the format promises that numbers are meant as written."""
    notes: list[str] = field(default_factory=list)
    reward_doubt: str | None = None
    """Why it is open which rewards are meant, if it is. Using them is then an error."""

    def note_unused(self, kind: str, names: Iterable[str]) -> None:
        kinds = defaultdict(list)
        for name in names:
            kinds["discount factor" if _DISCOUNT.fullmatch(name) else kind].append(name)
        for what, unused in kinds.items():
            self.notes.append(f"{what}{'s' * (len(unused) > 1)} {listed(unused)} not used")

    def choose_reward(self, names: Sequence[str], wanted: str | None) -> int | None:
        """The position of the wanted reward, or of the only one. Notes what is left out."""
        if wanted is not None and wanted not in names:
            known = f"there is {listed(names)}" if names else "there is none"
            raise InputError(
                f"no reward is named {quoted(wanted)}: {known}{suggestion(wanted, names)}"
            )
        if not names:
            self.notes.append("no rewards found, so all are 0")
            return None
        if wanted is None and len(names) > 1:
            self.doubt_reward(names)
            return None
        chosen = 0 if wanted is None else names.index(wanted)
        self.note_unused("reward", [*names[:chosen], *names[chosen + 1 :]])
        return chosen

    def doubt_reward(self, names: Sequence[str]) -> None:
        self.reward_doubt = f'say which of {listed(names)} is the reward, by `reward = "name"`'


class Text:
    """The lines of a model file."""

    def __init__(self, path: Path) -> None:
        require_small(path)
        self.source = Source(str(path), read_text(path))
        if not self.source.text or self.source.text.isspace():
            raise InputError("the file is empty")

    def lines(self) -> list[str]:
        return self.source.text.split("\n")

    def error(self, line: int, message: str, column: int = 1) -> InputError:
        """`line` counts from 0."""
        return InputError(message, Place(self.source, line + 1, column))

    def complaint(self, line_of: Sequence[int] | Indices) -> Complaint:
        return lambda item, message: self.error(int(line_of[item]), message)


def require_small(path: Path) -> None:
    if not path.is_file():
        missing = f"there is no such file{similar_file(path)}"
        raise InputError("this is not a file" if path.exists() else missing)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"the file is longer than the limit of {MAX_BYTES:,} bytes")


def require_few_rows(states: int, actions: int, layers: int = 1) -> None:
    if layers * states * actions > MAX_ROWS:
        raise InputError(
            f"{layers * states:,} states with {actions:,} actions exceed the limit of "
            f"{MAX_ROWS:,} pairs of a state and an action"
        )


def index(text: str) -> int:
    """A state, an action or a count. Tools that know only floats write `3.0`."""
    try:
        value = float(text)
    except ValueError:
        value = -1
    if value > MAX_ROWS:
        raise ValueError(f"{quoted(text)} is beyond the limit of {MAX_ROWS:,} states or actions")
    if not value >= 0 or value % 1:
        raise ValueError(f"expected a whole number from 0 up, found {quoted(text)}")
    return int(value)


def truth(text: str) -> int:
    if (word := text.strip().lower()) not in _TRUTHS:
        raise ValueError(f"expected true or false, found {quoted(text)}")
    return _TRUTHS[word]


def interned(texts: Sequence[str]) -> tuple[list[str], Indices]:
    """The distinct texts in order of appearance, and for each text its position among them."""
    distinct: dict[str, int] = defaultdict(count().__next__)
    positions = np.fromiter(map(distinct.__getitem__, texts), np.int64, len(texts))
    return list(distinct), positions


def converted(texts: Sequence[str], convert: Callable[[str], int], complain: Complaint) -> Indices:
    """Each distinct text is converted once. `convert` refuses one by raising `ValueError`."""
    distinct, positions = interned(texts)
    values: list[int] = []
    try:
        for text in distinct:
            values.append(convert(text))
    except ValueError as error:
        raise complain(int((positions == len(values)).argmax()), str(error)) from None
    return np.array(values, np.int64)[positions]


def indices(texts: Sequence[str], complain: Complaint) -> Indices:
    """Each text as an `index`. Plain integers, the usual kind, are read in one go."""
    with suppress(ValueError, OverflowError):
        values = np.array(texts, np.int64)
        if ((values >= 0) & (values <= MAX_ROWS)).all():
            return values
    return converted(texts, index, complain)


def listed(names: Sequence[str]) -> str:
    shown = [quoted(name) for name in names[:8]] + ["more"] * (len(names) > 8)
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
