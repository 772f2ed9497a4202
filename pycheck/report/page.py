"""One self-contained HTML page of results. It has no scripts, and loads nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from pycheck import __version__
from pycheck.checker.verdicts import Result, Results, Verdict
from pycheck.files import write_atomically
from pycheck.language.certificate import Statement
from pycheck.report.cards import badge, card, status, style
from pycheck.report.curves import Curves, curves
from pycheck.report.markup import Markup, tag
from pycheck.verification import (
    DEFAULTS,
    PathLike,
    Settings,
    decide_all,
    load_certificates,
    statements_of,
)
from pycheck.workers import Stopped, run_jobs

TITLE = "Certified results"
_PLOT_SECONDS = 20
_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_MEANINGS = {
    Verdict.PROVED: "True for everything that it quantifies over.",
    Verdict.TESTED: "A search found no counterexample. This is not a proof.",
    Verdict.REFUTED: "False at the point shown, which was checked rigorously.",
    Verdict.UNDEFINED: "At the point shown, a term has no value.",
    Verdict.VACUOUS: "Its hypotheses cannot be met.",
    Verdict.UNDECIDED: "No rule applied, or a budget ran out.",
}
_FOOTER = (
    "A claim passes if it is proved, a check if it is proved or tested, and a refute if it is "
    "refuted. A Lean theorem is named as the certificate's comment names it: no verdict here rests "
    "on it. Plots illustrate, and prove nothing."
)


def write_report(
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    title: str = TITLE,
    settings: Settings = DEFAULTS,
) -> Results:
    """Verifies these files and folders, and writes the page."""
    statements = statements_of(load_certificates(paths))
    results = Results(decide_all(statements, settings))
    job = partial(_curves, statements, results, settings.seed)
    answers = run_jobs(job, len(results), settings.jobs, min(settings.time_limit, _PLOT_SECONDS))
    plots = [None if isinstance(answer, Stopped) else answer for answer in answers]
    anchors = list(_anchors(results))
    cards = list(map(card, results, statements, plots, anchors, strict=True))
    write_atomically(Path(output), _page(title, results, anchors, cards, settings))
    return results


def _curves(
    statements: Sequence[Statement], results: Sequence[Result], seed: int, index: int
) -> Curves | None:
    return curves(statements[index], results[index], seed)


def _anchors(results: Iterable[Result]) -> Iterator[str]:
    seen = Counter[str]()
    for result in results:
        seen[result.name] += 1
        yield result.name + f"-{seen[result.name]}" * (seen[result.name] > 1)


def _page(
    title: str,
    results: Sequence[Result],
    anchors: Sequence[str],
    cards: Sequence[Markup],
    settings: Settings,
) -> str:
    def links(indices: Iterable[int]) -> Markup:
        items = (
            tag("a", results[i].name, href=f"#{anchors[i]}", class_=status(results[i]))
            for i in indices
        )
        return tag("ul", (tag("li", item) for item in items))

    files = [
        (file, list(group))
        for file, group in groupby(range(len(results)), lambda i: results[i].file)
    ]
    misses = [
        tag("li", badge(result), " ", tag("a", result.name, href=f"#{anchor}"))
        for result, anchor in zip(results, anchors, strict=True)
        if not result.ok
    ]
    counts = Counter(result.verdict for result in results)
    tally = (
        tag("li", tag("strong", str(counts[verdict])), f" {verdict}", tag("small", meaning))
        for verdict, meaning in _MEANINGS.items()
        if counts[verdict]
    )
    main = tag(
        "main",
        tag("h1", title),
        tag("p", f"{len(results) - len(misses)} of {len(results)} statements pass.", class_="lead"),
        tag("ul", tally, class_="tally"),
        tag("section", tag("h2", "Not passing"), tag("ul", misses), class_="misses")
        if misses
        else None,
        (
            tag("section", tag("h2", tag("code", file)), (cards[i] for i in own))
            for file, own in files
        ),
        tag(
            "footer",
            f"{_FOOTER} pycheck {__version__}, seed {settings.seed}, effort {settings.effort:g}.",
        ),
    )
    contents = tag(
        "nav",
        ((tag("h2", Path(file).name), links(own)) for file, own in files),
        aria_label="Statements",
    )
    head = tag("head", _HEAD, tag("title", title), style())
    return "<!DOCTYPE html>\n" + tag(
        "html", head, tag("body", main, contents, class_="pycheck page"), lang="en"
    )
