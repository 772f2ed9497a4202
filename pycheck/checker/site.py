"""A place in a certificate where values are used: what a built-in gets to check its arguments."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cmp_to_key
from typing import Any

from flint import fmpq

from pycheck.checker.context import Ambiguous, Context, Intractable, Undefined
from pycheck.checker.values import (
    Arbitrary,
    Builtin,
    Closure,
    Domain,
    Items,
    Listed,
    Numbers,
    Value,
    is_whole,
    noun_of,
)
from pycheck.errors import InputError, Place
from pycheck.language.complaints import INTERVAL
from pycheck.language.syntax import Binder
from pycheck.numbers.logic import compare
from pycheck.numbers.printing import show
from pycheck.numbers.sign import simplified
from pycheck.numbers.terms import Formula, Real

_ADVICE: list[tuple[str, Any, str]] = [
    ("a number", Formula, "to count it, write `if F then 1 else 0`"),
    ("a number", Listed | Items, "only round brackets group"),
    ("a number", Numbers, "each variable is one number: there are no vectors"),
    ("a domain", Real, "for the states, say, write `0..states(M) - 1`"),
    ("a domain", Builtin, "it needs its arguments, as in `MDP(states = 2, actions = 2)`"),
    ("a function", Real, "for a product, write `*`"),
]
"""By what was wanted, and what was found."""


def mismatch(wanted: str, found: Value, place: Place) -> Exception:
    if isinstance(found, Arbitrary):
        return Intractable(f"`{found.name}` ranges over infinitely many models or policies")
    advice = (
        f"; {text}"
        for start, kind, text in _ADVICE
        if wanted.startswith(start) and isinstance(found, kind)
    )
    return InputError(f"expected {wanted}, found {noun_of(found)}{next(advice, '')}", place)


@dataclass(slots=True)
class Site:
    """Values of the wrong kind are bad input; numbers out of range leave the term undefined."""

    context: Context
    place: Place
    call: Callable[[Value, list[Value], Place], Value]

    def error(self, message: str) -> InputError:
        return InputError(message, self.place)

    def undefined(self, reason: str) -> Undefined:
        return Undefined(reason, self.place)

    def require(self, condition: Formula, reason: str) -> None:
        self.context.require(condition, reason, self.place)

    def expect[T](self, value: Value, kind: type[T]) -> T:
        if not isinstance(value, kind):
            raise mismatch(noun_of(kind), value, self.place)
        return value

    def real(self, value: Value, role: str = "") -> Real:
        if type(value) is not fmpq and not isinstance(value, Real):
            raise mismatch(f"a number as {role}" if role else "a number", value, self.place)
        return value

    def whole(self, value: Value, role: str) -> Real:
        """An integer, which may depend on variables."""
        number = self.real(value, role)
        if not isinstance(number, fmpq) and not number.free:
            exact = simplified(number)
            number = exact if isinstance(exact, fmpq) else number
        if (condition := is_whole(number)) is not True:
            self.require(condition, f"{role} is {show(number, 20)}, which is not an integer")
        return number

    def integer(self, value: Value, role: str, low: int | None, high: int | None = None) -> int:
        """A definite integer between two bounds, both included."""
        number = value if type(value) is fmpq and value.q == 1 else self.whole(value, role)
        if not isinstance(number, fmpq):
            raise Intractable(
                f"{role} at {self.place} is {show(number, 20)}, not a definite number"
            )
        if (low is not None and number < low) or (high is not None and number > high):
            allowed = f"below {low}" if high is None else f"outside {low}..{high}"
            raise self.undefined(f"{role} is {number}, {allowed}")
        return int(number.p)

    def members(self, domain: Domain) -> Iterable[Value]:
        """What a sum or a list runs over: each member of a set once."""
        if (size := domain.size()) is None:
            raise Intractable(f"the domain at {self.place} cannot be listed")
        if size > self.context.budget.limit:
            self.context.budget.spend(size)
        if not (isinstance(domain, Listed) and domain.distinct):
            return domain.members()

        def order(one: Real, other: Real) -> int:
            for relation, sign in (("<", -1), (">", 1)):
                if self.context.resolve(compare(one, relation, other)) is True:
                    return sign
            raise Intractable(f"members of the set at {self.place} may be equal; use a list")

        numbers = list(dict.fromkeys(map(self.real, domain.values)))
        # A sort compares each two members that end up as neighbours, so all are apart.
        sorted(numbers, key=cmp_to_key(order))
        return numbers

    def function(self, value: Value, role: str, *parameters: str) -> Callable[..., Value]:
        """A function that takes the named parameters, to be called with values."""
        wanted = f"`fun ({', '.join(parameters)}) => ...` as {role}"
        if not isinstance(value, Closure | Builtin):
            raise mismatch(wanted, value, self.place)
        if isinstance(value, Closure) and len(value.function.parameters) != len(parameters):
            raise InputError(f"expected {wanted}", value.function.place)
        return lambda *arguments: self.call(value, list(arguments), self.place)


def refuse_interval(domain: Domain, place: Place) -> None:
    """As a list, `x in [0, 1]` would prove of two points what its author says of an interval."""
    if isinstance(domain, Listed) and domain.looks_like_interval:
        advice = f"{INTERVAL}; for two values, write `{{0, 1}}`"
        raise Ambiguous(f"the domain at {place} looks like an interval, but is a list; {advice}")


def refuse_capture(binder: Binder) -> None:
    """Each variable reads its domain anew, so an earlier one would change what they share."""
    if binder.captor:
        raise Ambiguous(
            f"`{binder.captor}` stands in the domain that it shares at {binder.domain.place}; "
            "rename the variable"
        )
