"""`pycheck solve`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from flint import arb

from pycheck.formats.table import LAYOUTS
from pycheck.mdp.hitting import NotCommunicating
from pycheck.solving import solve

EXAMPLE = "pycheck solve riverswim.csv -o riverswim.cert"
_LOAD_OPTIONS = ("horizon", "reward", "layout", "normalize", "absorbing")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="FILE", type=Path, help="a model in any format that `load` reads")
    add("--state", type=int, default=0, metavar="s", help="where to start (default: 0)")
    add("--target", type=int, metavar="t", help="find the least time to t, not the gain")
    add("--horizon", type=int, metavar="H", help="find V* over H steps, not the gain")
    add("-o", "--output", type=Path, metavar="FILE.cert", help="save the answer and its witness")
    add("--reward", metavar="NAME", help="which of the file's rewards to use")
    add("--layout", choices=LAYOUTS, help="the order of an array's indices")
    add("--normalize", action="store_true", help="divide each row by its sum")
    add("--absorbing", action="store_true", help="let states without actions stay and earn 0")


def run(arguments: Namespace) -> int:
    options = {name: getattr(arguments, name) for name in _LOAD_OPTIONS}
    try:
        solution = solve(arguments.model, state=arguments.state, target=arguments.target, **options)
    except NotCommunicating as error:
        print(f"undefined: {error}", file=sys.stderr)
        return 1
    if arguments.output:
        solution.save(arguments.output)
    for note in solution.notes:
        print(f"note: {note}", file=sys.stderr)
    print(f"{solution.term()} == {solution.value}")
    if solution.value.q != 1:
        print(f"# about {arb(solution.value).str(10, radius=False)}")
    return 0
