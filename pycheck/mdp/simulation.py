"""Answers questions about one run of NPG with balls, from the cheapest tier that can."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, log2
from typing import NamedTuple

import numpy as np
from flint import arb, ctx

from pycheck.mdp.arb_tier import ArbTier
from pycheck.mdp.engine import Balls, Sweep, Tier
from pycheck.mdp.float_tier import FloatTier
from pycheck.mdp.model import Model
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.enclosure import FLOAT_BITS
from pycheck.numbers.float_balls import OutOfRange
from pycheck.numbers.sign import MAX_SIMULATED_BITS
from pycheck.numbers.terms import Real

Steps = Real | Sequence[Real]
"""One step size, or that of each step: item t leads from iterate t to iterate t + 1."""

Progress = Callable[[int, int, int], None]
"""Hears the precision in bits, the iterates done, and the iterates to do."""

MAX_ROWS = 50_000_000
"""Of horizon × states × actions."""
MAX_FLOAT_WORK = 10**11
MAX_ARB_WORK = 10**9
"""Of horizon × states × actions × iterates; less in proportion above 256 bits."""

_LEAST_ARB_BITS = 256
_GOOD_BITS = 22
_GUARD_BITS = 24
_FLOAT_DIGITS = 12
_UNDERFLOWING = 2.0**-700
_FEW_ITERATES = 32
_SMALL_BLOCK = 50_000
_KEPT_BITS = 1 << 29


class Question(NamedTuple):
    """About iterate `t` in state `s` at layer `h`: the gap, or the probability of `action`."""

    t: int
    h: int
    s: int
    action: int | None = None


def accurate_ball(enclosure: Callable[[int], arb], digits: int) -> arb:
    """At the first precision that bounds the error by a unit of the last digit, or at the last."""
    needed = ceil(digits * log2(10)) + 1
    bits = FLOAT_BITS if digits <= _FLOAT_DIGITS else needed + _GUARD_BITS
    while (ball := enclosure(bits)).rel_accuracy_bits() < needed:
        if bits > needed + MAX_SIMULATED_BITS:
            break
        bits = max(2 * bits, _LEAST_ARB_BITS)
    return ball


class Simulation:
    def __init__(self, model: Model, steps: Steps, progress: Progress | None = None) -> None:
        """The model has a horizon, and no variable occurs in it or in the step sizes."""
        assert model.horizon is not None
        self.model, self.steps, self.progress = model, steps, progress
        self._horizon = model.horizon
        self.rows = model.horizon * model.states * model.actions
        self.expected: dict[int, list[Question]] = {}
        self.last_expected = 0
        self._records: dict[int, _Record] = {}
        self._floats: FloatTier | None = None
        self._floats_apply = True

    def expect(self, question: Question) -> None:
        """Announce a question. All that are announced in time are answered by the same run."""
        self.expected.setdefault(question.t, []).append(question)
        self.last_expected = max(self.last_expected, question.t)

    def lengthen(self, steps: Sequence[Real]) -> None:
        """Replace a schedule by one that begins with it."""
        self.steps, self._records, self._floats = steps, {}, None

    def enclose(self, question: Question, bits: int = FLOAT_BITS) -> arb:
        if question.t not in self.expected:
            self.expect(question)
        if bits <= FLOAT_BITS and self._floats_apply:
            self.require_affordable(question.t, FLOAT_BITS)
            try:
                if (ball := self._in_floats(question)).is_finite():
                    return ball
            except OutOfRange:
                self._floats_apply = False
        bits = max(bits, _LEAST_ARB_BITS)
        bits = min((known for known in self._records if known >= bits), default=bits)
        self.require_affordable(question.t, bits)
        # Errors grow by a bit or two a layer.
        with ctx.workprec(bits + min(2 * self._horizon, _LEAST_ARB_BITS)):
            if bits not in self._records:
                self._records[bits] = _Record(self, ArbTier(self.model, self.steps), bits)
            return self._records[bits].answer(question)

    def to_digits(self, question: Question, digits: int) -> arb:
        return accurate_ball(partial(self.enclose, question), digits)

    def require_affordable(self, t: int, bits: int) -> None:
        sizes = "horizon × states × actions"
        if self.rows > MAX_ROWS:
            raise OutOfBudget(f"NPG is limited to {MAX_ROWS:,} of {sizes}")
        limit = MAX_FLOAT_WORK if bits == FLOAT_BITS else MAX_ARB_WORK * _LEAST_ARB_BITS // bits
        if (t + 1) * self.rows > limit:
            raise OutOfBudget(f"NPG at {bits} bits is limited to {limit:,} of {sizes} × iterates")

    def _in_floats(self, question: Question) -> arb:
        if self._floats is None:
            self._floats = FloatTier.of(self.model, self.steps)
            self._records[FLOAT_BITS] = _Record(self, self._floats, FLOAT_BITS)
        ball = self._records[FLOAT_BITS].answer(question)
        if ball.rel_accuracy_bits() >= _GOOD_BITS:
            return ball
        if self._floats.sharpen(self.model):
            self._records[FLOAT_BITS] = _Record(self, self._floats, FLOAT_BITS)
            return self._in_floats(question)
        # With many iterates wanted, a whole run in Arb costs no more, and may not be needed.
        few = len(self.expected) <= max(_FEW_ITERATES, question.t // _FEW_ITERATES)
        if few and question.action is None and ball < _UNDERFLOWING:
            return self._beyond_floats(question, self._floats)
        return ball

    def _beyond_floats(self, question: Question, floats: FloatTier) -> arb:
        """A gap too small for floats. Their totals still hold, so one iterate is redone."""
        t, top, s, _ = question
        layers, column = self._records[FLOAT_BITS].layers(t)
        with ctx.workprec(FLOAT_BITS):
            tier = ArbTier(self.model, self.steps)
            losses = tier.last_losses(1)
            for h in range(tier.horizon, top - 1, -1):
                rows = [floats.read_totals(row, t) for row in layers[h][0][..., column].T]
                gaps = tier.gaps(np.array(rows).T[..., None], losses)
                if h > top:
                    losses = tier.losses(h - 1, gaps)
        return tier.read_gap(gaps[s])


_Layers = dict[int, tuple[Balls, Balls]]
"""Each layer's totals and gaps, for some iterates."""


