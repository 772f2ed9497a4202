"""`pycheck audit`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from pycheck.bridge.audit import audit
from pycheck.bridge.steps import exit_status, print_step

EXAMPLE = "pycheck audit ../my-project --results MyProject.Main"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="the folder of a Lake project")
    add(
        "--library",
        action="append",
        default=[],
        metavar="NAME",
        help="a library to audit (default: those built by default); can be repeated",
    )
    add(
        "--results",
        action="append",
        default=[],
        metavar="MODULE",
        help="where the headline theorems are (default: LIBRARY.Results); can be repeated",
    )
    add("--pin", action="store_true", help="accept the headline statements as they are now")
    add("--json", action="store_true", help="print the steps as JSON")


def run(arguments: Namespace) -> int:
    steps = audit(
        arguments.path,
        libraries=arguments.library,
        results=arguments.results,
        pin=arguments.pin,
        show=None if arguments.json else print_step,
    ).steps
    status = exit_status(steps)
    if arguments.json:
        print(json.dumps({"ok": status == 0, "steps": list(map(asdict, steps))}, indent=2))
    return status
