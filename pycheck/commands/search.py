"""`pycheck search`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from pycheck.commands import options
from pycheck.errors import InputError
from pycheck.files import write_atomically
from pycheck.maximization import NothingFound, maximize
from pycheck.report.terminal import point_lines

EXAMPLE = 'pycheck search "gap(M, npg(M, 1000, 20), 1, 0)" --horizon 3 --states 2 --actions 2'
_SIZES = ("horizon", "states", "actions")
_UNDECIDED = 3
_CONNECTING_SECONDS = 10


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("expression", metavar="EXPR", help="what to maximize")
    for size in _SIZES:
        add(
            f"--{size}",
            metavar="SIZES",
            help=f"`M` ranges over the MDPs with such {size}: 3, or 2..4",
        )
    add(
        "--over",
        action="append",
        default=[],
        metavar="VARIABLES",
        help='as after `forall`: "eta in Real, T in 1..20"; can be repeated',
    )
    add("--where", metavar="FORMULA", help="what the variables must satisfy")
    add("--minimize", action="store_true", help="look for the least value")
    add("-o", "--output", type=Path, metavar="FILE", help="write the best case as a certificate")
    add("--json", action="store_true", help="print the value, the point and the certificate")
    add("--dask", metavar="ADDRESS", help="run on the Dask cluster whose scheduler is there")
    options.add_imports(parser)
    options.add_settings(parser)


def run(arguments: Namespace) -> int:
    output: Path | None = arguments.output
    if output and output.resolve() in [path.resolve() for path in arguments.imports]:
        raise InputError(f"{output} is imported; write the best case to another file")
    try:
        with _cluster(arguments.dask) as executor:
            best = maximize(
                arguments.expression,
                _variables(arguments),
                minimize=arguments.minimize,
                imports=arguments.imports,
                settings=options.settings(arguments),
                executor=executor,
            )
    except NothingFound as error:
        print(f"undecided: {error}", file=sys.stderr)
        return _UNDECIDED
    # Before printing, which ends the command if its reader has gone, as after `| head`.
    if output:
        write_atomically(output, best.certificate)
    if arguments.json:
        print(json.dumps(asdict(best), indent=2))
    else:
        print(f"{'least' if arguments.minimize else 'greatest'} value found: {best.value}")
        print(*(f"  {line}" for line in point_lines(best.point)), sep="\n")
    return 0


def _variables(arguments: Namespace) -> str:
    sizes = {size: given for size in _SIZES if (given := getattr(arguments, size))}
    if sizes and not {"states", "actions"} <= sizes.keys():
        raise InputError("a search over models needs both --states and --actions")
    listed = ", ".join(f"{size} = {given}" for size, given in sizes.items())
    binders = [f"M in MDP({listed})"] * bool(sizes) + arguments.over
    if not binders:
        raise InputError("say what varies: --horizon, --states and --actions, or --over")
    return ", ".join(binders) + (f" where {arguments.where}" if arguments.where else "")


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--dask needs Dask: pip install 'pycheck[dask]'") from None
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
