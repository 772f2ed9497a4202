"""Rows of probabilities from a formula, checked to be distributions."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from flint import fmpq

from pycheck.checker.context import Intractable, Undefined
from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.errors import InputError
from pycheck.numbers import arithmetic
from pycheck.numbers.logic import compare
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Add, Compare, Real, Var, walk

MAX_ENTRIES = 10_000_000
_LONG_ROW = 20
_TOLERATED_MISSES = 8


class Rows:
    """The rows of `entry(*at, n)` for `n` below `length`.

    A long row is first read with `n` as a variable. If `n` is only compared with constants, the
    row is constant between those, and a sparse model costs no more than it holds.
    """

    def __init__(self, site: Site, entry: Callable[..., Value], length: int) -> None:
        self._site, self._entry, self._length = site, entry, length
        self._credit = _TOLERATED_MISSES if length >= _LONG_ROW else 0
        self._stored = 0
        self._position = Var("n", integer=True)

    def support(self, at: Sequence[fmpq]) -> list[tuple[int, Real]]:
        """The positions whose entry is not 0, with the entries."""
        cuts = self._cuts(at) if self._credit else None
        if self._credit:
            self._credit += 1 if cuts else -1
        support, masses = [], []
        for start, end in pairwise(cuts or range(self._length + 1)):
            weight = self._site.real(self._entry(*at, fmpq(start)), "a probability")
            if weight != 0:
                self._stored += end - start
                if self._stored > MAX_ENTRIES:
                    limit = f"the limit is {MAX_ENTRIES:,} probabilities that are not 0"
                    raise self._site.error(f"the model is too large: {limit}")
                masses.append(weight * (end - start))
                support += [(position, weight) for position in range(start, end)]
        require_distribution(self._site, masses, at)
        return support

    def _cuts(self, at: Sequence[fmpq]) -> list[int] | None:
        """The ends of stretches on which the row is constant."""
        try:
            row = self._site.context.record(lambda: self._entry(*at, self._position))
        except Undefined, Intractable, InputError:
            return None
        if row.obligations:
            return None
        cuts = {0, self._length}
        for node in walk(row.value, enter=lambda node: not isinstance(node, Compare)):
            if node is self._position:
                return None
            if isinstance(node, Compare) and self._position in node.free:
                if (root := self._root(node.slack)) is None:
                    return None
                cuts |= {root, root + 1}
        return sorted(cut for cut in cuts if 0 <= cut <= self._length)

    def _root(self, slack: Real) -> int | None:
        """Where a linear function of the position changes sign, rounded down."""
        if slack is self._position:
            return 0
        if isinstance(slack, Add) and [term for term, _ in slack.terms] == [self._position]:
            return int((-slack.constant / slack.terms[0][1]).floor())
        return None


def require_distribution(site: Site, weights: Sequence[Real], at: Sequence[object]) -> None:
    """`at` is the indices of the row, for the message."""
    for weight in weights:
        if (nonnegative := compare(weight, ">=", ZERO)) is not True:
            site.require(nonnegative, f"{_row_name(at)} has a negative entry")
    mass = arithmetic.add(*weights)
    if (complete := compare(mass, "==", ONE)) is not True:
        site.require(complete, f"{_row_name(at)} sums to {show(mass, 20)}, not 1")


def _row_name(at: Sequence[object]) -> str:
    return f"the row of probabilities for ({', '.join(map(str, at))})"
