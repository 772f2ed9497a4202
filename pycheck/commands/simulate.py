"""`pycheck simulate`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

lazy from tqdm import tqdm

from pycheck.commands import options
from pycheck.errors import InputError
from pycheck.files import write_atomically
from pycheck.gap_table import DEFAULT_DIGITS, GapTable, simulate
from pycheck.mdp.record import Progress
from pycheck.numbers.enclosure import FLOAT_BITS
from pycheck.report import gaps, plot

EXAMPLE = (
    'pycheck simulate "random_mdp(1, horizon = 10, states = 5, actions = 3)" '
    "--eta 1/2 -T 1000 --plot gaps.svg"
)
_STANDARD_OUTPUT = Path("-")
_SHORT_RUN = 20
_PLOTTED_POINTS = 200


def configure(parser: ArgumentParser) -> None:
    add, count = parser.add_argument, options.positive(int)
    add("model", metavar="MODEL", help="a model file, or an expression for a model")
    add("--horizon", type=count, metavar="H", help="for a stationary model")
    add("--eta", default="1", help="the step size, or `fun (t) => ...` (default: %(default)s)")
    add("-T", "--iterates", type=count, default=100, metavar="T", help="default: %(default)s")
    add("--layer", type=int, default=1, metavar="h", help="where the gap is taken (default: 1)")
    add("--state", type=int, default=0, metavar="s", help="where the gap is taken (default: 0)")
    add("--digits", type=count, default=DEFAULT_DIGITS, metavar="N", help="default: %(default)s")
    add(
        "--every",
        type=count,
        metavar="N",
        help="list every Nth iterate (default: 1, 2, 5, 10, ... in the table, and all in CSV)",
    )
    add(
        "--csv",
        type=Path,
        nargs="?",
        const=_STANDARD_OUTPUT,
        metavar="FILE",
        help="write CSV to FILE, or print it in place of the table",
    )
    add("--plot", type=Path, metavar="FILE", help=f"draw the gaps: {', '.join(plot.FORMATS)}")
    add("--npg-only", action="store_true", help="leave out policy iteration, which is exact")
    options.add_imports(parser)


def run(arguments: Namespace) -> int:
    last, image_format = arguments.iterates, _image_format(arguments.plot)
    regular = range(0, last + 1, arguments.every or 1)
    listed = regular if arguments.every or last <= _SHORT_RUN else _round_numbers(last)
    saved = regular if arguments.csv else ()
    drawn = _spread(last) if arguments.plot else set()
    with _progress_bar() as progress:
        table = simulate(
            arguments.model,
            arguments.eta,
            chain([last], listed, drawn, saved),
            horizon=arguments.horizon,
            layer=arguments.layer,
            state=arguments.state,
            digits=arguments.digits,
            policy_iteration=not arguments.npg_only,
            imports=arguments.imports,
            progress=progress,
        )
    if arguments.plot:
        curves = gaps.curves(_only(table, drawn))
        write_atomically(arguments.plot, plot.draw(curves, table.title, image_format=image_format))
    if arguments.csv == _STANDARD_OUTPUT:
        sys.stdout.write(gaps.csv_text(_only(table, saved)))
    else:
        if arguments.csv:
            write_atomically(arguments.csv, gaps.csv_text(_only(table, saved)))
        print(*gaps.text_lines(_only(table, listed)), sep="\n")
    return 0


def _image_format(path: Path | None) -> str:
    """Checked before the work starts."""
    if path is None:
        return ""
    if (suffix := path.suffix.lower().lstrip(".")) not in plot.FORMATS:
        raise InputError(f"{path}: a plot's name must end in .{', .'.join(plot.FORMATS)}")
    plot.require_matplotlib()
    return suffix


def _round_numbers(last: int) -> set[int]:
    steps = (digit * 10**power for power in range(len(str(last))) for digit in (1, 2, 5))
    return {0, 3, 4, *(t for t in steps if t <= last)}


def _spread(last: int) -> set[int]:
    """Evenly on a logarithmic axis."""
    return {0, *(round(last ** (k / _PLOTTED_POINTS)) for k in range(_PLOTTED_POINTS))}


def _only(table: GapTable, times: Collection[int]) -> GapTable:
    """These iterates, and the last."""
    *rows, last = table.rows
    return replace(table, rows=[*(row for row in rows if row.t in times), last])


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    with tqdm(unit=" iterates", delay=0.5, leave=False, miniters=0) as bar:

        def show(bits: int, done: int, total: int) -> None:
            bar.total, bar.desc = total, "float64" if bits == FLOAT_BITS else f"{bits} bits"
            bar.update(done - bar.n)

        yield show
