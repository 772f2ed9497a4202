"""Reading and writing users' files."""

import os
from pathlib import Path

from pycheck.errors import InputError, Place, suggestion

BUNDLED = "pycheck:"
MAX_BYTES = 1 << 30
"""Of a model or a witness in a file, and of the arrays that an archive expands to."""


def locate(name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """A path from `folder`; or, after `pycheck:`, among the certificates that come with pycheck."""
    if not (text := os.fspath(name)).startswith(BUNDLED):
        return folder / text
    package = Path(__file__).parent
    # A wheel has them inside the package, and a checkout beside it.
    home = package if (package / "certificates").is_dir() else package.parent
    return home / "certificates" / text.removeprefix(BUNDLED)


def read_text(path: Path, place: Place | None = None) -> str:
    """The text of a UTF-8 file. `place` is where the file was asked for."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}: line {line} is not UTF-8; save the file as UTF-8", place
        ) from None
    except OSError as error:
        hint = similar_file(path) if isinstance(error, FileNotFoundError) else ""
        raise InputError(f"cannot read {path}: {error.strerror}{hint}", place) from None


def similar_file(missing: Path) -> str:
    """The end of a message about a file that does not exist."""
    return suggestion(missing.name, (each.name for each in missing.parent.glob("*")))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file whole, or leave it as it was."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
