"""Time and memory of `load` for a quarter of a million transitions, and for a million.

Run `python benchmarks/loading.py` on Linux, whose /proc tells a process's peak memory.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from storm_models import random_sparse, write_drn
from timing import machine, table

TRANSITIONS = (250_000, 1_000_000)
PER_STATE, ACTIONS = 12, 4
MEASURE = """
import re, sys, time
from pycheck import load_model

def used():
    peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
    return time.process_time(), int(peak) / 1024

before = used()
load_model(sys.argv[1], reward="r" if sys.argv[1].endswith(".drn") else None)
print(*(end - start for start, end in zip(before, used())))
"""


def write_csv(path: Path, transitions: int) -> None:
    lines = ["state,action,next_state,probability,reward"]
    for s, actions in enumerate(random_sparse(transitions // PER_STATE)):
        for a, (reward, row) in enumerate(actions):
            lines += [f"{s},{a},{n},{float(p)},{float(reward)}" for n, p in row.items()]
    path.write_text("\n".join(lines))


def write_prism(path: Path, transitions: int) -> None:
    states, lines = transitions // PER_STATE, []
    for s, actions in enumerate(random_sparse(states)):
        for a, (_, row) in enumerate(actions):
            lines += [f"{s} {a} {n} {float(p)}" for n, p in row.items()]
    path.write_text("\n".join([f"{states} {states * ACTIONS} {len(lines)}", *lines]))


def write_gymnasium(path: Path, transitions: int) -> None:
    outcomes = [
        [[[float(p), n, float(reward), False] for n, p in row.items()] for reward, row in actions]
        for actions in random_sparse(transitions // PER_STATE)
    ]
    path.write_text(json.dumps(outcomes))


def dense(transitions: int) -> dict[str, np.ndarray]:
    """Floats such as 7/2503, whose rows sum to 1 only once they are read as fractions."""
    states, rng = round((transitions / ACTIONS) ** 0.5), np.random.default_rng(0)
    weights = rng.integers(1, 10, (states, ACTIONS, states))
    rewards = rng.integers(0, 100, (states, ACTIONS)) / 100
    return {"transitions": weights / weights.sum(axis=2, keepdims=True), "rewards": rewards}


def write_native(path: Path, transitions: int) -> None:
    path.write_text(json.dumps({key: part.tolist() for key, part in dense(transitions).items()}))


WRITERS = {
    "table.csv": write_csv,
    "storm.drn": lambda path, transitions: write_drn("random", transitions // PER_STATE, path),
    "prism.tra": write_prism,
    "gymnasium.json": write_gymnasium,
    "native.json": write_native,
    "dense.npz": lambda path, transitions: np.savez(path, **dense(transitions)),
}


def measured(path: Path) -> list[float]:
    """CPU seconds and peak megabytes of a fresh process, beyond those of the imports."""
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, path], text=True)
    return [float(word) for word in printed.split()]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            figures = []
            for transitions in TRANSITIONS:
                write(path := Path(folder, name), transitions)
                figures += measured(path)
            rows.append([name, *figures, figures[2] / figures[0], figures[3] / figures[1]])
    sizes = [f"{count:,}: {unit}" for count in TRANSITIONS for unit in ("s", "MB")]
    print(f"{machine()}\n\n{table(['File', *sizes, 'Time grows', 'Memory grows'], rows)}")


if __name__ == "__main__":
    main()
