"""Results as a table for the terminal. Through a pipe, each stays on one line, without colour."""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import wrap

from pycheck.checker.verdicts import Result, Verdict
from pycheck.language.certificate import Statement
lazy from pycheck.report.counterexamples import MODEL_COLUMNS, model_rows, read_values

_WIDEST_NAME = 40
_LONG_VALUE = 40
_NARROWEST_EVIDENCE = 45
_INDENT = " " * 8
_COLOURS = {"ok": 32, "?": 33, "FAIL": 31}


def print_table(
    statements: Sequence[Statement], arriving: Iterable[Result], explain: bool = False
) -> list[Result]:
    """Prints each result as it arrives, and then a summary."""
    name_width = max(len(statement.assertion.name) for statement in statements)
    results: list[Result] = []
    for result in arriving:
        if not results or results[-1].file != result.file:
            print(result.file)
        print(*result_lines(result, name_width, explain), sep="\n", flush=True)
        results.append(result)
    print(summary(results))
    return results


def result_lines(result: Result, name_width: int, explain: bool = False) -> Iterator[str]:
    """One row, then the values too long for it, then the derivation if it is asked for."""
    mark = "ok" if result.ok else "?" if result.verdict is Verdict.UNDECIDED else "FAIL"
    is_terminal = sys.stdout.isatty()
    columns = shutil.get_terminal_size().columns if is_terminal or "COLUMNS" in os.environ else 0
    name = result.name.ljust(
        min(name_width, _WIDEST_NAME, max(columns - 29, 0) if columns else _WIDEST_NAME)
    )
    head = f"  {mark:4}  {result.kind:6}  {name}  {result.verdict:9}  "
    first, *rest = _wrapped(head, result.evidence, columns)
    if is_terminal and not os.environ.get("NO_COLOR"):
        first = first.replace(mark, f"\033[{_COLOURS[mark]}m{mark}\033[0m", 1)
    yield from (first, *rest)
    values = result.counterexample or {}
    long = {name: text for name, text in values.items() if len(text) > _LONG_VALUE}
    yield from (_INDENT + line for line in point_lines(long))
    if explain:
        yield from (_INDENT + line for line in result.derivation)


def _wrapped(head: str, evidence: str, columns: int) -> list[str]:
    """The evidence stands beside the head where there is room, and otherwise below it."""
    if not columns or len(head + evidence) <= columns:
        return [head + evidence]
    beside = columns - len(head) >= _NARROWEST_EVIDENCE
    margin = " " * len(head) if beside else _INDENT
    lines = wrap(
        evidence,
        max(columns, 20),
        initial_indent=head if beside else margin,
        subsequent_indent=margin,
        break_on_hyphens=False,
    )
    return lines if beside else [head.rstrip(), *lines]


def point_lines(values: Mapping[str, str]) -> Iterator[str]:
    """A line for each number, and a table for each model."""
    if not values:
        return
    for name, value in read_values(values).items():
        if isinstance(value, str):
            yield from f"{name} = {value}".splitlines()
            continue
        yield f"{name}: {value.sizes}"
        rows = [MODEL_COLUMNS, *model_rows(value)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield from (
            "  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows
        )


def summary(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    passing = sum(result.ok for result in results)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    return f"{passing} of {len(results)} statements pass ({verdicts})"
