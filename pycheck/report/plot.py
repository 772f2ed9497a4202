"""Curves on logarithmic axes. The same curves give the same bytes."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from io import BytesIO
from math import inf

lazy from matplotlib import rc_context
lazy from matplotlib.figure import Figure

from pycheck.errors import InputError

FORMATS = ("svg", "png", "pdf")

_SHOWN_RANGE = 1e12
_MARKED_POINTS = 30
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@dataclass(frozen=True)
class Curve:
    """A point whose y is not positive is left out. A dashed curve is a bound, and is grey."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    dashed: bool = False


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise InputError('plots need matplotlib: pip install "pycheck[plot]"')


def draw(
    curves: Sequence[Curve],
    title: str = "",
    x_label: str = "iterate t",
    y_label: str = "gap",
    image_format: str = "svg",
) -> bytes:
    """The image, in one of `FORMATS`. The x axis is linear below 1, so that it can show 0."""
    require_matplotlib()
    with rc_context({"svg.hashsalt": "pycheck", "svg.fonttype": "none"}):
        figure = Figure(figsize=(7, 4.4), layout="constrained")
        axes = figure.subplots()
        axes.set_prop_cycle(color=_COLOURS)
        shown = [[(x, y) for x, y in zip(c.x, c.y, strict=True) if 0 < y < inf] for c in curves]
        for curve, points in zip(curves, shown, strict=True):
            axes.plot(
                [x for x, _ in points],
                [y for _, y in points],
                "--" if curve.dashed else "o-" if len(points) <= _MARKED_POINTS else "-",
                color="#666666" if curve.dashed else None,
                label=curve.label,
                markersize=4,
            )
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        every_x = [x for curve in curves for x in curve.x] or [0]
        axes.set_xlim(min(every_x), max(*every_x, min(every_x) + 1))
        if heights := [y for points in shown for _, y in points]:
            axes.set_yscale("log")
            axes.set_ylim(max(min(heights), max(heights) / _SHOWN_RANGE) / 2, max(heights) * 2)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        texts = [
            axes.set_title(title, fontsize=11),
            axes.set_xlabel(x_label),
            axes.set_ylabel(y_label),
        ]
        # Users' text stays text, even between dollar signs.
        for text in [*texts, *axes.legend(frameon=False).get_texts()]:
            text.set_parse_math(False)
        image = BytesIO()
        figure.savefig(image, format=image_format, dpi=150, metadata=_UNDATED[image_format])
    return image.getvalue()
