"""The engine's second tier: Arb balls. Make and use it at one working precision."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpz

from pycheck.mdp.model import UNAVAILABLE, Layer, Model
from pycheck.mdp.ties import settled
from pycheck.numbers import arb_balls
from pycheck.numbers.arb_balls import NEVER, ONE, ZERO, Arbs
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.terms import Real

_DENSE_SHARE = 6
_SHORT_BITS = 128
_LAYER_ENTRIES = 200_000
_BLOCK_BITS = 1 << 30
_maximum = np.frompyfunc(arb.max, 2, 1)


def _balls(values: Sequence[Real]) -> Arbs:
    balls = (arb(value) if type(value) is fmpq else enclose(value, ctx.prec) for value in values)
    return np.fromiter(balls, object, len(values))


class _ArbLayer:
    """Rewards `[a, s]`, and products with the transitions."""

    def __init__(self, layer: Layer) -> None:
        self._layer = layer
        self.lacking = self._by_action(layer.reward) == UNAVAILABLE
        self.rewards = self._by_action(_balls([layer.values[i] for i in layer.reward.tolist()]))
        used, positions = np.unique(layer.probability, return_inverse=True)
        shares = [layer.values[i] for i in used.tolist()]
        # Over a common denominator the entries are short integers, which multiply faster.
        denominator = _short_denominator(shares)
        self._scale = None if denominator == 1 else ONE / denominator
        self._weights = _balls([share * denominator for share in shares])[positions]
        self._matrix = None
        rows = len(layer.reward)
        if rows < len(positions) and rows * layer.states <= _DENSE_SHARE * len(positions):
            dense = np.full((rows, layer.states), ZERO)
            dense[np.arange(rows).repeat(np.diff(layer.row_start)), layer.successor] = self._weights
            self._matrix = arb_mat(dense.tolist())

    def _by_action(self, rows: Arbs) -> Arbs:
        return rows.reshape(self._layer.states, self._layer.actions, *rows.shape[1:]).swapaxes(0, 1)

    def expectations(self, values: Arbs) -> Arbs:
        """`[a, s, t]` from the next layer's `[s, t]`."""
        layer = self._layer
        values = values if self._scale is None else values * self._scale
        if self._matrix is not None:
            entries = (self._matrix * arb_mat(values.tolist())).entries()
            rows = np.fromiter(entries, object, len(entries)).reshape(len(layer.reward), -1)
        else:
            present = layer.reward != UNAVAILABLE
            rows = np.full((len(present), values.shape[1]), ZERO)
            products = self._weights[:, None] * values[layer.successor]
            rows[present] = np.add.reduceat(products, layer.row_start[:-1][present])
        return self._by_action(rows)


def _short_denominator(shares: Sequence[Real]) -> fmpq:
    common = fmpz(1)
    for share in shares:
        if (
            not isinstance(share, fmpq)
            or (common := common.lcm(share.q)).bit_length() > _SHORT_BITS
        ):
            return fmpq(1)
    return fmpq(common)


class ArbTier:
    def __init__(self, model: Model, steps: Real | Sequence[Real]) -> None:
        assert model.horizon is not None
        self.horizon = model.horizon
        self._model = model
        self._sizes = steps
        key = ArbTier, ctx.prec
        if key not in model.derived:
            layers = {layer: _ArbLayer(layer) for layer in model.layers}
            model.derived[key] = layers, _regrets(model, layers)
        self._layers: dict[Layer, _ArbLayer] = model.derived[key][0]
        self._regrets: list[Arbs] = model.derived[key][1]
        entries = model.states * model.actions
        memory = _BLOCK_BITS // (self.horizon * entries * (ctx.prec + 512))
        self.block_length = max(1, min(_LAYER_ENTRIES // entries, memory))

    def start(self, h: int) -> Arbs:
        lacking = self._layers[self._model.layer(h)].lacking
        start = np.full(lacking.shape, ZERO)
        start[lacking] = NEVER
        return start

    def steps(self, times: range) -> Arbs | None:
        """`None` for the step size 1."""
        if isinstance(self._sizes, Real):
            return None if self._sizes == 1 else _balls([self._sizes])
        return _balls([*self._sizes[times.start : times.stop], fmpq(0)][: len(times)])

    def last_losses(self, count: int) -> Arbs:
        return self._regrets[-1].repeat(count, -1)

    def losses(self, h: int, gaps: Arbs) -> Arbs:
        losses: Arbs = self._layers[self._model.layer(h)].expectations(gaps) + self._regrets[h - 1]
        return losses

    def totals(self, losses: Arbs, steps: Arbs | None, start: Arbs) -> tuple[Arbs, Arbs]:
        return arb_balls.running_totals(losses if steps is None else losses * steps, start)

    def gaps(self, totals: Arbs, losses: Arbs, steps: object = None) -> Arbs:
        return arb_balls.softmin_mean(totals, losses)

    def read_gap(self, gaps: Arbs) -> arb:
        ball: arb = gaps.item()
        return ball

    def read_totals(self, totals: Arbs, t: int) -> list[arb]:
        return list(totals)


def _regrets(model: Model, layers: dict[Layer, _ArbLayer]) -> list[Arbs]:
    """`V* - Q*` as `[h - 1][a, s, 0]`: exactly 0 for a best action, and for one that is lacking."""
    assert model.horizon is not None
    found, values = [], np.full((model.states, 1), ZERO)
    for h in range(model.horizon, 0, -1):
        layer = layers[model.layer(h)]
        lacking = layer.lacking[..., None]
        q = layer.rewards[..., None] + layer.expectations(values)
        q[lacking] = -NEVER
        values = reduce(_maximum, q)
        regrets = values - q
        regrets[lacking] = ZERO
        contending = ~(regrets > ZERO) & ~lacking
        alone = contending.sum(0) == 1
        regrets[contending & alone] = ZERO
        for a, s, regret in settled(model, h, (contending & ~alone)[..., 0]):
            regrets[a, s, 0] = enclose(regret, ctx.prec)
        found.append(regrets)
    return found[::-1]
