"""`pycheck gate`."""

import json
import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from pycheck.bridge.gate import GateReport, gate
from pycheck.bridge.steps import print_step
from pycheck.bridge.table import table_lines
from pycheck.commands import options
from pycheck.report.records import record

EXAMPLE = "pycheck gate --json > gate.json"


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("root", nargs="?", type=Path, metavar="CHECKOUT", help="default: the one that you are in")
    add("--json", action="store_true", help="print the steps, the table and the results as JSON")
    options.add_settings(parser)
    parser.set_defaults(jobs=min(os.cpu_count() or 1, 4))


def run(arguments: Namespace) -> int:
    show = None if arguments.json else print_step
    report = gate(arguments.root, options.settings(arguments), show)
    if arguments.json:
        print(json.dumps(_as_json(report), indent=2))
    else:
        print("", *table_lines(report.table), "", _conclusion(report), sep="\n")
    return report.exit_status


def _as_json(report: GateReport) -> dict[str, object]:
    return {
        "ok": report.exit_status == 0,
        "steps": list(map(asdict, report.steps)),
        "table": list(map(asdict, report.table)),
        "results": list(map(record, report.results)),
    }


def _conclusion(report: GateReport) -> str:
    failed = [step.name for step in report.steps if step.status in ("failed", "undecided")]
    return f"The gate does not pass: {', '.join(failed)}." if failed else "The gate passes."
