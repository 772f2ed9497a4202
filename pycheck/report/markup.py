"""Builds HTML, SVG and MathML. Any string that was not built here is escaped."""

from collections.abc import Iterable
from html import escape


class Markup(str):
    __slots__ = ()


type Content = str | Iterable[Content] | None


def joined(*parts: Content) -> Markup:
    def text(part: Content) -> str:
        if isinstance(part, str):
            return part if isinstance(part, Markup) else escape(part)
        return "".join(map(text, part or ()))

    return Markup(text(parts))


def tag(name: str, /, *children: Content, **attributes: object) -> Markup:
    """`class_` is written `class`, and `aria_label` is `aria-label`. `None` is left out."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_attribute(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{listed}>{joined(children)}</{name}>")


def _attribute(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else str(value)
