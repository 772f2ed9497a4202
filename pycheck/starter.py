"""Starts a user's folder with a certificate and a CI workflow."""

import json
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import urlsplit

from pycheck.errors import InputError
from pycheck.files import read_text, write_atomically
from pycheck.verification import PathLike

_TEMPLATES = Path(__file__).with_name("templates")
REQUIREMENTS = "pycheck-requirements.txt"


def init(folder: PathLike = ".", requirement: str | None = None) -> list[Path]:
    """Write the starting files, and list them. No file is overwritten.

    `requirement` tells pip where CI gets pycheck; by default, from where this copy came.
    """
    root = Path(folder)
    files = {
        root / "certificates/bounds.cert": read_text(_TEMPLATES / "bounds.cert"),
        root / ".github/workflows/pycheck.yml": read_text(_TEMPLATES / "workflow.yml"),
        root / REQUIREMENTS: "# Where CI gets pycheck: a git URL, or the path of a wheel.\n"
        f"{requirement or _origin()}\n",
    }
    if taken := [str(path) for path in files if path.exists()]:
        raise InputError(f"nothing was written, as these exist already: {', '.join(taken)}")
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)


def _origin() -> str:
    """Never the bare name: on an index, that may be a stranger's package."""
    records = (
        installed.read_text("direct_url.json") for installed in distributions(name="pycheck")
    )
    record = json.loads(next(records, None) or "{}")
    url = urlsplit(record.get("url", ""))
    if url.scheme != "https" or "vcs_info" not in record:
        return "./pycheck.whl  # replace this"
    # The file will be committed, so it must not carry a token.
    public = url._replace(netloc=url.netloc.rpartition("@")[2], query="").geturl()
    return f"pycheck @ git+{public}@{record['vcs_info']['commit_id']}"
