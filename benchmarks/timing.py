"""What the benchmarks share: CPU timers, and Markdown tables."""

import platform
import resource
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path


def cpu_seconds(work: Callable[[], object], repeats: int = 5, patience: float = 2) -> float:
    """The least CPU time of several runs. No run starts once `patience` seconds are spent."""
    return _least(time.process_time, work, repeats, patience)


def cpu_seconds_in_turns(
    works: Sequence[Callable[[], object]], turns: int = 20, patience: float = 4
) -> list[float]:
    """The same for each of several. They take turns, so a slow spell of the machine hits all."""
    start = time.process_time()
    rounds: list[list[float]] = []
    while len(rounds) < turns and time.process_time() - start < patience:
        rounds.append([cpu_seconds(work, patience=patience / turns) for work in works])
    return [min(times) for times in zip(*rounds, strict=True)]


def process_seconds(command: Sequence[str], repeats: int = 5, patience: float = 5) -> float:
    """The least CPU time of a whole process and its children. The command must succeed."""

    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def run() -> None:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return _least(children, run, repeats, patience)


def _least(
    clock: Callable[[], float], work: Callable[[], object], repeats: int, patience: float
) -> float:
    times: list[float] = []
    while len(times) < repeats and sum(times) < patience:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def figure(value: float) -> str:
    """Three significant digits, or a whole number with thousands separated."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table. Floats are written by `figure`."""
    lines = [header, ["---"] * len(header), *rows]
    cells = ([figure(c) if isinstance(c, float) else str(c) for c in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def machine() -> str:
    """The processor and Python, to print with the figures."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = f"{len(names)} cores of {names[0]}" if names else platform.machine()
    return f"{processor}, Python {platform.python_version()}"
