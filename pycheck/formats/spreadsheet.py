"""Transition tables in CSV, as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from sys import intern
from unicodedata import normalize

from pycheck.formats.numerals import Numerals, quoted
from pycheck.formats.table import (
    Complaint,
    Contents,
    Options,
    Table,
    Text,
    converted,
    index,
    listed,
    truth,
)
from pycheck.numbers.runs import Indices

_SPELLINGS = {
    "state": "s idstatefrom statefrom fromstate from source src currentstate",
    "action": "a idaction choice",
    "next_state": "nextstate next idstateto stateto tostate to target successor destination dst "
    "s' state' sprime snext n",
    "probability": "p prob pr transitionprobability",
    "reward": "r rewards",
    "done": "terminal terminated",
}
_ROLES = {word: role for role, words in _SPELLINGS.items() for word in [role, *words.split()]}
_NEEDED = ("state", "action", "next_state", "probability")
_DELIMITERS = ",;\t| "
_HEADER_WITHIN = 100
_NUMERIC = re.compile(r"[-+−\d.,\s]*(?:\de[-+]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}([., '’\xa0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def read(path: Path, options: Options) -> Contents:
    text = Text(path)
    lines = text.lines()
    header_line, delimiter, names = _header(text, lines)
    cells, line_of = _cells(text, lines, header_line, delimiter, names)
    complain, contents = text.complaint(line_of), Contents([])
    columns = {name: cells[at :: len(names)] for at, name in enumerate(names) if name}
    by_role = {role: name for name in columns if (role := _role(name))}
    others = [name for name in columns if not _role(name)]
    reward = by_role.pop("reward", None)
    if options.reward is not None or not (reward or others):
        candidates = [reward, *others] if reward else others
        chosen = contents.choose_reward(candidates, options.reward)
        reward = None if chosen is None else candidates[chosen]
    elif reward:
        contents.note_unused("column", others)
    else:
        contents.doubt_reward(others)

    state, action, successor, probability = (columns[by_role[role]] for role in _NEEDED)
    pay = columns[reward] if reward else ["0"] * len(state)
    style = _NumberStyle({*probability, *pay}, delimiter)
    probabilities, rewards = Numerals(), Numerals()
    visited, state_names = _numbered(state + successor, style, text.complaint(line_of * 2))
    taken, action_names = _numbered(action, style, complain)
    table = Table(
        int(visited.max(initial=0)) + 1,
        int(taken.max(initial=0)) + 1,
        *(visited[: len(state)], taken, visited[len(state) :]),
        converted(probability, lambda cell: probabilities[style.plain(cell)], complain),
        *(probabilities, rewards, complain),
        transition_reward=converted(pay, lambda cell: rewards[style.plain(cell)], complain),
    )
    for kind, labels in (("state", state_names), ("action", action_names)):
        if labels:
            table.names[kind] = labels
            contents.notes.append(f"{kind}s numbered from 0 in the order {listed(labels)}")
    if "done" in by_role:
        table.ends = converted(columns[by_role["done"]], truth, complain) == 1
    contents.tables.append(table)
    return contents


def _role(name: str) -> str | None:
    return _ROLES.get(re.sub(r"\(.*\)|[^a-z0-9']", "", name.lower().replace("’", "'")))


def _rows(
    text: Text, lines: list[str], first: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield first + reader.line_num - 1, row
    except csv.Error as error:
        raise text.error(first + reader.line_num - 1, f"this is not CSV: {error}") from None


def _header(text: Text, lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names the columns, whatever title stands above it."""
    closest: tuple[int, list[str]] = 0, list(_NEEDED)
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            _, row = next(_rows(text, [line], 0, delimiter))
            names = [name.strip() for name in row]
            roles = [_role(name) or name for name in names if name]
            if missing := [role for role in _NEEDED if role not in roles]:
                closest = min(closest, (number, missing), key=lambda found: len(found[1]))
            elif len(set(roles)) < len(roles):
                twice = next(role for role in roles if roles.count(role) > 1)
                raise text.error(number, f"two columns stand for {quoted(twice)}")
            else:
                return number, delimiter, names
    example = ",".join([*_NEEDED, "reward"])
    raise text.error(
        closest[0], f"the header lacks {listed(closest[1])}; a full one is `{example}`"
    )


def _cells(
    text: Text, lines: list[str], header_line: int, delimiter: str, names: list[str]
) -> tuple[list[str], list[int]]:
    """The cells of all rows in one list, and each row's line."""
    cells: list[str] = []
    line_of, width = [], len(names)
    named = max(at for at, name in enumerate(names) if name) + 1
    for number, row in _rows(text, lines, header_line + 1, delimiter):
        if not "".join(row).strip() or row[0].startswith("#") or row == names:
            continue
        if len(row) < named or "".join(row[named:]).strip():
            raise text.error(number, f"the header has {named} columns, but this has {len(row)}")
        cells += map(intern, (row + [""] * width)[:width] if len(row) != width else row)
        line_of.append(number)
    return cells, line_of


def _numbered(
    cells: list[str], style: _NumberStyle, complain: Complaint
) -> tuple[Indices, list[str]]:
    """Numbers stand for themselves. Names count from 0 in the order in which they appear."""
    if not cells or _NUMERIC.fullmatch(cells[0]):
        return converted(cells, lambda cell: index(style.plain(cell)), complain), []
    names: dict[str, tuple[int, str]] = {}

    def position(cell: str) -> int:
        if _NUMERIC.fullmatch(name := normalize("NFC", cell.strip())):
            raise ValueError(f"expected a name, like {quoted(cells[0])}, found {quoted(cell)}")
        number, first = names.setdefault(name.casefold(), (len(names), name))
        if name != first:
            raise ValueError(f"{quoted(name)} and {quoted(first)} differ only in letter case")
        return number

    return converted(cells, position, complain), [name for _, name in names.values()]


class _NumberStyle:
    """Whether `,` or `.` is the decimal mark, as far as the file's numbers settle that."""

    def __init__(self, cells: set[str], delimiter: str) -> None:
        marks = {mark for cell in cells if (mark := self._evident_mark(cell.strip(" %")))}
        if not marks and delimiter == "," and not any("," in cell for cell in cells):
            marks = {"."}
        self._mark = marks.pop() if len(marks) == 1 else None

    @staticmethod
    def _evident_mark(cell: str) -> str | None:
        marks = [char for char in cell if char in ".,"]
        if not marks or (_GROUPED.fullmatch(cell) and marks == [cell[-4]]):
            return None
        return marks[-1] if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]]

    def plain(self, cell: str) -> str:
        """With a decimal point, and without thousands separators or a percent sign."""
        if cell.isdecimal():
            return cell
        number = cell.strip().removesuffix("%").strip()
        mark = self._evident_mark(number) or self._mark
        if mark is None and re.search("[.,]", number):
            raise ValueError(
                f"{quoted(cell)} may be thousands or a fraction; write it unmistakably"
            )
        if (grouped := _GROUPED.fullmatch(number)) and grouped[1] != mark:
            number = number.replace(grouped[1], "")
        if number.count(",") == 1 and mark == ",":
            number = number.replace(",", ".")
        return f"{number}e-2" if cell.strip().endswith("%") else number
