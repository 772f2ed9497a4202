"""What `lean --json` prints."""

import json
from typing import NamedTuple


class Message(NamedTuple):
    line: int
    severity: str
    """`information`, `warning` or `error`."""
    text: str


def message_in(output: str) -> Message | None:
    """From one line of output. `None` if it is something else, or was cut short."""
    try:
        said = json.loads(output)
        return Message(said["pos"]["line"], said["severity"], said["data"])
    except ValueError, LookupError, TypeError:
        return None