class _Record:
    """The run at one precision. It keeps the expected iterates, as far as memory allows."""

    def __init__(self, simulation: Simulation, tier: Tier, bits: int) -> None:
        self._simulation, self._tier, self._bits = simulation, tier, bits
        self._sweep = Sweep(tier)
        self._blocks: deque[tuple[Sequence[int], _Layers]] = deque()
        self._kept_iterates = 0
        self._answers: dict[Question, arb] = {}

    def answer(self, question: Question) -> arb:
        if question in self._answers:
            return self._answers[question]
        return self._read(question, *self.layers(question.t))

    def _read(self, question: Question, layers: _Layers, column: int) -> arb:
        totals, gaps = layers[question.h]
        if question.action is None:
            return self._tier.read_gap(gaps[..., question.s, column])
        others = self._tier.read_totals(totals[:, question.s, column], question.t)
        own = others.pop(question.action)
        with ctx.workprec(self._bits):
            return 1 / sum(((own - other).exp() for other in others), arb(1))

    def layers(self, t: int) -> tuple[_Layers, int]:
        """The arrays that hold iterate `t`, and its column in them."""
        for times, layers in reversed(self._blocks) if t < self._sweep.position else ():
            if times[0] <= t <= times[-1] and times[column := bisect_left(times, t)] == t:
                return layers, column
        self._run_to(t)
        times, layers = self._blocks[-1]
        return layers, bisect_left(times, t)

    def _run_to(self, t: int) -> None:
        """Up to the block that holds `t`. It goes on past `t` only where more is expected."""
        simulation, length = self._simulation, self._tier.block_length
        if t < self._sweep.position:
            self._sweep = Sweep(self._tier)
        ahead = length if self._bits == FLOAT_BITS else t + _FEW_ITERATES
        end = min(t + ahead, simulation.last_expected) + 1
        while (first := self._sweep.position) <= t:
            blocks = -((first - end) // length)
            count = -((first - end) // blocks)
            # Floats are summed faster over an even number of iterates.
            self._advance(range(first, first + count + (count % 2) * (self._bits == FLOAT_BITS)))
            if simulation.progress:
                simulation.progress(self._bits, self._sweep.position, simulation.last_expected + 1)

    def _advance(self, times: range) -> None:
        simulation = self._simulation
        run = self._sweep.advance(len(times))
        if len(times) * simulation.rows <= _SMALL_BLOCK:
            self._keep(times, {h: (totals, gaps) for h, totals, gaps in run})
            return
        kept = sorted(simulation.expected.keys() & times)
        columns = np.array(kept, int) - times.start
        layers = {h: (totals.take(columns, -1), gaps.take(columns, -1)) for h, totals, gaps in run}
        if kept:
            self._keep(kept, layers)

    def _keep(self, times: Sequence[int], layers: _Layers) -> None:
        """To make room, the oldest blocks answer what is expected of them and are dropped."""
        expected = self._simulation.expected
        room = _KEPT_BITS // (self._simulation.rows * (2 * self._bits))
        self._kept_iterates += len(times)
        while self._blocks and self._kept_iterates > room:
            old_times, old_layers = self._blocks.popleft()
            self._kept_iterates -= len(old_times)
            for column, t in enumerate(old_times):
                for question in expected.get(t, ()):
                    self._answers[question] = self._read(question, old_layers, column)
        self._blocks.append((times, layers))
