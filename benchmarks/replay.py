"""Time and memory of `pycheck lean`, next to `pycheck verify` on the same certificate."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import machine, table

RIVERSWIM = """mdp(horizon = 10, states = 6, actions = 2,
  reward = fun (h, s, a) => if a == 0 and s == 0 then 0.005 else if a == 1 and s == 5 then 1 else 0,
  transition = fun (h, s, a, n) =>
    if a == 0 then (if n == max(s - 1, 0) then 1 else 0)
    else (if n == max(s - 1, 0) then 0.05 else 0) + (if n == s then 0.6 else 0)
      + (if n == min(s + 1, 5) then 0.35 else 0))"""


def gap_bound(model: str, steps: int) -> str:
    return f"let M = {model}\nclaim bound: 0 < gap(M, npg(M, 1, {steps}), 1, 0) < 1/2"


def random_model(horizon: int, states: int, actions: int) -> str:
    return f"random_mdp(1, horizon = {horizon}, states = {states}, actions = {actions})"


CASES = {
    "One constant": "claim bound: sqrt(35/352)/20 > 0.015",
    "A sum of 200 sigmoids": "claim bound: sum(1/(1 + exp(t/50)) for t in 0..199) < 35",
    "RiverSwim, H = 10, T = 20 (2,400)": gap_bound(RIVERSWIM, 20),
    "Random, H, S, A, T = 5, 3, 2, 100 (3,000)": gap_bound(random_model(5, 3, 2), 100),
    "Random, 5, 3, 2, 1,000 (30,000)": gap_bound(random_model(5, 3, 2), 1000),
    "Random, 10, 10, 3, 100 (30,000)": gap_bound(random_model(10, 10, 3), 100),
}


def measure(command: str, certificate: Path) -> tuple[float, float]:
    """CPU seconds of the process and its children, and the peak gigabytes of the largest."""
    words = [sys.executable, "-m", "pycheck", command, str(certificate)]
    _, status, usage = os.wait4(subprocess.Popen(words, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"`pycheck {command}` failed on:\n{certificate.read_text()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        certificate = Path(folder, "case.cert")
        certificate.write_text("claim builds_the_library: 0 < 1")
        measure("lean", certificate)
        for name, text in CASES.items():
            certificate.write_text(text)
            rows.append([name, *measure("lean", certificate), measure("verify", certificate)[0]])
    print(table(["Statement (H·S·A·T)", "`lean`, s", "Peak GB", "`verify`, s"], rows))
    print(f"\n{machine()}")


if __name__ == "__main__":
    main()
