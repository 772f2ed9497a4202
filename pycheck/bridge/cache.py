"""What is kept between runs: the user's cache folder, its locks, and the results of jobs."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from pycheck.errors import InputError
from pycheck.files import write_atomically

CACHE_SETTING = "PYCHECK_CACHE"


def cache_folder() -> Path:
    """Where Lean, and whatever is built outside a checkout, is kept."""
    return Path(os.environ.get(CACHE_SETTING) or user_cache_path("pycheck")).absolute()


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Wait until no other process holds the lock in this file."""
    lock = FileLock(file)
    try:
        lock.acquire()
    except OSError as error:
        raise InputError(f"cannot write in {file.parent}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


class Cache:
    """Each job's last result, with a key for all that it depends on.

    It lives among a Lake project's build products. Values are JSON, and never `None`.
    """

    def __init__(self, project: Path) -> None:
        self._folder = project / ".lake" / "pycheck"

    def get(self, job: str, key: list[str]) -> Any:
        """`None` if the job's last result has another key, or is missing or damaged."""
        try:
            kept_key, value = json.loads((self._folder / f"{job}.json").read_bytes())
        except OSError, ValueError:
            return None
        return value if kept_key == key else None

    def put(self, job: str, key: list[str], value: Any) -> None:
        write_atomically(self._folder / f"{job}.json", json.dumps([key, value]))
