"""Results as a table for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

from pycheck.checker.verdicts import Result

_WIDEST_NAME = 40
_LONG_VALUE = 40


def result_lines(result: Result, name_width: int, explain: bool = False) -> Iterator[str]:
    """One row, then the values too long for it, then the derivation if it is asked for."""
    mark = "ok" if result.ok else "?" if result.verdict == "undecided" else "FAIL"
    name = result.name.ljust(min(name_width, _WIDEST_NAME))
    yield f"  {mark:4}  {result.kind:6}  {name}  {result.verdict:9}  {result.evidence}"
    for variable, value in (result.counterexample or {}).items():
        if len(value) > _LONG_VALUE:
            yield indent(f"{variable} = {value}", " " * 10)
    if explain:
        yield from (" " * 10 + line for line in result.derivation)


def summary(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    passing = sum(result.ok for result in results)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
    return f"{passing} of {len(results)} statements pass ({verdicts})"
