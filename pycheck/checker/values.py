"""What expressions evaluate to, besides numbers, formulas, strings, models and policies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from flint import fmpq

from pycheck.language import syntax
from pycheck.language.names import free_names
from pycheck.numbers import arithmetic
from pycheck.numbers.domains import has_value
from pycheck.numbers.logic import all_of, any_of, compare
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import Formula, Real, Term

type Value = Any
type Environment = Mapping[str, Value]


@dataclass(eq=False)
class Closure:
    noun: ClassVar[str] = "a function"
    function: syntax.Function
    environment: Environment
    remembered: dict[Any, Any] | None = field(default=None, repr=False)
    """Recent costly calls of a `let`, so that the same arguments give the same model."""

    @cached_property
    def unused_parameters(self) -> frozenset[str]:
        used = {use.name for use in free_names(self.function.body)}
        return frozenset(self.function.parameters) - used


@dataclass(frozen=True)
class Builtin:
    noun: ClassVar[str] = "a function"
    name: str
    implementation: Callable[..., Value]


@dataclass(frozen=True, eq=False)
class Items:
    noun: ClassVar[str] = "a list"
    values: tuple[Value, ...]
    looks_like_interval: bool = False
    """Whether it was written as `[a, b]`, with two numbers."""


@dataclass(frozen=True, eq=False)
class Arbitrary:
    """Stands for every model or policy of a domain at once. Nothing can be computed from it."""

    noun: ClassVar[str] = "an arbitrary model or policy"
    name: str


class Domain(ABC):
    noun: ClassVar[str] = "a domain"

    @abstractmethod
    def contains(self, value: Value) -> Formula:
        """The condition for a value to belong."""

    def size(self) -> int | None:
        """How many values `members` yields; `None` if they cannot be listed."""
        return None

    def members(self) -> Iterator[Value]:
        raise NotImplementedError


@dataclass(frozen=True)
class Numbers(Domain):
    """`Real`, `Int`, `Nat` or `a..b`. The ends of a range are integers."""

    integer: bool
    low: Real | None = None
    high: Real | None = None

    def contains(self, value: Value) -> Formula:
        if not isinstance(value, Real):
            return False
        return all_of(
            [
                not self.integer or is_whole(value),
                self.low is None or compare(self.low, "<=", value),
                self.high is None or compare(value, "<=", self.high),
            ]
        )

    def size(self) -> int | None:
        if self.low is None or self.high is None:
            return None
        length = self.high - self.low + 1
        return int(max(ZERO, length).floor()) if isinstance(length, fmpq) else None

    def members(self) -> Iterator[Value]:
        assert self.low is not None
        return (self.low + offset for offset in range(self.size() or 0))


@dataclass(frozen=True, eq=False)
class Listed(Domain):
    """`{a, b, ...}`, or a list used as a domain."""

    values: tuple[Value, ...]
    distinct: bool
    """Whether a value that stands twice counts once in a sum, as in a set."""
    looks_like_interval: bool = False

    def contains(self, value: Value) -> Formula:
        return any_of(
            compare(value, "==", member)
            if isinstance(value, Real) and isinstance(member, Real)
            else value is member
            for member in self.values
        )

    def size(self) -> int:
        return len(self.values)

    def members(self) -> Iterator[Value]:
        return iter(self.values)


@dataclass(frozen=True, eq=False)
class Family:
    """`E for t in D`, the argument of `sum`, `prod`, `min` or `max`."""

    noun: ClassVar[str] = "`... for t in a..b`"
    member: Closure
    domain: Domain


def is_whole(value: Real) -> Formula:
    return compare(arithmetic.floor(value), "==", value)


def is_a_value(proposed: Value) -> Formula:
    """Whoever solved an equation for a point may have come up with `log(1 - exp(1))`."""
    return has_value(proposed) if isinstance(proposed, Term) and not proposed.free else True


def noun_of(value: Value) -> str:
    """What kind of thing a value, or a class of values, is."""
    kind = value if isinstance(value, type) else type(value)
    for classes, noun in ((Real, "a number"), (Formula, "a formula"), (str, "a string")):
        if issubclass(kind, classes):
            return noun
    return str(getattr(kind, "noun", f"a {kind.__name__.lower()}"))


def written(value: Value) -> str:
    """A value as a certificate would write it. Models and policies write themselves by `str`."""
    if isinstance(value, Real | Formula):
        return show(value, None)
    if isinstance(value, Items):
        return f"[{', '.join(map(written, value.values))}]"
    if isinstance(value, str):
        return f'"{value}"'
    return (
        noun_of(value) if isinstance(value, Closure | Builtin | Domain | Arbitrary) else str(value)
    )
