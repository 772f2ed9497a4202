"""Evaluates one expression."""

from collections.abc import Iterable, Mapping
from functools import partial

from pycheck.checker.builtins import NAMES
from pycheck.checker.constants import Constant, constant
from pycheck.checker.values import Environment
from pycheck.checker.verdicts import Verdict
from pycheck.errors import InputError, Source, runaway
from pycheck.files import locate
from pycheck.language.certificate import Definition, Loader, with_values
from pycheck.language.names import free_names
from pycheck.language.parser import parse_expression
from pycheck.language.syntax import Expression
from pycheck.supplied import supplied_values
from pycheck.verification import DEFAULTS, PathLike, Settings
from pycheck.workers import Stopped, run_jobs

DEFAULT_DIGITS = 15
MAX_DIGITS = 1_000_000


def evaluate(
    expression: str,
    digits: int = DEFAULT_DIGITS,
    imports: Iterable[PathLike] = (),
    values: Mapping[str, object] | None = None,
    settings: Settings = DEFAULTS,
) -> Constant:
    """The exact value if it is rational, and otherwise its first digits, all certified.

    The expression may use the `let`s of the files in `imports`, and the names in `values`.
    """
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must lie between 1 and {MAX_DIGITS:,}")
    job = partial(_job, *read_expression(expression, imports, values), digits, settings.effort)
    (answer,) = run_jobs(job, 1, 1, settings.time_limit)
    return Constant(Verdict.UNDECIDED, answer.reason) if isinstance(answer, Stopped) else answer


def read_expression(
    text: str, imports: Iterable[PathLike] = (), values: Mapping[str, object] | None = None
) -> tuple[Expression, dict[str, Definition]]:
    """An expression from the command line or a program, and the definitions that it uses."""
    source, loader = Source("<expression>", text), Loader(NAMES)
    scope = with_values(source, supplied_values(values))
    for path in imports:
        loader.include(scope, locate(path))
    tree = parse_expression(source)
    return tree, loader.resolve(free_names(tree), scope)


def _job(tree: Expression, names: Environment, digits: int, effort: float, _: int) -> Constant:
    try:
        return constant(tree, names, digits, effort)
    except RecursionError:
        raise runaway(tree.place) from None
