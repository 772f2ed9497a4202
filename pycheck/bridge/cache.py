"""Results that are kept between runs, each with a key for all that it depends on."""

import json
from pathlib import Path
from typing import Any

from pycheck.files import write_atomically


class Cache:
    """It lives among a Lake project's build products. Values are JSON, and never `None`."""

    def __init__(self, project: Path) -> None:
        self._folder = project / ".lake" / "pycheck"

    def get(self, job: str, key: list[str]) -> Any:
        """`None` if the job's last result has another key, or is missing or damaged."""
        try:
            kept_key, value = json.loads((self._folder / f"{job}.json").read_bytes())
        except (OSError, ValueError):
            return None
        return value if kept_key == key else None

    def put(self, job: str, key: list[str], value: Any) -> None:
        write_atomically(self._folder / f"{job}.json", json.dumps([key, value]))
