"""Curves as an SVG chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, inf, log10

from pycheck.report.curves import Curves
from pycheck.report.markup import Markup, tag

_WIDTH, _HEIGHT = 640, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 624, 12, 218
_MOST_DECADES = 5


@dataclass(frozen=True)
class _Scale:
    low: float
    high: float
    is_logarithmic: bool

    @classmethod
    def of(cls, values: Sequence[float], may_be_logarithmic: bool) -> _Scale:
        low, high = min(values), max(values)
        least = min((value for value in values if value > 0), default=high)
        if may_be_logarithmic and low >= 0 and high > 30 * least:
            top = ceil(log10(high))
            return cls(max(floor(log10(least)), top - _MOST_DECADES), top, True)
        # Values that all but agree get room around them, so that the ticks' labels differ.
        room = 0 if high - low > abs(high) / 100 else abs(high) / 10 or 1
        return cls(low - room, high + room, False)

    def share(self, value: float) -> float:
        """Between 0 and 1, or below 0 for a value that is too small for the scale."""
        if self.is_logarithmic:
            value = log10(value) if value > 0 else -inf
        return max(-_MOST_DECADES, (value - self.low) / (self.high - self.low))

    def ticks(self) -> list[float]:
        if self.is_logarithmic:
            return [10.0**power for power in range(int(self.low), int(self.high) + 1)]
        unit = 10.0 ** floor(log10((self.high - self.low) / 3))
        step = next(unit * n for n in (1, 2, 5, 10) if (self.high - self.low) / (unit * n) < 7)
        return [step * n for n in range(ceil(self.low / step), floor(self.high / step) + 1)]


def chart(curves: Curves) -> Markup:
    across = _Scale.of(curves.xs, may_be_logarithmic=min(curves.xs) > 0 and len(curves.xs) < 12)
    up = _Scale.of([y for ys in curves.series.values() for y in ys], may_be_logarithmic=True)

    def x(value: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * across.share(value)

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * up.share(value)

    def line(index: int, ys: Sequence[float]) -> Markup:
        points = list(zip(curves.xs, ys, strict=True))
        return tag(
            "g",
            tag("polyline", points=" ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in points)),
            (
                tag(
                    "circle",
                    tag("title", f"{curves.axis} = {a:g}: {b:.6g}"),
                    cx=x(a),
                    cy=y(b),
                    r=2.2,
                )
                for a, b in points
            ),
            class_=f"series{index % 4}",
        )

    mark = curves.mark
    picture = tag(
        "svg",
        (tag("path", d=f"M{_LEFT} {y(tick):.1f}H{_RIGHT}", class_="grid") for tick in up.ticks()),
        (
            tag("text", f"{tick:g}", x=_LEFT - 8, y=y(tick), class_="muted end")
            for tick in up.ticks()
        ),
        (
            tag("text", f"{tick:g}", x=x(tick), y=_BOTTOM + 14, class_="muted")
            for tick in across.ticks()
        ),
        tag("text", curves.axis, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 10),
        None if mark is None else tag("path", d=f"M{x(mark):.1f} {_TOP}V{_BOTTOM}", class_="mark"),
        # An inner picture cuts off what falls below the scale.
        tag(
            "svg",
            (line(index, ys) for index, ys in enumerate(curves.series.values())),
            height=_BOTTOM + 3,
        ),
        class_="chart",
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=curves.caption,
    )
    legend = (
        tag("li", tag("code", label), class_=f"series{index % 4}")
        for index, label in enumerate(curves.series)
    )
    remarks = " The dashed line is where the statement fails." * (mark is not None)
    caption = tag("figcaption", tag("ul", legend, class_="legend"), curves.caption, remarks)
    return tag("figure", picture, caption)
