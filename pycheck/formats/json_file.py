"""JSON files: the native format, Gymnasium's tables, and arrays under the keys of other tools."""

import json
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np

from pycheck.errors import InputError
from pycheck.formats.arrays import REWARD_KEYS, named_arrays, reward_key
from pycheck.formats.nested import depth, gymnasium_table, native_tables
from pycheck.formats.numerals import quoted
from pycheck.formats.table import Contents, Options, Text

MAX_NESTING = 100
_NO_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def read(path: Path, options: Options) -> Contents:
    document = _parsed(Text(path))
    if not isinstance(document, dict) or any(key.isdecimal() for key in document):
        return _gymnasium(document, [], options)
    keys = list(document)
    folded = {key.lower(): key for key in keys}
    if "p" in folded and not options.reward and not folded.keys() & set(REWARD_KEYS):
        return _gymnasium(document.pop(folded["p"]), list(document), options)
    if "transitions" not in folded or options.layout not in (None, "state-first"):
        contents = named_arrays(keys, document.__getitem__, options)
    else:
        P, R = (
            document.pop(folded["transitions"]),
            document.pop(reward_key(list(document), options)),
        )
        contents = Contents(native_tables(P, R), layered=depth(P) > 3)
        contents.note_unused("key", document)
    contents.literal = "transitions" in folded
    return contents


def _gymnasium(table: Any, other_keys: list[str], options: Options) -> Contents:
    contents = Contents([gymnasium_table(table)])
    contents.choose_reward(["reward"], options.reward)
    contents.note_unused("key", other_keys)
    return contents


def _parsed(text: Text) -> Any:
    """Numbers stay the text that they are written as."""
    brackets = text.source.text.encode().translate(None, _NO_BRACKETS)
    opening = np.isin(np.frombuffer(brackets, np.uint8), list(b"[{"))
    if np.cumsum(np.where(opening, 1, -1)).max(initial=0) > MAX_NESTING:
        raise InputError(f"brackets are nested beyond the limit of {MAX_NESTING} levels")
    try:
        return json.loads(
            text.source.text,
            parse_float=intern,
            parse_int=intern,
            parse_constant=intern,
            object_pairs_hook=_without_repeats,
        )
    except json.JSONDecodeError as error:
        raise text.error(error.lineno - 1, f"this is not JSON: {error.msg}", error.colno) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise InputError(f"the key {quoted(key)} stands twice")
        members[key] = value
    return members
