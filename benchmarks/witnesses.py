"""Re-checking a saved witness against solving, in Python and as a whole process.

    python benchmarks/witnesses.py

Times are CPU times. The script fails unless each claim is proved.
"""

import os
import sys
import tempfile
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle threads would add to the time of solving.

import scipy.sparse.linalg  # noqa: F401  (Imports count in the whole process, not in solving.)
from storm_models import FAMILIES, write_drn
from timing import cpu_seconds_in_turns, machine, process_seconds, table

import pycheck
from pycheck.checker.builtins import NAMES
from pycheck.checker.decide import Checker
from pycheck.errors import Source
from pycheck.language.certificate import Loader
from pycheck.mdp.model import Model
from pycheck.process import prepare_process
from pycheck.search.strategy import SeededSearch

SIZES = (100, 1000, 2000, 10_000)


def row(family: str, quantity: str, states: int, folder: Path) -> list[object]:
    path, saved = folder / "model.drn", folder / "saved" / "solution.cert"
    write_drn(family, states, path)
    solution = pycheck.solve(path, reward="r", target=None if quantity == "gain" else states - 1)
    solution.save(saved)
    size = sum(file.stat().st_size for file in saved.parent.iterdir())
    load, _, witnessed = saved.read_text().partition("\n")
    bare = f"claim solution: {solution.term()} == {solution.value}"
    (unaided := saved.with_name("unaided.cert")).write_text(f"{load}\n{bare}")
    model = pycheck.load_model(path, reward="r")
    sources = (Source("saved", text, saved.parent) for text in (bare, witnessed))
    solving, checking = cpu_seconds_in_turns([partial(_prove, each, model) for each in sources])
    command = [sys.executable, "-m", "pycheck", "verify"]
    processes = [process_seconds([*command, str(file)]) * 1000 for file in (unaided, saved)]
    case = [family, quantity, f"{states:,}", size / 1000]
    return [*case, solving * 1000, checking * 1000, solving / checking, *processes]


def _prove(source: Source, model: Model) -> None:
    unsolved = Model([replace(model.layer(1))], None)
    (claim,) = Loader(NAMES).read(source, {"M": unsolved}).statements
    assert Checker(SeededSearch()).decide(claim).ok


def main() -> None:
    prepare_process()
    rows = []
    with tempfile.TemporaryDirectory() as bytecode:
        # pycheck starts as an installed program does, from compiled bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        for case in product(FAMILIES, ("gain", "hitting time"), SIZES):
            print(*case, file=sys.stderr)
            with tempfile.TemporaryDirectory() as folder:
                rows.append(row(*case, Path(folder)))
    header = ["Model", "Quantity", "States", "Saved (kB)", "Solving (ms)", "Re-checking (ms)"]
    header += ["Ratio", "`verify`, solving (ms)", "`verify`, re-checking (ms)"]
    print(f"{machine()}\n\n{table(header, rows)}")


if __name__ == "__main__":
    main()
