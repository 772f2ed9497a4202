"""Results as other programs read them: JSON, JUnit XML and GitHub annotations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pycheck.checker.verdicts import Result, Verdict

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def record(result: Result) -> dict[str, Any]:
    return {**asdict(result), "ok": result.ok, "seconds": round(result.seconds, 4)}


def junit(results: Sequence[Result]) -> str:
    """A suite for each file. An undecided statement is an error; any other miss is a failure."""
    root = Element("testsuites", name="pycheck", attrib=_totals(results))
    for file, group in groupby(results, lambda result: result.file):
        own = list(group)
        suite = SubElement(root, "testsuite", _totals(own), name=file)
        for result in own:
            place = {"classname": file, "file": file, "line": str(result.line)}
            case = SubElement(
                suite, "testcase", place, name=result.name, time=f"{result.seconds:.3f}"
            )
            if result.ok:
                SubElement(case, "system-out").text = _account(result)
            else:
                message = f"{result.verdict}: {result.evidence}"
                SubElement(
                    case, _miss(result), type=result.verdict, message=message
                ).text = _account(result)
    indent(root)
    text = tostring(root, "utf-8", xml_declaration=True).decode()
    return _NOT_XML.sub("\ufffd", text) + "\n"


def _miss(result: Result) -> str:
    return "error" if result.verdict is Verdict.UNDECIDED else "failure"


def _totals(results: Sequence[Result]) -> dict[str, str]:
    misses = [_miss(result) for result in results if not result.ok]
    return {
        "tests": str(len(results)),
        "failures": str(misses.count("failure")),
        "errors": str(misses.count("error")),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _account(result: Result) -> str:
    values = (f"{name} = {text}" for name, text in (result.counterexample or {}).items())
    return "\n".join([f"{result.verdict}: {result.evidence}", *values])


def annotations(results: Iterable[Result]) -> Iterator[str]:
    """A line of GitHub's workflow commands for each statement that does not pass."""
    for result in results:
        if not result.ok:
            title = f"{result.kind} {result.name} is {result.verdict}"
            file, title = (
                text.translate(str.maketrans(_IN_PROPERTY)) for text in (result.file, title)
            )
            message = _account(result).translate(str.maketrans(_IN_MESSAGE))
            yield f"::error file={file},line={result.line},title={title}::{message}\n"
