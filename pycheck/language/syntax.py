"""The immutable syntax tree. Two trees are equal if they differ only in their places."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from pycheck.errors import Place

Kind = Literal["claim", "check", "refute"]


@dataclass(frozen=True)
class Syntax:
    place: Place = field(compare=False, repr=False)


class Expression(Syntax):
    """A term or a formula."""


@dataclass(frozen=True)
class Number(Expression):
    text: str


@dataclass(frozen=True)
class String(Expression):
    text: str


@dataclass(frozen=True)
class Name(Expression):
    name: str


@dataclass(frozen=True)
class Given(Expression):
    """A value that a Python program supplies. No text parses to it."""

    value: object


@dataclass(frozen=True)
class Prefix(Expression):
    """`-x`, `+x` or `not x`."""

    operator: str
    operand: Expression


@dataclass(frozen=True)
class Chain(Expression):
    """Operands with an operator between each two. A long sum is wide, not deep."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


class Addition(Chain):
    """A chain of `+` and `-`."""


class Multiplication(Chain):
    """A chain of `*` and `/`."""


class Comparison(Chain):
    """A chain of `==`, `!=`, `<`, `<=`, `>` and `>=`."""


class Logic(Chain):
    """A chain of `and`, a chain of `or`, or one `implies`."""


@dataclass(frozen=True)
class Power(Expression):
    base: Expression
    exponent: Expression


@dataclass(frozen=True)
class Range(Expression):
    low: Expression
    high: Expression


@dataclass(frozen=True)
class Set(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class List(Expression):
    items: tuple[Expression, ...]


@dataclass(frozen=True)
class Index(Expression):
    sequence: Expression
    position: Expression


@dataclass(frozen=True)
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@dataclass(frozen=True)
class Function(Expression):
    parameters: tuple[str, ...]
    body: Expression


@dataclass(frozen=True)
class Call(Expression):
    function: Expression
    arguments: tuple[Expression, ...]
    keywords: tuple[tuple[str, Expression], ...]


@dataclass(frozen=True)
class Binder(Syntax):
    name: str
    domain: Expression
    captor: str | None = None
    """A variable that shares this domain and also stands in it, as `n` in `n, m in 1..n`."""


@dataclass(frozen=True)
class Comprehension(Expression):
    """`function(body for name in domain)`."""

    function: Expression
    body: Expression
    binder: Binder
    stands_for: str | None = field(default=None, compare=False)
    """`sum` or `prod`, if a `where` or several binders were rewritten as suits that built-in."""


@dataclass(frozen=True)
class Listing(Expression):
    """`[body for name in domain, ... where hypothesis]`."""

    binders: tuple[Binder, ...]
    hypothesis: Expression | None
    body: Expression


@dataclass(frozen=True)
class Quantifier(Expression):
    universal: bool
    binders: tuple[Binder, ...]
    hypothesis: Expression | None
    body: Expression


@dataclass(frozen=True)
class Import(Syntax):
    path: str


@dataclass(frozen=True)
class Let(Syntax):
    """`let f(x) = E` has a `Function` as its value."""

    name: str
    value: Expression
    text: str = field(compare=False)


@dataclass(frozen=True)
class Assertion(Syntax):
    """A `claim`, `check` or `refute`. `comment` is the block of comments right above it."""

    kind: Kind
    name: str
    formula: Expression
    steps: tuple[Call, ...]
    text: str = field(compare=False)
    comment: str = field(compare=False)


Item = Import | Let | Assertion


def children(node: Expression) -> Iterator[Expression]:
    """The expressions directly inside one, whatever names they bind."""
    pending = list(vars(node).values())
    while pending:
        part = pending.pop()
        if isinstance(part, Expression):
            yield part
        elif isinstance(part, Binder):
            yield part.domain
        elif isinstance(part, tuple):
            pending.extend(part)


def subexpressions(node: Expression) -> Iterator[Expression]:
    """An expression and all that are inside it."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending.extend(children(node))
