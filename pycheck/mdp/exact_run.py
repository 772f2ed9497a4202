"""The reference simulator on exact terms, for as long as a normal form can cope with them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import repeat

from flint import fmpq

from pycheck.mdp import number_systems
from pycheck.mdp.model import Model
from pycheck.mdp.reference import Evaluated, Reference
from pycheck.mdp.simulation import Steps
from pycheck.numbers.arithmetic import split_scale
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.terms import Exp, Power, Real, walk

MAX_WORK = 20_000
"""Of transitions × iterates."""
MAX_EXPONENTIALS = 80
MAX_UNRELATED = 16
"""Of exponentials that are not low powers of one another. Each may double a normal form."""
_LOW_POWER = 256


class TooLongToWriteOut(OutOfBudget):
    def __init__(self) -> None:
        super().__init__("this run of NPG is too long to write out exactly")


class ExactRun:
    """NPG at layer `h`."""

    def __init__(self, model: Model, steps: Steps, h: int) -> None:
        assert model.horizon is not None
        self._h, self._states = h, range(model.states)
        self._work = sum(len(model.layer(k).successor) for k in range(h, model.horizon + 1))
        self._iterates: list[Evaluated] = []
        self._pending = _simulate(model, steps, h)
        self._hopeless = False

    def value(self, t: int, s: int) -> Real:
        return _checked(self._iterate(t).V[self._h, s])

    def probability(self, t: int, s: int, a: int) -> Real:
        return _checked(self._iterate(t).policy[self._h, s][a])

    def _iterate(self, t: int) -> Evaluated:
        while (count := len(self._iterates)) <= t:
            if self._hopeless or self._work * t > MAX_WORK:
                raise TooLongToWriteOut
            self._iterates.append(latest := next(self._pending))
            # Terms only grow. Looking at iterates 1, 2, 4, ... costs little, and stops in time.
            if count.bit_count() == 1:
                self._hopeless = _is_unwieldy(*(latest.V[self._h, s] for s in self._states))
        return self._iterates[t]


def _simulate(model: Model, steps: Steps, top: int) -> Iterator[Evaluated]:
    reference = Reference(model, number_systems.terms(), top)
    yield from reference.iterates(repeat(steps) if isinstance(steps, Real) else steps)


def _checked(value: Real) -> Real:
    if _is_unwieldy(value):
        raise TooLongToWriteOut
    return value


def _is_unwieldy(*values: Real) -> bool:
    multiples: dict[object, set[fmpq]] = defaultdict(set)
    for node in walk(*values):
        if isinstance(node, Exp | Power):
            scale, unit = split_scale(node.argument if isinstance(node, Exp) else node.exponent)
            multiples[unit, getattr(node, "base", None)].add(scale)
    unrelated = sum(
        1 if max(map(abs, scales)) <= _LOW_POWER * reduce(fmpq.gcd, scales) else len(scales)
        for scales in multiples.values()
    )
    return unrelated > MAX_UNRELATED or sum(map(len, multiples.values())) > MAX_EXPONENTIALS
