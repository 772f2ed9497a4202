"""The committed record of the headline statements and of the definitions under them."""

import difflib
import hashlib
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from pycheck.bridge.steps import Fault
from pycheck.files import read_text, write_atomically

PINS_FILE = "statements.pins"

_HEADER = """\
# The headline theorems, then every definition under them, as Lean elaborated them. The digest
# covers what the text leaves implicit. Review a change here as a change of what is claimed.
# Written by `pycheck export --pin` or `pycheck audit --pin`.
"""
_ENTRY = re.compile(r"^(\w+) (.+) \[(\w+)\]\n((?:  .*\n?)*)", re.MULTILINE)


@dataclass(frozen=True)
class Pin:
    kind: str
    name: str
    digest: str
    text: str
    place: str = ""

    @classmethod
    def of_term(cls, kind: str, name: str, term: str, text: str, place: str) -> Pin:
        digest = hashlib.sha256(term.encode()).hexdigest()[:32]
        lines = (f"  {line}".rstrip() for line in text.splitlines() if line.strip())
        return cls(kind, name, digest, "".join(f"{line}\n" for line in lines), place)

    def __str__(self) -> str:
        return f"{self.kind} {self.name} [{self.digest}]\n{self.text}"


def write_pins(path: Path, pins: list[Pin]) -> bool:
    """In an order that moving a declaration does not change. Returns whether the file changed."""
    ordered = sorted(pins, key=lambda pin: (pin.kind != "theorem", pin.name))
    text = "\n".join([_HEADER, *map(str, ordered)])
    if changed := not path.exists() or read_text(path) != text:
        write_atomically(path, text)
    return changed


def read_pins(path: Path) -> list[Pin]:
    return [Pin(*entry) for entry in _ENTRY.findall(read_text(path))] if path.exists() else []


def compare_pins(pinned: list[Pin], current: list[Pin], *, same_lean: bool) -> list[Fault]:
    """Another version of Lean may print the same term otherwise, so only digests count there."""
    before = {pin.name: pin for pin in pinned}
    faults = []
    for pin in current:
        old = before.pop(pin.name, None)
        if old is None:
            faults.append(Fault(pin.name, f"is not pinned:\n{diff('', pin.text)}", pin.place))
        elif old.text != pin.text and (same_lean or old.digest != pin.digest):
            message = f"differs from its pin:\n{diff(old.text, pin.text)}"
            faults.append(Fault(pin.name, message, pin.place))
        elif old.digest != pin.digest:
            message = "differs from its pin in an instance, an implicit argument or a notation"
            faults.append(Fault(pin.name, message, pin.place))
    for old in before.values():
        fate = "was deleted or renamed" if old.kind == "theorem" else "is no longer used"
        faults.append(Fault(old.name, f"is pinned, but {fate}:\n{diff(old.text, '')}"))
    return faults


def diff(old: str, new: str) -> str:
    """The changed lines, marked with - and +, among a few of their neighbours."""
    old_lines, new_lines = (textwrap.dedent(text).splitlines() for text in (old, new))
    lines = list(difflib.unified_diff(old_lines, new_lines, lineterm="", n=2))[3:]
    return "\n".join("  ..." if line[0] == "@" else f"{line[0]} {line[1:]}" for line in lines)
