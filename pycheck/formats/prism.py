"""PRISM's explicit files: transitions in `.tra`, and rewards in `.srew` and `.trew` beside it."""

import re
from pathlib import Path
from sys import intern

import numpy as np

from pycheck.errors import InputError
from pycheck.formats.numerals import Numerals, quoted
from pycheck.formats.table import Contents, Options, Table, Text, converted, index, indices
from pycheck.numbers.runs import Indices

_REWARD_SUFFIXES = (".srew", ".trew")
_NAME = re.compile(r'#\s*reward structure:?\s*"(.+)"', re.IGNORECASE)
_OTHER_KIND = re.compile(r"#\s*transitions\s*\((?!mdp\)|dtmc\))(.*)\)", re.IGNORECASE)


def read(path: Path, options: Options) -> Contents:
    """Any of a model's files stands for the model; a reward file also chooses its reward."""
    model_path = path if path.suffix.lower() == ".tra" else _model_of(path)
    if model_path is None:
        raise InputError("there is no `.tra` file that this belongs to")
    table = _transitions(_Listing(Text(model_path)))
    contents, structures = Contents([table]), _reward_structures(model_path)
    own = next((name for name, files in structures.items() if path in files), None)
    chosen = contents.choose_reward(list(structures), options.reward or own)
    for file in [] if chosen is None else list(structures.values())[chosen]:
        add = _add_state_rewards if file.suffix.lower() == ".srew" else _add_transition_rewards
        add(table, _Listing(Text(file)))
    return contents


class _Listing:
    """A line of counts, the last of which counts the lines after it, and those lines' columns."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self._header_line, self.counts = 0, list[str]()
        self._cells: list[str] = []
        lines: list[int] = []
        for number, line in enumerate(text.lines()):
            if not (words := line.partition("#")[0].split()):
                if other := _OTHER_KIND.match(line):
                    raise text.error(
                        number, f"the type must be MDP or DTMC, not {quoted(other[1])}"
                    )
            elif not self.counts:
                self._header_line, self.counts = number, words
                if len(words) not in (2, 3) or not all(word.isdecimal() for word in words):
                    raise text.error(number, "expected two or three counts, such as `6 10 16`")
                self._width = len(words) + (not text.source.name.lower().endswith(".srew"))
            elif self._width <= len(words) <= self._width + 1:
                self._cells += map(intern, words[: self._width])
                lines.append(number)
            else:
                raise text.error(number, f"expected {self._width} columns, found {len(words)}")
        if not self.counts:
            raise text.error(0, "the file has only comments")
        self.complain = text.complaint(lines)
        self.require_count(-1, len(lines), "lines follow")

    def require_count(self, position: int, found: int, what: str) -> None:
        if self.counts[position] != str(found):
            message = f"the header says {quoted(self.counts[position])}, but {found} {what}"
            raise self.text.error(self._header_line, message)

    def indices(self, column: int) -> Indices:
        return indices(self._cells[column :: self._width], self.complain)

    def numbers(self, numerals: Numerals) -> Indices:
        last = self._cells[self._width - 1 :: self._width]
        return converted(last, numerals.__getitem__, self.complain)

    def transitions(self) -> tuple[Indices, Indices, Indices]:
        """States, actions and successors. A Markov chain has no column for actions."""
        state = self.indices(0)
        action = self.indices(1) if self._width == 4 else np.zeros_like(state)
        return state, action, self.indices(self._width - 2)


def _transitions(listing: _Listing) -> Table:
    state, action, successor = listing.transitions()
    try:
        states, actions = index(listing.counts[0]), int(action.max(initial=0)) + 1
    except ValueError as error:
        raise InputError(str(error)) from None
    if len(listing.counts) == 3:
        listing.require_count(1, len(np.unique(state * actions + action)), "choices follow")
    probabilities = Numerals()
    probability = listing.numbers(probabilities)
    columns = state, action, successor, probability
    return Table(states, actions, *columns, probabilities, Numerals(), listing.complain)


def _add_state_rewards(table: Table, listing: _Listing) -> None:
    listing.require_count(0, table.states, "states are in the model")
    rewards = _placed(listing, listing.indices(0), np.arange(table.states), table.rewards)
    table.choice_rewards.append(rewards[:, None])


def _add_transition_rewards(table: Table, listing: _Listing) -> None:
    def key(state: Indices, action: Indices, successor: Indices) -> Indices:
        inside = (np.maximum(state, successor) < table.states) & (action < table.actions)
        return np.where(inside, (state * table.actions + action) * table.states + successor, -1)

    listing.require_count(0, table.states, "states are in the model")
    wanted = key(table.state, table.action, table.successor)
    table.transition_reward = _placed(listing, key(*listing.transitions()), wanted, table.rewards)


def _placed(listing: _Listing, keys: Indices, wanted: Indices, numerals: Numerals) -> Indices:
    """The reward for each wanted key; 0 where the listing has none."""
    if (unknown := ~np.isin(keys, wanted)).any():
        raise listing.complain(int(unknown.argmax()), "the model has no such state or transition")
    order = np.argsort(keys, kind="stable")
    if len(repeated := np.flatnonzero(np.diff(keys[order]) == 0)):
        raise listing.complain(order[repeated[0] + 1], "this reward is given twice")
    rewards: Indices = np.append(listing.numbers(numerals)[order], numerals["0"])
    found = np.searchsorted(keys[order], wanted)
    return rewards[np.where(np.isin(wanted, keys), found, -1)]


def _model_of(path: Path) -> Path | None:
    """PRISM numbers the reward files of `model.tra` as `model1.srew`, `model2.srew`, and so on."""
    stem = path.stem
    while not (model := path.with_name(f"{stem}.tra")).exists():
        if not stem[-1:].isdigit():
            return None
        stem = stem[:-1]
    return model


def _reward_structures(model: Path) -> dict[str, list[Path]]:
    """Each goes by the name in its files' first comment, or else by their stem."""
    by_stem: dict[str, list[Path]] = {}
    for file in sorted(model.parent.iterdir()):
        if file.suffix.lower() in _REWARD_SUFFIXES and _model_of(file) == model:
            by_stem.setdefault(file.stem, []).append(file)
    structures: dict[str, list[Path]] = {}
    for stem, files in by_stem.items():
        names = [found[1] for file in files if (found := _NAME.search(Text(file).source.text))]
        structures[names[0] if names and names[0] not in structures else stem] = files
    return structures
