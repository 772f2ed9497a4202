"""Exact values at horizon 50, gains and hitting times, against Storm's exact mode.

    pip install -e ".[benchmarks]" && python benchmarks/storm.py

Times are CPU times. Each run is a process with a time limit. Storm's is long enough to show whether
the target is met. The script fails if two answers differ.
"""

import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # So that all work is on the thread that is timed.

import scipy.sparse.linalg  # noqa: F401  (Imports count in the whole process, not in solving.)
import storm_peer
from storm_models import FAMILIES, write_drn
from timing import figure, machine, table

import pycheck
from pycheck.mdp.gain import optimal_gain
from pycheck.mdp.hitting import hitting_times
from pycheck.mdp.induction import optimal_values
from pycheck.mdp.model import Model
from pycheck.process import prepare_process

TASKS = {"horizon": "V* at horizon 50", "gain": "gain", "hitting": "hitting time"}
SIZES, WHOLE_PROCESS_SIZE = (100, 1000, 10_000), 20_000
SMALLER_SIZES = {("random", "gain"): (30,)}
"""So that answers get compared where Storm finishes none of the others."""
COMPARED_STATES = 100
PATIENCE, MOST_RUNS = 1.5, 50
OUR_LIMIT = 200
SOLVING_MARGIN, PROCESS_MARGIN = 11, 2.5
"""Storm may run this many times as long as pycheck did, if that is beyond its limit."""

Run = tuple[float, list[str]]
"""Seconds, and the answers."""
Measure = Callable[[Path, str, int], Run]


@dataclass
class Bench:
    folder: Path
    limit: int

    def file(self, family: str, states: int) -> Path:
        if not (path := self.folder / f"{family}{states}.drn").exists():
            write_drn(family, states, path)
        return path

    def row(
        self, family: str, task: str, states: int, tools: tuple[Measure, Measure], margin: float
    ) -> list[object]:
        print(f"{family}, {task}, {states:,} states", file=sys.stderr)
        storm, own = (partial(tool, self.file(family, states), task, states) for tool in tools)
        case = [family, TASKS[task], f"{states:,}"]
        if not (ours := _limited(own, OUR_LIMIT)):
            return [*case, "not run", f"> {OUR_LIMIT * 1000:,}", "", ""]
        limit = max(self.limit, ceil(margin * ours[0]))
        if not (theirs := _limited(storm, limit)):
            return [
                *case,
                f"> {limit * 1000:,}",
                ours[0] * 1000,
                f"> {figure(limit / ours[0])}",
                "",
            ]
        if ours[1] != theirs[1]:
            sys.exit(f"the answers differ: {family}, {task}, {states} states")
        return [*case, theirs[0] * 1000, ours[0] * 1000, theirs[0] / ours[0], "equal"]


def _limited(measure: Callable[[], Run], seconds: int) -> Run | None:
    """`None` if the system stopped it. One second more is allowed, for reading the model."""
    ours, theirs = multiprocessing.Pipe()

    def child() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 1, seconds + 1))
        try:
            theirs.send(measure())
        except subprocess.CalledProcessError as error:
            sys.exit(0 if error.returncode == -9 else 1)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    theirs.close()
    try:
        return ours.recv()
    except EOFError:
        process.join()
        if process.exitcode not in (0, -9):
            sys.exit("a run failed")
        return None


def _compared(states: int) -> range:
    return range(0, states, max(1, states // COMPARED_STATES))


def _least(
    fresh: Callable[[], Any],
    work: Callable[[Any], Any],
    clock: Callable[[], float] = time.thread_time,
) -> tuple[float, Any]:
    """The least time of several runs, and a result. Making each run's input is not timed.

    Under a CPU limit Linux makes the process's clock coarse, but not the thread's.
    """
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < PATIENCE:
        given, start = fresh(), clock()
        result = work(given)
        times.append(clock() - start)
    return min(times), result


def _unsolved(model: Model, horizon: int | None = None) -> Model:
    return Model([replace(model.layer(1))], horizon)


def storm_solving(path: Path, task: str, states: int) -> Run:
    seconds, result = _least(partial(storm_peer.read, path), partial(storm_peer.solve, task=task))
    return seconds, [str(result.get_value(state)) for state in _compared(states)]


def our_solving(path: Path, task: str, states: int) -> Run:
    solve = {
        "horizon": lambda model: optimal_values(model, 1),
        "gain": lambda model: optimal_gain(model).gain,
        "hitting": lambda model: hitting_times(model, states - 1).times,
    }[task]
    loaded = pycheck.load_model(path, reward="r")
    seconds, values = _least(partial(_unsolved, loaded, 50 if task == "horizon" else None), solve)
    return seconds, [str(values[state]) for state in _compared(states)]


def _process(*words: object) -> Run:
    """The answer is the last word of the first line printed."""
    command = [sys.executable, *map(str, words)]
    run = partial(subprocess.run, check=True, capture_output=True, text=True)
    seconds, finished = _least(lambda: command, run, _children_time)
    return seconds, finished.stdout.splitlines()[0].split()[-1:]


def _children_time() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def storm_process(path: Path, task: str, states: int) -> Run:
    return _process(storm_peer.__file__, path, task)


def our_process(path: Path, task: str, states: int) -> Run:
    more = {"horizon": ["--horizon", 50], "gain": [], "hitting": ["--target", states - 1]}[task]
    return _process("-m", "pycheck", "solve", path, "--reward", "r", *more)


def main() -> None:
    parser = ArgumentParser(description="pycheck against Storm's exact mode")
    parser.add_argument(
        "--limit", type=int, default=20, help="least CPU seconds for a run of Storm"
    )
    limit, cases = parser.parse_args().limit, list(product(FAMILIES, TASKS))
    prepare_process()
    with tempfile.TemporaryDirectory() as folder:
        # Both tools start as installed programs do, from compiled bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        del os.environ["OPENBLAS_NUM_THREADS"]  # A whole process has the threads that a user's has.
        bench = Bench(Path(folder), limit)
        for warm_up in (storm_process, our_process):
            warm_up(bench.file("random", 50), "hitting", 50)
        header = ["Model", "Quantity", "States", "Storm (ms)", "pycheck (ms)", "Ratio", "Answers"]
        rows = [
            bench.row(*case, states, (storm_solving, our_solving), SOLVING_MARGIN)
            for case in cases
            for states in (*SMALLER_SIZES.get(case, ()), *SIZES)
        ]
        print(f"{machine()}\n\nSolving a loaded model\n\n{table(header, rows)}\n", flush=True)
        tools = storm_process, our_process
        rows = [bench.row(*case, WHOLE_PROCESS_SIZE, tools, PROCESS_MARGIN) for case in cases]
        print(f"The whole process\n\n{table(header, rows)}")


if __name__ == "__main__":
    main()
