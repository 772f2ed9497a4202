"""Intervals whose ends are exact rationals, and may be open or infinite.

Unlike a ball, such an interval can say that `exp(x) > 0` for all x. An operation's result contains
its value at all arguments in the intervals at which it has one.
"""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, ctx, fmpq

from pycheck.numbers.rationals import ONE, ZERO, exact_root

_BITS = 96
_LONGEST_END = 4 * _BITS
_HUGE = fmpq(2) ** 2048
_LARGEST_EXP_ARGUMENT = fmpq(4096)


class End(NamedTuple):
    """Ordered like the number `infinite * ∞ + value + nudge * ε`."""

    infinite: int
    value: fmpq
    nudge: int
    """0 if the end belongs to the interval; else 1 for a lower end and -1 for an upper one."""

    def __neg__(self) -> End:
        return End(-self.infinite, -self.value, -self.nudge)


_BOTTOM, _TOP, _ORIGIN = End(-1, ZERO, 1), End(1, ZERO, -1), End(0, ZERO, 0)


class Interval:
    __slots__ = ("high", "low")

    def __init__(self, low: End = _BOTTOM, high: End = _TOP) -> None:
        self.low, self.high = low, high

    @classmethod
    def between(cls, low: fmpq | None, high: fmpq | None, strict: bool = False) -> Interval:
        return cls(
            _BOTTOM if low is None else End(0, low, int(strict)),
            _TOP if high is None else End(0, high, -int(strict)),
        )

    @classmethod
    def point(cls, value: fmpq) -> Interval:
        end = End(0, value, 0)
        return cls(end, end)

    @classmethod
    def around(cls, ball: arb) -> Interval:
        with ctx.workprec(_BITS):
            return cls(_below(ball), -_below(-ball))

    @property
    def least(self) -> fmpq | None:
        return None if self.low.infinite else self.low.value

    @property
    def greatest(self) -> fmpq | None:
        return None if self.high.infinite else self.high.value

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    def satisfies(self, relation: str) -> bool:
        """Whether `0 relation x` for every x in the interval."""
        if relation == "==":
            return self.low == self.high == _ORIGIN
        if relation == "!=":
            return self.low > _ORIGIN or self.high < _ORIGIN
        return self.low > _ORIGIN if relation == "<" else self.low >= _ORIGIN

    def __and__(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def __or__(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __add__(self, other: Interval) -> Interval:
        a, b, c, d = self.low, other.low, self.high, other.high
        return Interval(
            _BOTTOM if a.infinite or b.infinite else End(0, a.value + b.value, a.nudge | b.nudge),
            _TOP if c.infinite or d.infinite else End(0, c.value + d.value, c.nudge | d.nudge),
        )

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def scaled(self, factor: fmpq) -> Interval:
        """For a factor that is not 0."""
        if factor == 1:
            return self
        if factor < 0:
            return (-self).scaled(-factor)
        low, high = self.low, self.high
        return Interval(
            End(low.infinite, low.value * factor, low.nudge),
            End(high.infinite, high.value * factor, high.nudge),
        )

    def __mul__(self, other: Interval) -> Interval:
        if self.low >= _ORIGIN and other.low >= _ORIGIN:
            infinite, value, missed = _times(self.high, other.high)
            return Interval(_times(self.low, other.low), End(infinite, value, -missed))._shortened()
        corners = [_times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        infinite, value, missed = max(corners, key=lambda end: (end[0], end[1], -end[2]))
        return Interval(min(corners), End(infinite, value, -missed))._shortened()

    def __abs__(self) -> Interval:
        return (self | -self) & NONNEGATIVE if not self._is_one_sided() else self.maximum(-self)

    def __pow__(self, exponent: fmpq) -> Interval:
        if exponent < 0:
            return (self**-exponent)._inverse()
        if exponent == 1:
            return self
        if exponent.q == 1 and exponent.p % 2:
            return Interval(_odd_power(self.low, exponent, 1), _odd_power(self.high, exponent, -1))
        base = abs(self) if exponent.q == 1 else self._within(NONNEGATIVE)
        return Interval(_odd_power(base.low, exponent, 1), _odd_power(base.high, exponent, -1))

    def maximum(self, other: Interval) -> Interval:
        return Interval(max(self.low, other.low), max(self.high, other.high))

    def exp(self) -> Interval:
        limit = End(0, _LARGEST_EXP_ARGUMENT, 0)
        low = POSITIVE.low if self.low < -limit else _image(min(self.low, limit), arb.exp, 1)
        high = _TOP if self.high > limit else _image(max(self.high, -limit), arb.exp, -1)
        return Interval(low, high)

    def log(self) -> Interval:
        inside = self._within(POSITIVE)
        low = _image(inside.low, arb.log, 1) if inside.low.value else _BOTTOM
        return Interval(low, _image(inside.high, arb.log, -1))

    def floor(self) -> Interval:
        low = self.low if self.low.infinite else End(0, fmpq(self.low.value.floor()), 0)
        return Interval(low, self.integers().high)

    def integers(self) -> Interval:
        """The least interval with the same integers in it."""
        return Interval(_next_integer(self.low), -_next_integer(-self.high))

    def _within(self, domain: Interval) -> Interval:
        inside = self & domain
        return domain if inside.is_empty else inside

    def _is_one_sided(self) -> bool:
        return self.low >= _ORIGIN or self.high <= _ORIGIN

    def _inverse(self) -> Interval:
        if self.low < _ORIGIN:
            return -(-self)._inverse() if self.high <= _ORIGIN else Interval()
        low, high = self.low, self.high
        return Interval(
            End(0, 1 / high.value, -high.nudge) if high.value else POSITIVE.low,
            End(0, 1 / low.value, -low.nudge) if low.value else _TOP,
        )

    def _shortened(self) -> Interval:
        if max(self.low.value.height_bits(), self.high.value.height_bits()) <= _LONGEST_END:
            return self
        return Interval(_image(self.low, arb, 1), _image(self.high, arb, -1))


POSITIVE = Interval.between(ZERO, None, strict=True)
NONNEGATIVE = Interval.between(ZERO, None)
UNIT = Interval.between(ZERO, ONE)


def _below(ball: arb) -> End:
    """A lower end for the ball, of moderate length."""
    if not ball.is_finite() or (bound := ball.lower()) < -_HUGE:
        return _BOTTOM
    if bound > _HUGE:
        return End(0, _HUGE, 1)
    if not bound.is_zero() and abs(bound) < 1 / _HUGE:
        return End(0, ZERO if bound > 0 else -1 / _HUGE, 1)
    return End(0, bound.fmpq(), 0)


def _image(end: End, increasing: Callable[[arb], arb], side: int) -> End:
    """Where a function takes a lower (`side` 1) or upper (-1) end. Infinite ends stay."""
    if end.infinite:
        return end
    with ctx.workprec(_BITS):
        bound = _below(increasing(arb(end.value)) * side)
    bound = bound._replace(nudge=1) if end.nudge else bound
    return bound if side == 1 else -bound


def _odd_power(end: End, exponent: fmpq, side: int) -> End:
    """`sign(x) * abs(x)^exponent`, for a positive exponent."""
    if end.value < 0:
        return -_odd_power(-end, exponent, -side)
    if not end.value:
        return end
    if end.value.height_bits() * exponent.p <= _LONGEST_END:
        root = end.value if exponent.q == 1 else exact_root(end.value, int(exponent.q))
        if root is not None:
            return End(0, root ** int(exponent.p), end.nudge)
    return _image(end, lambda base: base ** arb(exponent), side)


def _times(a: End, b: End) -> End:
    """A corner of a product, nudged by 1 if it is not attained."""
    if a == _ORIGIN or b == _ORIGIN:
        return _ORIGIN
    if a.infinite or b.infinite:
        return End(_sign(a) * _sign(b), ZERO, 1)
    return End(0, a.value * b.value, 1 if a.nudge or b.nudge else 0)


def _sign(end: End) -> int:
    return end.infinite or (end.value > 0) - (end.value < 0)


def _next_integer(low: End) -> End:
    if low.infinite:
        return low
    return End(0, fmpq(low.value.floor() + 1 if low.nudge else low.value.ceil()), 0)
