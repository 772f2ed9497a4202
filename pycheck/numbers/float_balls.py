"""Arrays of float64 balls, and the two steps of NPG on them. docs/engine.md derives each bound.

An array's first axis is (midpoint, radius), its last axis is the iterate, and its actions, if it
has any, are on the second axis. Midpoints are nonnegative and finite. A radius is at least `TINY`,
which covers underflow; it is NaN where the conditions of a bound fail.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from sys import float_info
from typing import Any

import numpy as np
from flint import arb, fmpq

from pycheck.numbers import float_exp
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.float_exp import Floats
from pycheck.numbers.terms import Real

UNIT = 2.0**-53
"""The largest relative error of one rounding."""
TINY = 2.0**-800
SLACK = 1 + 2.0**-10
"""Covers the errors of second order, and those made in computing a radius."""
MAX_DRIFT = 2.0**-12
"""The largest error of a logit for which `SLACK` suffices."""
MAX_RELATIVE_ERROR = 2.0**-18
"""The same for the relative errors of entries and sums."""
NEVER = 2.0**900
"""The total of an action that a state lacks, which gives it the weight 0."""

_LARGEST = 2.0**100
_PAIRED_FROM = 1000
_GROUP = 8
_SLACK, _CUTOFF = np.array(SLACK), np.array(float(float_exp.CUTOFF))


class OutOfRange(ArithmeticError):
    """The numbers are not of the kind that the float64 bounds are derived for."""


def require_rounding_to_nearest() -> None:
    """Any library in the process can change the mode. Rounding twice, as x87 does, fails too."""
    if not 1 + UNIT == 1 < 1 + UNIT * (1 + 2.0**-25):
        raise OutOfRange


def rounded(values: Sequence[Real]) -> tuple[Floats, Floats]:
    """Floats near closed terms, and bounds on the distances that hold but for underflow."""
    near, distance = np.empty(len(values)), np.zeros(len(values))
    for position, value in enumerate(values):
        if isinstance(value, fmpq):
            try:
                near[position] = int(value.p) / int(value.q)
            except OverflowError:
                raise OutOfRange from None
        else:
            ball = enclose(value, FLOAT_BITS)
            near[position], distance[position] = float(ball.mid()), float(ball.rad())
    size = np.abs(near)
    if not (size + distance <= _LARGEST).all():
        raise OutOfRange
    return near, distance * SLACK + 2 * UNIT * size


def relative_error(near: Floats, distance: Floats) -> float:
    """The largest relative error among numbers that have to be nonnegative."""
    if not (distance <= MAX_RELATIVE_ERROR * near).all() or (near < 0).any():
        raise OutOfRange
    return float((distance / np.maximum(near, float_info.min)).max(initial=0))


def to_arb(midpoint: float, radius: float) -> arb:
    return arb(midpoint, radius if radius < inf else inf)


@dataclass(slots=True)
class Steps:
    """For each iterate of a block: the step size after it, and its totals' relative error."""

    sizes: Floats
    rounding: Floats

    @classmethod
    def of(cls, sizes: Floats, error: float, times: range) -> Steps:
        """`error` is the step sizes' relative error."""
        return cls(sizes, total_rounding(np.arange(times.start, times.stop), error))


def total_rounding(t: Any, step_error: float) -> Any:
    """The relative error of a total at iterate `t`, and of subtracting another from it."""
    return t * UNIT + (2 * UNIT + step_error)


def first_totals(actions: int, states: int) -> Floats:
    """Zeros. Their radius stands for the error of each exponential to come."""
    totals = np.zeros((actions + 1, states))
    totals[-1] = float_exp.RELATIVE_ERROR
    return totals


def running_totals(losses: Floats, steps: Steps, start: Floats) -> tuple[Floats, Floats]:
    """The sum of step size times loss before each iterate, and the start for the next block.

    A total has one row for each action, and a last row with the radius that they have in common.
    That radius leaves out the relative error `steps.rounding`.
    """
    shape = (*start.shape, losses.shape[-1])
    # Written one place to the right, each term comes to stand under the iterate after its own.
    memory = np.empty(start.size * shape[-1] + 1)
    terms, shifted = memory[1:].reshape(shape), memory[:-1].reshape(shape)
    terms[:-1] = losses[0]
    np.maximum.reduce(losses[1], 0, out=terms[-1])
    terms *= steps.sizes
    following = terms[..., -1].copy()
    shifted[..., 0] = start
    totals = _prefix_sums(shifted)
    following += totals[..., -1]
    return totals, following


def _prefix_sums(terms: Floats) -> Floats:
    """Along the last axis. The terms are overwritten."""
    if terms.shape[-1] % 2 or terms.size < _PAIRED_FROM:
        return np.add.accumulate(terms, -1)
    # Each sum waits for the one before. As complex numbers, the even and the odd terms go abreast.
    halves = np.add.accumulate(terms.view(np.complex128), -1).view(np.float64)
    np.add(halves.ravel()[1:], halves.ravel()[:-1], terms.ravel()[1:])
    terms[..., 0] = halves[..., 0]
    return terms


def wide_product(matrix: Floats, balls: Floats, offset: Floats) -> Floats:
    """`matrix @ balls + offset` for a large nonnegative matrix, in one pass over it.

    Neighbouring iterates have radii in nearly the same proportions, so the matrix is applied to
    one column that covers a group of them.
    """
    (midpoint, radius), count = balls, balls.shape[-1]
    columns, scale = np.arange(count), np.maximum.reduce(radius)
    cover = np.maximum.reduceat(radius / scale, columns[::_GROUP], -1)
    spread = np.zeros((cover.shape[-1], count))
    spread[columns // _GROUP, columns] = scale
    both = matrix @ np.concatenate([midpoint, cover], -1)
    result = np.empty((2, len(matrix), count))
    np.add(both[:, :count], offset[0], result[0])
    np.matmul(both[:, count:], spread, result[1])
    result[1] += offset[1]
    return result


def softmin_mean(totals: Floats, losses: Floats, steps: Steps, margin: Floats) -> Floats:
    """The mean loss under weights exp(-total). The radius gets `margin` times the midpoint more.

    The margin has to cover the rounding of the mean, which is `mean_rounding(actions)`.
    """
    drift = np.minimum.reduce(totals[:-1])
    weights = float_exp.decay(totals[:-1] - drift)
    # The largest total that can have a weight, and from it the largest error of a logit.
    drift += _CUTOFF
    np.minimum(drift, np.maximum.reduce(totals[:-1]), out=drift)
    drift *= steps.rounding
    drift += totals[-1]
    if not drift.item(drift.argmax()) <= MAX_DRIFT:
        drift[drift > MAX_DRIFT] = np.nan

    mass = np.add.reduce(weights)
    mean: Floats = np.einsum("ka...,a...->k...", losses, weights)
    mean /= mass
    midpoint, radius = mean[0], mean[1]
    # An error in the logits moves the mean by at most that error times the mean absolute
    # deviation, which is twice the mean excess. Once one action has won, this is small.
    larger = np.maximum(losses[0], midpoint)
    larger *= weights
    excess = np.add.reduce(larger)
    excess /= mass
    excess -= midpoint
    excess *= drift
    radius += excess
    radius += excess
    radius += margin * midpoint
    radius *= _SLACK
    return mean


def mean_rounding(actions: int) -> float:
    return (3 * actions + 2) * UNIT
