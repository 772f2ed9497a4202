"""`pycheck export`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pycheck.bridge.export import export
from pycheck.bridge.lake import LeanError

EXAMPLE = "pycheck export --pin"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("root", nargs="?", type=Path, metavar="CHECKOUT", help="default: the one that you are in")
    add("--pin", action="store_true", help="also accept the headline statements as they are now")


def run(arguments: Namespace) -> int:
    try:
        changed = export(arguments.root, pin=arguments.pin)
    except LeanError as error:
        print(error, file=sys.stderr)
        return 1
    for path in changed:
        print("wrote" if path.exists() else "removed", path)
    if not changed:
        print("nothing changed")
    return 0
