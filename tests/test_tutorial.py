"""Follows docs/tutorial.md: saves its files, runs its commands, and compares what they print."""

import re
import shlex
from doctest import ELLIPSIS, OutputChecker
from pathlib import Path

TUTORIAL = (Path(__file__).parents[1] / "docs/tutorial.md").read_text("utf-8")


def test_the_tutorial_can_be_followed(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COLUMNS", raising=False)
    for name, content in re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", TUTORIAL, re.S | re.M):
        Path(name).write_text(content, "utf-8")
    steps = re.findall(r"^\$ ([^\n]*)\n(.*?)(?=^\$ |^```)", TUTORIAL, re.S | re.M)
    assert len(steps) == TUTORIAL.count("\n$ ") > 5
    status = 0
    for command, expected in steps:
        program, *words = shlex.split(command)
        if program == "echo":
            status, printed = 0, f"{status}\n"
        else:
            assert status == 0, f"the command before `{command}` failed"
            if program == "cat":
                printed = Path(*words).read_text("utf-8")
            else:
                status, printed, _ = run(*words)
        assert OutputChecker().check_output(expected, printed, ELLIPSIS), f"{command}\n{printed}"
    assert "<svg" in Path("report.html").read_text("utf-8")
