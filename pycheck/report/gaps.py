"""A table of gaps as text, as CSV and as curves."""

from collections.abc import Iterable, Iterator, Sequence

from flint import arb

from pycheck.gap_table import GapRow, GapTable
from pycheck.report.plot import Curve

_COLUMNS = {"npg": "NPG", "policy_iteration": "policy iteration", "bound": "upper bound"}


def _columns(table: GapTable) -> list[str]:
    return [name for name in _COLUMNS if any(getattr(row, name) is not None for row in table.rows)]


def _cells(row: GapRow, columns: Sequence[str], digits: int) -> list[str]:
    return [str(row.t), *(_written(getattr(row, name), digits) for name in columns)]


def _written(ball: arb | None, digits: int) -> str:
    """Within one unit of the last digit. A ball that gives no digit is shown whole."""
    if ball is None:
        return ""
    return ball.str(digits, radius=not ball.is_zero() and ball.rel_accuracy_bits() < 4)


def cells(table: GapTable, rows: Iterable[GapRow]) -> list[list[str]]:
    """The headings, and then some of the table's rows."""
    columns = _columns(table)
    headings = ["t", *(_COLUMNS[name] for name in columns)]
    return [headings, *(_cells(row, columns, table.digits) for row in rows)]


def remarks(table: GapTable) -> Iterator[str]:
    yield "Each number is certified to within one unit of its last digit."
    if "bound" in _columns(table):
        yield f"The upper bound on NPG's gap is {table.bound_formula}."


def text_lines(table: GapTable) -> Iterator[str]:
    lines = cells(table, table.rows)
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    yield table.title
    for t, *others in lines:
        yield "  ".join([t.rjust(first), *map(str.ljust, others, widths, strict=True)]).rstrip()
    yield from remarks(table)


def csv_text(table: GapTable) -> str:
    columns = _columns(table)
    lines = [["t", *columns], *(_cells(row, columns, table.digits) for row in table.rows)]
    return "".join(",".join(line) + "\n" for line in lines)


def curves(table: GapTable) -> list[Curve]:
    """For `plot.draw`."""
    found = []
    for name in _columns(table):
        points = [(row.t, ball) for row in table.rows if (ball := getattr(row, name)) is not None]
        zero = next((f" (0 from t = {t})" for t, ball in points if ball.is_zero()), "")
        label = _COLUMNS[name] + (f" {table.bound_formula}" if name == "bound" else zero)
        times, gaps = [t for t, _ in points], [float(ball) for _, ball in points]
        found.append(Curve(label, times, gaps, dashed=name == "bound"))
    return found
