"""`pycheck eval`."""

import re
import sys
from argparse import ArgumentParser, Namespace

from pycheck.checker.verdicts import Verdict
from pycheck.commands import options
from pycheck.evaluation import DEFAULT_DIGITS, evaluate

EXAMPLE = 'pycheck eval "sum(1/(1 + exp(t/4)) for t in 0..29)" --digits 30'


def configure(parser: ArgumentParser) -> None:
    # argparse would take "-2^2" for an option, though not "-2".
    parser._negative_number_matcher = re.compile(r"-(?!-|h$)")
    parser.add_argument("expression", metavar="EXPR")
    parser.add_argument(
        "--digits",
        type=options.positive(int),
        default=DEFAULT_DIGITS,
        metavar="N",
        help="significant digits, cut off and not rounded (default: %(default)s)",
    )
    options.add_imports(parser)
    options.add_settings(parser)


def run(arguments: Namespace) -> int:
    settings = options.settings(arguments)
    value = evaluate(arguments.expression, arguments.digits, arguments.imports, settings=settings)
    if value.verdict is Verdict.PROVED:
        print(value.text)
        return 0
    print(f"{value.verdict}: {value.text}", file=sys.stderr)
    return 1 if value.verdict is Verdict.UNDEFINED else 3
