"""Runs Lean on a file of theorems."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from pycheck.bridge.build import lake_build
from pycheck.bridge.lake import LakeProject
from pycheck.bridge.sources import lean_project

LIBRARY = "RLBounds.Replay"
_STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
_AXIOMS = re.compile(r"'.*' (?:does not depend on any axioms|depends on axioms: \[(.*)\])", re.S)


@dataclass(frozen=True)
class Answers:
    sound: set[int]
    """The lines at which `#print axioms` named only the standard axioms. A theorem whose proof
    fails, or rests on one that fails, has `sorryAx` as well."""
    errors: dict[int, str]
    """The first error on each line."""
    trouble: str
    """What Lean said besides, if it did not end in order."""


def check(file: Path) -> Answers:
    project = LakeProject(lean_project())
    built = lake_build(project.toolchain, project.folder, [LIBRARY])
    if built.returncode != 0:
        return Answers(set(), {}, f"the library does not build:\n{built.stdout}")
    run = project.lake("env", "lean", "--json", file.absolute())
    sound, errors = set(), dict[int, str]()
    for line in run.stdout.split("\n")[:-1]:
        message = json.loads(line)
        at, text = message["pos"]["line"], message["data"]
        if message["severity"] == "error":
            errors.setdefault(at, text)
        elif (listed := _AXIOMS.fullmatch(text)) and (
            set(re.findall(r"[^\s,]+", listed[1] or "")) <= _STANDARD_AXIOMS
        ):
            sound.add(at)
    stopped = f"Lean stopped with status {run.returncode}. {run.stderr.strip()[:300]}".strip()
    return Answers(sound, errors, stopped if run.returncode not in (0, 1) or run.stderr else "")
