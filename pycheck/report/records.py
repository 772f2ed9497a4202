"""Results as the JSON of `--json`."""

from dataclasses import asdict
from typing import Any

from pycheck.checker.verdicts import Result


def record(result: Result) -> dict[str, Any]:
    return {**asdict(result), "ok": result.ok, "seconds": round(result.seconds, 4)}
