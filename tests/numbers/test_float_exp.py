import numpy as np
from flint import arb, ctx

from pycheck.numbers.float_exp import CUTOFF, RELATIVE_ERROR, decay


def test_the_error_bound_holds_also_midway_between_nodes():
    rng = np.random.default_rng(0)
    midway = (rng.integers(0, 64 * CUTOFF - 1, 3000) + 0.5) / 64
    points = np.concatenate([[0, 5e-324, 1e-17], midway, rng.uniform(0, CUTOFF - 1, 3000)])
    with ctx.workprec(120):
        errors = [
            abs(y * arb(x).exp() - 1)
            for x, y in zip(points.tolist(), decay(points).tolist(), strict=True)
        ]
    assert all(error < RELATIVE_ERROR for error in errors)
    assert any(error > RELATIVE_ERROR / 2 for error in errors)


def test_past_the_cutoff_the_result_is_zero():
    points = np.array([CUTOFF, CUTOFF + 0.3, 1e5, 2.0**46 + 0.5, 2.0**70 / 3, 1e300])
    assert not decay(points).any()
