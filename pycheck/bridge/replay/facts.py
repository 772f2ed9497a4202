"""Declarations that theorems rest on. Python proposes their bounds, and the kernel checks them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from pycheck.bridge.replay.notation import LeanTerm, Untranslatable, rational
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.sign import simplified
from pycheck.numbers.terms import Real

MAX_PLACES = 20_000
ROWS_PER_SECOND = 600
"""What the kernel is expected to do, so that a refusal need not wait for the time limit."""
_SPARE_BITS = (64, 512, 4096, 32768)


class Facts:
    """All facts of a Lean file, each after those that it needs."""

    def __init__(self, guard: int, seconds: float) -> None:
        self.guard = guard
        """Binary places that a formula is allowed to lose to rounding."""
        self._limit, self._allotted = seconds, 0.0
        self._known: dict[object, Fact] = {}
        self._serials: dict[str, Iterator[int]] = {}
        self._before: dict[Fact, tuple[float, dict[str, Any]]] = {}

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._known.values())

    def __len__(self) -> int:
        return len(self._known)

    def once[FactT: Fact](self, key: object, make: Callable[[], FactT]) -> FactT:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]  # type: ignore[return-value]

    def name(self, stem: str) -> str:
        return f"{stem}{next(self._serials.setdefault(stem, count(1)))}"

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """What the block asks of the facts is taken back if it fails, or if that takes too long."""
        self._before = {}
        try:
            yield
            rows = sum(fact.work - work for fact, (work, _) in self._before.items())
            self.require_time(rows, after=self._allotted)
            self._allotted += rows / ROWS_PER_SECOND
        except Exception:
            for fact, (_, state) in self._before.items():
                vars(fact).update(state)
            raise

    def will_change(self, fact: Fact) -> None:
        if fact not in self._before:
            self._before[fact] = fact.work, dict(vars(fact))

    def require_time(self, rows: float, after: float = 0) -> None:
        if rows > (self._limit - after) * ROWS_PER_SECOND:
            earlier = f" after {after:,.0f} s for earlier statements" * (after >= 1)
            raise Untranslatable(
                f"the kernel would need about {int(rows) // ROWS_PER_SECOND + 1:,} s for its runs "
                f"and values{earlier}, and the limit is {self._limit:g} s; raise --time-limit, "
                "or try smaller sizes"
            )


class Fact(ABC):
    """Something that Lean bounds. It is declared only if a theorem asks for it."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.places = 0
        """The most binary places that are asked of it."""

    @property
    def work(self) -> float:
        """The rows of a model that the kernel updates for it. One of long numbers counts more."""
        return 0

    def demand(self, places: int) -> None:
        if places > MAX_PLACES:
            raise Untranslatable(f"it would take more than {MAX_PLACES:,} binary places")
        if places > self.places:
            self._facts.will_change(self)
            self.pass_on(places)
            self.places = places

    @abstractmethod
    def pass_on(self, places: int) -> None:
        """Ask of other facts what this one needs for so many places."""

    @abstractmethod
    def declaration(self) -> str: ...


def demand_all(facts: Iterable[Fact], places: int) -> None:
    for fact in facts:
        fact.demand(places)


class Constant(Fact):
    """A name for a long term, which the kernel then encloses only once."""

    def __init__(self, facts: Facts, term: LeanTerm, value: Real) -> None:
        super().__init__(facts)
        self._name, self._term, self._value = facts.name("c"), term, value
        self._lost = facts.guard + (0 if term.exact else max(0, magnitude(value)))

    @property
    def term(self) -> LeanTerm:
        return LeanTerm(self._name, exact=self._term.exact, typed=True, facts=(self,))

    def pass_on(self, places: int) -> None:
        if places + self._lost > MAX_PLACES:
            raise Untranslatable("a part of it is too large to bound to the last place")
        demand_all(self._term.facts, places + self._lost)

    def declaration(self) -> str:
        name, bounds = self._name, interval(self._value, self.places, self._term.exact)
        return (
            f"def {name} : Real := {self._term.text}\n\n"
            f"instance {name}.bounds : Enclosure {name} := by\n"
            f"  delta {name}; exact .checkpoint {self.places + self._lost} {bounds}"
        )


def magnitude(value: Real) -> int:
    """An `n` with `|value| < 2^n`, close to the least."""
    balls = (enclose(value, FLOAT_BITS + spare) for spare in (0, *_SPARE_BITS))
    ball = next((ball for ball in balls if ball.is_finite()), None)
    if ball is None:
        raise Untranslatable("a part of it is too large, or too close to a pole, to enclose")
    return binary_digits(ball.abs_upper())


def binary_digits(point: arb) -> int:
    mantissa, exponent = point.man_exp()
    return int(mantissa.bit_length() + exponent)


def multiples(compute: Callable[[int], list[arb]], places: int) -> list[fmpz]:
    """For each number, a count of `2^-places` that is off by less than two."""
    for spare in _SPARE_BITS:
        with ctx.workprec(places + spare):
            scaled = [ball * 2**places for ball in compute(places + spare)]
        if all(ball.rad() < 1 for ball in scaled):
            break
    # Where no precision was enough, the kernel refuses what is proposed.
    return [_floor(ball.mid()) if ball.is_finite() else fmpz(0) for ball in scaled]


def _floor(point: arb) -> fmpz:
    mantissa, exponent = point.man_exp()
    shift = max(int(exponent), -mantissa.bit_length() - 1)
    return mantissa << shift if shift >= 0 else mantissa >> -shift


def nearest(value: Real, places: int) -> fmpz:
    return multiples(lambda bits: [enclose(value, bits)], places)[0]


def interval(value: Real, places: int, exact: bool) -> str:
    """Rational bounds on the value, with room for Lean's own rounding."""
    if exact and isinstance(known := value if isinstance(value, fmpq) else simplified(value), fmpq):
        return f"(.point ({rational(known).text}))"
    return f"(.around ({nearest(value, places + 2)}) {places + 2})"
