"""`pycheck init`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pycheck.starter import REQUIREMENTS, init

EXAMPLE = "pycheck init my-paper"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER")
    parser.add_argument(
        "--from",
        dest="requirement",
        metavar="URL",
        help="where CI installs pycheck from: git+https://..., or the path of a wheel",
    )


def run(arguments: Namespace) -> int:
    for path in init(arguments.folder, arguments.requirement):
        print(f"wrote {path}")
    print(f"next: pycheck verify {arguments.folder / 'certificates'}")
    print(f"before CI runs, see that {REQUIREMENTS} says where to get pycheck")
    return 0
