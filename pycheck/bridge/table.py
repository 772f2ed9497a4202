"""The gate's closing table: each result against Lean, Python's re-derivation and the simulator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pycheck.bridge.exported import Export, ExportedStatement
from pycheck.bridge.steps import Step
from pycheck.checker.verdicts import Result, Verdict
from pycheck.language.certificate import Definition, Statement
from pycheck.language.names import free_names

_NOTHING = "-"
_MODEL_BUILTINS = {"mdp", "MDP"}


@dataclass(frozen=True)
class Row:
    theorem: str
    lean: str
    python: str = _NOTHING
    simulator: str = _NOTHING
    statements: tuple[str, ...] = ()
    not_exported: str | None = None


@dataclass(frozen=True)
class _Outcome:
    result: Result
    narrowed: bool
    simulated: bool


def rows(
    headlines: Sequence[str],
    audit: Sequence[Step],
    export: Export | None,
    verified: Mapping[str, Sequence[tuple[Statement, Result]]],
) -> list[Row]:
    """A row for each headline and each other exported theorem.

    `verified` holds the results of only those files whose text is what Lean exports now.
    """
    statements = export.statements if export else []
    table = []
    for theorem in dict.fromkeys([*headlines, *(statement.theorem for statement in statements)]):
        lean = _in_lean(theorem, audit)
        if own := [statement for statement in statements if statement.theorem == theorem]:
            table.append(_exported_row(theorem, lean, own, verified))
        else:
            reason = export.unexported.get(theorem) if export else None
            table.append(Row(theorem, lean, not_exported=reason or "the export failed"))
    return table


def table_lines(table: Sequence[Row]) -> Iterator[str]:
    cells = [("Result", "Lean", "Python's re-derivation", "Simulator")]
    cells += [
        (row.theorem.partition(".")[2] or row.theorem, row.lean, row.python, row.simulator)
        for row in table
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line, row in zip(cells, [None, *table], strict=True):
        shown = (
            (*line[:2], f"not exported: {row.not_exported}") if row and row.not_exported else line
        )
        yield "  ".join(map(str.ljust, shown, widths, strict=False)).rstrip()


def _in_lean(theorem: str, audit: Sequence[Step]) -> str:
    """One fault anywhere may undermine any theorem."""
    if any(fault.subject == theorem for step in audit for fault in step.faults):
        return "FAILED"
    return "proved" if all(step.status == "ok" for step in audit) else "unconfirmed"


def _exported_row(
    theorem: str,
    lean: str,
    statements: Sequence[ExportedStatement],
    verified: Mapping[str, Sequence[tuple[Statement, Result]]],
) -> Row:
    names = tuple(exported.name for exported in statements)
    outcomes = [
        _Outcome(result, exported.narrowed, _runs_a_model(statement))
        for exported in statements
        for statement, result in verified.get(exported.file, ())
        if result.name == exported.name
    ]
    if len(outcomes) < len(statements):
        return Row(theorem, lean, "not verified", "not verified", names)
    simulated = [outcome.result for outcome in outcomes if outcome.simulated]
    return Row(theorem, lean, _rederived(outcomes), _on_the_simulator(simulated), names)


def _rederived(outcomes: Sequence[_Outcome]) -> str:
    if failed := [outcome.result for outcome in outcomes if not outcome.result.ok]:
        return failed[0].verdict.upper()
    if proved := [outcome for outcome in outcomes if outcome.result.verdict == Verdict.PROVED]:
        return "proved in some cases" if all(outcome.narrowed for outcome in proved) else "proved"
    return "tested only"


def _on_the_simulator(results: Sequence[Result]) -> str:
    if not results:
        return _NOTHING
    if any(result.verdict == Verdict.REFUTED for result in results):
        return "DISAGREES"
    if failed := [result for result in results if not result.ok]:
        return failed[0].verdict.upper()
    points = sum(result.points for result in results)
    return f"agrees at {points:,} points" if points > 1 else "agrees"


def _runs_a_model(statement: Statement) -> bool:
    pending = [(statement.assertion.formula, statement.uses)]
    seen: set[Definition] = set()
    while pending:
        expression, uses = pending.pop()
        if {use.name for use in free_names(expression)} & (_MODEL_BUILTINS - uses.keys()):
            return True
        fresh = set(uses.values()) - seen
        seen |= fresh
        pending += [(definition.let.value, definition.uses) for definition in fresh]
    return False
