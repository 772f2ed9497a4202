"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from pycheck.verification import DEFAULTS, Settings


def positive[Number: (int, float)](kind: type[Number]) -> Callable[[str], Number]:
    """An argparse `type`."""

    def number(text: str) -> Number:
        if not 0 < (value := kind(text)) <= 10**9:
            raise ArgumentTypeError(f"{text} is not a positive number up to 10^9")
        return value

    return number


def add_imports(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--import",
        dest="imports",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="a certificate whose `let`s may be used; can be repeated",
    )


def add_settings(parser: ArgumentParser, timed: str = "one statement") -> None:
    add = parser.add_argument
    add(
        "--effort",
        type=positive(float),
        default=DEFAULTS.effort,
        metavar="X",
        help="multiply every budget of steps by X",
    )
    add(
        "--time-limit",
        type=positive(float),
        default=DEFAULTS.time_limit,
        metavar="SECONDS",
        help=f"for {timed} (default: %(default)s)",
    )
    add("--seed", type=int, default=DEFAULTS.seed, help="of the search for counterexamples")
    add("--jobs", type=positive(int), default=DEFAULTS.jobs, metavar="N", help="use N processes")


def settings(arguments: Namespace) -> Settings:
    return Settings(arguments.effort, arguments.time_limit, arguments.seed, arguments.jobs)
