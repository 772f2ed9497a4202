"""exp(-x) on float64 arrays, with a derived error bound, which the C library's exp lacks."""

import numpy as np
from flint import arb, ctx
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CUTOFF = 640
"""From about here on the result is 0; the true value is then below 2^-920."""
RELATIVE_ERROR = 2.0**-44
"""Of every result that is not 0. docs/engine.md derives it."""

_NODES_PER_UNIT = 64
# Adding this rounds a small number to a multiple of 1/64, whose count stands in the low bits.
_ROUNDER = np.array(2.0**52 / _NODES_PER_UNIT)
_ROUNDER_BITS = _ROUNDER.view(np.int64)
_SIX, _TWELVE = np.array(6.0), np.array(12.0)


def _table() -> Floats:
    """exp(-k/64) for each k below 64 * CUTOFF, and then 0."""
    with ctx.workprec(80):
        whole = [float(arb(-k).exp()) for k in range(CUTOFF)]
        parts = [float((arb(-k) / _NODES_PER_UNIT).exp()) for k in range(_NODES_PER_UNIT)]
    return np.append(np.outer(whole, parts), 0.0)


_TABLE = _table()


def decay(x: Floats) -> Floats:
    """exp(-x) for 0 <= x < 2^1000: the nearest node's value times a Padé approximant."""
    node = x + _ROUNDER
    result: Floats = _TABLE.take(node.view(np.int64) - _ROUNDER_BITS, mode="clip")
    node -= _ROUNDER
    odd = x - node
    even = np.multiply(odd, odd, node)
    even += _TWELVE
    odd *= _SIX
    result *= even - odd
    even += odd
    result /= even
    return result
