"""The engine's first tier: float64 balls."""

from collections.abc import Sequence

import numpy as np
from flint import arb

from pycheck.mdp.float_model import FloatModel, regrets
from pycheck.mdp.integer_iteration import IntegerIteration
from pycheck.mdp.model import Model
from pycheck.mdp.ties import settled
from pycheck.numbers import arb_balls, float_balls
from pycheck.numbers.float_balls import SLACK, TINY, UNIT, Steps, relative_error, rounded
from pycheck.numbers.float_exp import Floats
from pycheck.numbers.terms import Real

_CACHED_ENTRIES = 16_000
_MATRIX_COLUMNS = 128
_WIDE_FROM = 64
_BLOCK_ENTRIES = 8_000_000
_HARMFUL_DRIFT = 2.0**-22
_SHORT_HORIZON = 200
# What exact regrets may cost at a layer, in updates of a row: for each transition, and in any case.
_EXACT_ENTRY_COST, _EXACT_LAYER_COST = 16, 20_000


class FloatTier:
    def __init__(self, model: FloatModel, sizes: Floats, size_error: float) -> None:
        """`sizes` is one step size, or has one for each iterate."""
        self.horizon = model.horizon
        self._regrets, self._tied = regrets(model)
        self._model, self._sizes, self._size_error = model, sizes, size_error
        actions, states = model.rewards.shape[1:]
        self._margin = np.array(float_balls.mean_rounding(actions) + model.product_error)
        self._start = float_balls.first_totals(actions, states)
        self._groups_radii = model.is_dense and states >= _WIDE_FROM
        self._is_sharp = False
        # Arrays should fit the cache, but a matrix product is slow on few columns.
        wanted = max(_CACHED_ENTRIES // self._start.size, _MATRIX_COLUMNS)
        self.block_length = max(1, min(wanted, _BLOCK_ENTRIES // (self._start.size * self.horizon)))

    @classmethod
    def of(cls, model: Model, steps: Real | Sequence[Real]) -> FloatTier:
        """Raises `OutOfRange` if the bounds do not cover the model or the step sizes."""
        constant = isinstance(steps, Real)
        sizes, distance = rounded([steps] if isinstance(steps, Real) else steps)
        error = relative_error(sizes, distance)
        return cls(
            FloatModel.of(model), sizes.reshape(()) if constant else np.pad(sizes, (0, 2)), error
        )

    def sharpen_if_promising(self, model: Model, last: int) -> None:
        """Before a run to iterate `last`, which would otherwise often have to be done twice.

        That is so where the steps magnify the regrets' errors, and where a tie hides a small gap.
        """
        layer = model.layer(1)
        drift = self._regrets[0, 1].max() * self._sizes.item(0) * last
        exact_cost = _EXACT_ENTRY_COST * len(layer.successor) + _EXACT_LAYER_COST
        is_cheap = self._tied is not None and exact_cost <= last * len(layer.reward)
        wanted = (drift > _HARMFUL_DRIFT or is_cheap) and self.horizon <= _SHORT_HORIZON
        if wanted and IntegerIteration.of(model):
            self.sharpen(model)

    def sharpen(self, model: Model) -> bool:
        """Trade speed for accuracy from now on. Says whether that is new.

        Regrets are worked out exactly, and no radii are grouped.
        """
        if self._is_sharp:
            return False
        self._is_sharp, self._groups_radii = True, False
        if rational := IntegerIteration.of(model):
            self._regrets[:, 0, ..., 0] = rational.regrets().swapaxes(1, 2)
            self._regrets[:, 1] = self._regrets[:, 0] * (3 * UNIT) + TINY
            return True
        for h, tied in enumerate(() if self._tied is None else self._tied, 1):
            for a, s, regret in settled(model, h, tied[..., 0]):
                (near,), (distance,) = rounded([regret])
                self._regrets[h - 1, :, a, s, 0] = max(near, 0), distance + UNIT * abs(near) + TINY
        return True

    def start(self, h: int) -> Floats:
        if self._model.lacking is None:
            return self._start
        start = self._start.copy()
        start[:-1][self._model.lacking[self._model.index(h)]] = float_balls.NEVER
        return start

    def steps(self, times: range) -> Steps:
        sizes = self._sizes[times.start : times.stop] if self._sizes.ndim else self._sizes
        return Steps.of(sizes, self._size_error, times)

    def last_losses(self, count: int) -> Floats:
        losses: Floats = self._regrets[-1].repeat(count, -1)
        return losses

    def losses(self, h: int, gaps: Floats) -> Floats:
        """The margin in the gaps' radii pays for the rounding here."""
        transitions = self._model.transitions[self._model.index(h)]
        if self._groups_radii:
            rows, own = transitions.reshape(-1, gaps.shape[1]), self._regrets[h - 1]
            wide = float_balls.wide_product(rows, gaps, own.reshape(2, -1, 1))
            return wide.reshape(2, -1, *gaps.shape[1:])
        losses: Floats = transitions @ gaps[:, None]
        losses += self._regrets[h - 1]
        return losses

    def totals(self, losses: Floats, steps: Steps, start: Floats) -> tuple[Floats, Floats]:
        return float_balls.running_totals(losses, steps, start)

    def gaps(self, totals: Floats, losses: Floats, steps: Steps) -> Floats:
        return float_balls.softmin_mean(totals, losses, steps, self._margin)

    def read_gap(self, gaps: Floats) -> arb:
        return float_balls.to_arb(*gaps.tolist())

    def read_totals(self, totals: Floats, t: int) -> list[arb]:
        *sums, common = totals.tolist()
        rounding = float_balls.total_rounding(t, self._size_error)
        return [
            float_balls.to_arb(total, (common + rounding * total) * SLACK + TINY)
            if total < float_balls.NEVER
            else arb_balls.NEVER
            for total in sums
        ]
