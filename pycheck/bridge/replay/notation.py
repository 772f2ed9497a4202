"""Real-valued terms in Lean's notation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from flint import fmpq

lazy from pycheck.bridge.replay.facts import Fact


class Untranslatable(Exception):
    """The kernel cannot be asked about a statement; the message says why."""


class Binding(IntEnum):
    SUM = 0
    PRODUCT = 1
    POWER = 2
    APPLICATION = 3
    ATOM = 4


_BINDINGS = {"+": Binding.SUM, "-": Binding.SUM, "*": Binding.PRODUCT, "/": Binding.PRODUCT}


@dataclass(frozen=True)
class LeanTerm:
    text: str
    binding: Binding = Binding.ATOM
    exact: bool = True
    """Whether Lean's interval for it is a single rational."""
    typed: bool = False
    """Whether Lean can tell from the text alone that it is a `Real`."""
    facts: tuple[Fact, ...] = ()
    """The declarations that it needs."""

    def within(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    @property
    def ascribed(self) -> LeanTerm:
        if self.typed:
            return self
        return replace(self, text=f"({self.text} : Real)", binding=Binding.ATOM, typed=True)


def combined(text: str, binding: Binding, parts: Sequence[LeanTerm]) -> LeanTerm:
    exact, typed = all(part.exact for part in parts), any(part.typed for part in parts)
    return LeanTerm(text, binding, exact, typed, facts_of(parts))


def facts_of(parts: Iterable[LeanTerm]) -> tuple[Fact, ...]:
    return tuple(dict.fromkeys(fact for part in parts for fact in part.facts))


def rational(number: fmpq) -> LeanTerm:
    if number < 0:
        return LeanTerm(f"-{rational(-number).text}", Binding.SUM)
    if number.q == 1:
        return LeanTerm(str(number.p))
    return LeanTerm(f"{number.p} / {number.q}", Binding.PRODUCT)


def infix(left: LeanTerm, operator: str, right: LeanTerm) -> LeanTerm:
    binding = _BINDINGS[operator]
    text = f"{left.within(binding)} {operator} {right.within(Binding(binding + 1))}"
    return combined(text, binding, [left, right])


def negative(term: LeanTerm) -> LeanTerm:
    return combined(f"-{term.within(Binding.POWER)}", Binding.SUM, [term])


def whole_power(base: LeanTerm, exponent: int) -> LeanTerm:
    if exponent < 0:
        return infix(LeanTerm("1"), "/", whole_power(base, -exponent))
    if exponent == 1:
        return base
    return combined(f"{base.within(Binding.APPLICATION)} ^ {exponent}", Binding.POWER, [base])


def applied(function: str, *arguments: LeanTerm) -> LeanTerm:
    """A function that keeps rationals exact; that of `floor` is an integer in any case."""
    typed = [argument.ascribed for argument in arguments]
    text = " ".join([function, *(argument.within(Binding.ATOM) for argument in typed)])
    term = combined(text, Binding.APPLICATION, typed)
    return replace(term, exact=term.exact or function == "floor")


def nested(table: object, depth: int, indent: int) -> str:
    """A list literal, with a line for each entry of its outer `depth` levels."""
    if not isinstance(table, list):
        return str(table)
    separator = ",\n" + " " * (indent + 1) if depth > 0 else ", "
    return f"[{separator.join(nested(entry, depth - 1, indent + 1) for entry in table)}]"


def identifier(name: str) -> str:
    """A certificate's name as the last part of a Lean name."""
    return name if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) else f"«{name}»"


def comment(text: str) -> str:
    """Line comments, which nothing in the text can end."""
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.splitlines())
    return "\n".join(f"-- {line}".rstrip() for line in lines)
