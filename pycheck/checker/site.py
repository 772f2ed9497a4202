"""A place in a certificate where values are used: what a built-in gets to check its arguments."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from flint import fmpq

from pycheck.checker.context import Context, Intractable, Undefined
from pycheck.checker.values import Arbitrary, Builtin, Closure, Value, is_whole, noun_of
from pycheck.errors import InputError, Place
from pycheck.numbers.printing import show
from pycheck.numbers.sign import simplified
from pycheck.numbers.terms import Formula, Real

_T = TypeVar("_T")


def mismatch(wanted: str, found: Value, place: Place) -> Exception:
    if isinstance(found, Arbitrary):
        return Intractable(f"`{found.name}` ranges over infinitely many models or policies")
    return InputError(f"expected {wanted}, found {noun_of(found)}", place)


@dataclass(frozen=True)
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

    def expect(self, value: Value, kind: type[_T]) -> _T:
        if not isinstance(value, kind):
            raise mismatch(noun_of(kind), value, self.place)
        return value

    def real(self, value: Value, role: str = "") -> Real:
        if not isinstance(value, Real):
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

    def function(self, value: Value, role: str, *parameters: str) -> Callable[..., Value]:
        """A function that takes the named parameters, to be called with values."""
        wanted = f"`fun ({', '.join(parameters)}) => ...` as {role}"
        if not isinstance(value, Closure | Builtin):
            raise mismatch(wanted, value, self.place)
        if isinstance(value, Closure) and len(value.function.parameters) != len(parameters):
            raise InputError(f"expected {wanted}", value.function.place)
        return lambda *arguments: self.call(value, list(arguments), self.place)
