"""`pycheck verify`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from pycheck.checker.verdicts import Result, exit_status
from pycheck.commands import options
from pycheck.report.records import record
from pycheck.report.terminal import result_lines, summary
from pycheck.verification import decide_all, load_certificates, statements_of

EXAMPLE = "pycheck verify certificates/npg --explain"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--explain", action="store_true", help="print each derivation")
    options.add_settings(parser)


def run(arguments: Namespace) -> int:
    statements = statements_of(load_certificates(arguments.paths))
    arriving = decide_all(statements, options.settings(arguments))
    if arguments.json:
        results = list(arriving)
        print(json.dumps({"results": [record(result) for result in results]}, indent=2))
    else:
        width = max(len(statement.assertion.name) for statement in statements)
        results = _print_table(arriving, width, arguments.explain)
    return exit_status(results)


def _print_table(arriving: Iterable[Result], name_width: int, explain: bool) -> list[Result]:
    results: list[Result] = []
    for result in arriving:
        if not results or results[-1].file != result.file:
            print(result.file)
        print(*result_lines(result, name_width, explain), sep="\n", flush=True)
        results.append(result)
    print(summary(results))
    return results
