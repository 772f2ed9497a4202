"""Real numbers and formulas as shared graphs. Equal structure means the same object.

A `Real` is a rational or a `Term`; a `Formula` is a `bool` or a `Prop`. Build them with
`arithmetic` and `logic`, which keep the invariants stated here, and take them apart with `match`.

A graph says nothing about where the expression that it came from is defined: building may enlarge
the domain (`x/x` becomes 1), but never shrinks it and never changes a value inside it. So the
checker collects definedness from the syntax tree, before terms are built.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, Self
from weakref import WeakValueDictionary
from zlib import crc32

from flint import arb, fmpq

Relation = Literal["==", "!=", "<", "<="]

_INTERNED: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()
_SERIALS = count()
_NO_VARIABLES: frozenset[Var] = frozenset()


class Node:
    """What terms and formulas share."""

    children: tuple[Node, ...] = ()
    free: frozenset[Var] = _NO_VARIABLES
    """The variables that occur free. A node without any is closed."""
    rank: tuple[int, int]
    """A sort key that depends on the structure first, so that runs repeat."""
    binders: int = 0
    """How deeply lambdas are nested inside."""

    @classmethod
    def of(cls, *fields: object) -> Self:
        """The one node of this class with these fields."""
        leaves = _leaves(fields, [])
        key = (cls, *leaves)
        node: Self | None = _INTERNED.get(key)
        if node is None:
            node = _INTERNED[key] = cls(*fields)
            node._adopt(leaves)
        return node

    def _adopt(self, leaves: list[object]) -> None:
        self.children = tuple([leaf for leaf in leaves if isinstance(leaf, Node)])
        for child in self.children:
            if not child.free <= self.free:
                self.free = self.free | child.free if self.free else child.free
            self.binders = max(self.binders, child.binders)
        shape = hash((_digest(type(self).__name__), *map(_digest, leaves)))
        self.rank = (shape, next(_SERIALS))

    def __bool__(self) -> bool:
        raise TypeError("a term or formula has no truth value until it is decided")


def _leaves(fields: tuple[object, ...], found: list[object]) -> list[object]:
    for part in fields:
        if type(part) is tuple:
            _leaves(part, found)
        else:
            # Hashing a pair of integers is several times faster than hashing an fmpq.
            found.append((int(part.p), int(part.q)) if type(part) is fmpq else part)
    return found


def _digest(leaf: object) -> int:
    if isinstance(leaf, Node):
        return leaf.rank[0]
    return crc32(leaf.encode()) if isinstance(leaf, str) else hash(leaf)


class Term(Node):
    """A real number that is not known to be a rational constant."""

    best_ball: tuple[int, arb] | None = None
    """For a closed term, the last enclosure and the working precision that gave it."""

    def __add__(self, other: Real | int) -> Real:
        return arithmetic.add(self, _real(other))

    def __sub__(self, other: Real | int) -> Real:
        return arithmetic.subtract(self, _real(other))

    def __rsub__(self, other: Real | int) -> Real:
        return arithmetic.subtract(_real(other), self)

    def __neg__(self) -> Real:
        return arithmetic.multiply(self, fmpq(-1))

    def __mul__(self, other: Real | int) -> Real:
        return arithmetic.multiply(self, _real(other))

    def __truediv__(self, other: Real | int) -> Real:
        return arithmetic.divide(self, _real(other))

    def __rtruediv__(self, other: Real | int) -> Real:
        return arithmetic.divide(_real(other), self)

    def __pow__(self, other: Real | int) -> Real:
        return arithmetic.power(self, _real(other))

    __radd__ = __add__
    __rmul__ = __mul__


Real = fmpq | Term


def _real(value: Real | int) -> Real:
    return value if isinstance(value, Term | fmpq) else fmpq(value)


class Var(Term):
    """A variable. Each one made is new, whatever its name."""

    def __init__(self, name: str, integer: bool = False) -> None:
        self.name = name
        self.integer = integer
        self._adopt([name])
        self.free = frozenset([self])

    def __repr__(self) -> str:
        return self.name

    def is_older_than(self, other: Var) -> bool:
        return self.rank[1] < other.rank[1]


class Quantity(Term):
    """A closed number that a simulator computes, such as a gap, under the name `label`."""

    def __init__(
        self, label: str, enclose: Callable[[int], arb], expand: Callable[[], Real]
    ) -> None:
        """`enclose(bits)` always contains the number, and tends to it as `bits` grows.

        `expand()` is the number as an exact term; it raises `OutOfBudget` if that is too large.
        """
        self.label = label
        self.enclose = enclose
        self.expand = expand
        self._adopt([label])


@dataclass(eq=False, repr=False)
class Add(Term):
    """`constant + sum(coefficient * term)`. No term is an `Add`, and no coefficient is 0."""

    constant: fmpq
    terms: tuple[tuple[Term, fmpq], ...]


@dataclass(eq=False, repr=False)
class Mul(Term):
    """`prod(base ^ exponent)`. No base is a `Mul` or a mere multiple, and no exponent is 0."""

    factors: tuple[tuple[Term, int], ...]


@dataclass(eq=False, repr=False)
class Power(Term):
    """A power whose exponent is not a small integer constant; `sqrt(x)` is `x^(1/2)`.

    `x^0` is 1, also at 0, and a negative base has a power where the exponent is an integer.
    """

    base: Real
    exponent: Real


@dataclass(eq=False, repr=False)
class Exp(Term):
    argument: Real


@dataclass(eq=False, repr=False)
class Log(Term):
    argument: Real


@dataclass(eq=False, repr=False)
class Abs(Term):
    argument: Term


@dataclass(eq=False, repr=False)
class Floor(Term):
    """`ceil(x)` is `-floor(-x)`."""

    argument: Term


@dataclass(eq=False, repr=False)
class Max(Term):
    """`min(x, y)` is `-max(-x, -y)`."""

    arguments: tuple[Real, ...]


@dataclass(eq=False, repr=False)
class If(Term):
    """A branch may have no value where it is not taken."""

    condition: Prop
    then: Real
    otherwise: Real


@dataclass(eq=False, repr=False)
class Lambda(Node):
    """A body with a bound variable. Make one with `binding.bind`; open it with `binding.apply`."""

    variable: Var
    body: Real | Formula

    def _adopt(self, leaves: list[object]) -> None:
        super()._adopt(leaves)
        self.free -= {self.variable}
        self.binders += 1


@dataclass(eq=False, repr=False)
class Accumulation(Term):
    function: Lambda
    low: Real
    high: Real


class Fold(Accumulation):
    """Over the integers from `low` to `high`, which are integers."""


class Sum(Fold):
    """0 if `high < low`."""


class Product(Fold):
    """1 if `high < low`."""


class Greatest(Fold):
    """It has no value if `high < low`. The least member is `-greatest(-member)`."""


class Integral(Accumulation):
    """Oriented, of a function that has a value on the whole closed interval."""


class Prop(Node):
    """A formula that is not known to be true or false. Negations are pushed to the comparisons."""


Formula = bool | Prop


@dataclass(eq=False, repr=False)
class Compare(Prop):
    relation: Relation
    left: Real
    right: Real

    @property
    def slack(self) -> Real:
        """`right - left`: the comparison says that this is `== 0`, `!= 0`, `> 0` or `>= 0`."""
        return self.right - self.left


@dataclass(eq=False, repr=False)
class And(Prop):
    """A part may have no value where an earlier one is false."""

    parts: tuple[Prop, ...]


@dataclass(eq=False, repr=False)
class Or(Prop):
    """A part may have no value where an earlier one is true."""

    parts: tuple[Prop, ...]


@dataclass(eq=False, repr=False)
class Forall(Prop):
    """Over all integers or all reals, as the variable is; bounds are part of the body."""

    function: Lambda


@dataclass(eq=False, repr=False)
class Exists(Prop):
    function: Lambda


def walk(*roots: object, enter: Callable[[Node], bool] = lambda _: True) -> Iterator[Node]:
    """Each node under the roots once, children first. `enter` says whose children to visit."""
    seen: set[Node] = set()
    pending = [(root, False) for root in reversed(roots) if isinstance(root, Node)]
    while pending:
        node, finished = pending.pop()
        if finished:
            yield node
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            if enter(node):
                pending.extend((child, False) for child in reversed(node.children))


def variables(*roots: object) -> list[Var]:
    """The free variables, in the order in which they were made."""
    found = {variable for root in roots if isinstance(root, Node) for variable in root.free}
    return sorted(found, key=lambda variable: variable.rank[1])


# The operators of `Term` need the constructors, which need the classes above.
from pycheck.numbers import arithmetic  # noqa: E402
