"""Approximate solutions in float64: by a sparse factorization, or by iterating if that is large."""

from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import reverse_cuthill_mckee
lazy from scipy.sparse.linalg import bicgstab, splu
lazy from threadpoolctl import ThreadpoolController

from pycheck.numbers.integers import Fractions, Integers, bits, times
from pycheck.numbers.linear.system import IllConditioned, System

Floats = NDArray[np.float64]

ROUNDED_BITS = 40
_KRYLOV_FROM = 1500
"""From this size on, factorizing a matrix without structure costs more than iterating."""
_KRYLOV_STEPS = 200
_NARROW = 500
"""A matrix with a band no wider than this, such as a grid's, is quick to factorize at any size."""


def rounded(system: System) -> Fractions:
    """The leading bits of the solution, over a power of two. Raises `IllConditioned`."""
    solution = FloatSolver(system).solve(system.right)
    size = int(np.frexp(abs(solution).max())[1])
    if size > bits(system.right) + ROUNDED_BITS:
        raise IllConditioned
    shift = ROUNDED_BITS - size
    leading = np.rint(np.ldexp(solution, shift)).astype(np.int64)
    return Fractions(times(leading, 1 << max(0, -shift)), 1 << max(0, shift))


class FloatSolver:
    """Solves with one matrix and many right-hand sides."""

    def __init__(self, system: System) -> None:
        self._row_scale, size = system.row_scale, len(system)
        entry = (system.entry / self._row_scale[system.row]).astype(float)
        self._matrix = csr_array((entry, (system.row, system.column)), (size, size))
        self._iterating = size >= _KRYLOV_FROM and _bandwidth(system) > _NARROW

    def solve(self, right: Integers) -> Floats:
        try:
            with np.errstate(all="ignore"):
                solution = self._solve((right / self._row_scale).astype(float))
        except OverflowError, RuntimeError:  # SuperLU raises the latter for a singular matrix.
            raise IllConditioned from None
        if not np.isfinite(solution).all():
            raise IllConditioned
        return solution

    def _solve(self, right: Floats) -> Floats:
        solution: Floats
        if self._iterating:
            # On a busy machine, waiting for BLAS's threads takes far longer than a dot product.
            with _blas_threads().limit(limits=1):
                solution, failed = bicgstab(self._matrix, right, rtol=1e-14, maxiter=_KRYLOV_STEPS)
            self._iterating = not failed
        if not self._iterating:
            solution = self._factors.solve(right)
        return solution

    @cached_property
    def _factors(self) -> Any:
        return splu(self._matrix.tocsc())


@cache
def _blas_threads() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _bandwidth(system: System) -> int:
    """In a good order of the unknowns, and without the fullest column, which is a gain's."""
    kept = system.column != np.bincount(system.column).argmax()
    row, column, size = system.row[kept], system.column[kept], len(system)
    links = csr_array((np.ones(len(row), bool), (row, column)), (size, size))
    position = reverse_cuthill_mckee(links).argsort()
    return int(abs(position[row] - position[column]).max(initial=0))
