"""`pycheck verify`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from pycheck.checker.verdicts import exit_status
from pycheck.commands import options
from pycheck.files import write_atomically
from pycheck.report.records import annotations, junit, record
from pycheck.report.terminal import print_table
from pycheck.verification import decide_all, load_certificates, statements_of
lazy from pycheck.report.counterexamples import save_counterexamples
lazy from pycheck.report.latex import macros

EXAMPLE = "pycheck verify pycheck:npg --explain"


def output_file(text: str) -> Path:
    """An argparse `type`. With its file left out, an option would take a certificate for it."""
    if Path(text).suffix.lower() == ".cert":
        raise ArgumentTypeError(f"{text} is a certificate, and would be overwritten")
    return Path(text)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    add("--json", action="store_true", help="print the results as JSON")
    add("--explain", action="store_true", help="print each derivation")
    add(
        "--save",
        type=output_file,
        metavar="FOLDER",
        help="write each counterexample as a certificate",
    )
    add("--junit", type=output_file, metavar="FILE", help="write the results as JUnit XML")
    add("--github", action="store_true", help="print GitHub annotations for what does not pass")
    add("--latex", type=output_file, metavar="FILE", help="write a macro for each named number")
    add(
        "--digits",
        type=options.positive(int),
        default=6,
        metavar="N",
        help="significant digits in a macro (default: %(default)s)",
    )
    options.add_settings(parser)


def run(arguments: Namespace) -> int:
    certificates, settings = load_certificates(arguments.paths), options.settings(arguments)
    statements = statements_of(certificates)
    arriving = decide_all(statements, settings)
    if arguments.json:
        results = list(arriving)
        print(json.dumps({"results": [record(result) for result in results]}, indent=2))
    else:
        results = print_table(statements, arriving, arguments.explain)
    remarks = sys.stderr if arguments.json else sys.stdout
    if arguments.github:
        remarks.writelines(annotations(results))
    if arguments.junit:
        write_atomically(arguments.junit, junit(results))
    if arguments.save:
        for path in save_counterexamples(statements, results, arguments.save):
            print(f"saved {path}", file=remarks)
    if arguments.latex:
        write_atomically(arguments.latex, macros(certificates, arguments.digits, settings))
    return exit_status(results)
