"""Approximate solutions in float64, by the cheapest method that suits the matrix."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycheck.numbers.integers import Integers
from pycheck.numbers.linear.system import IllConditioned, System

Floats = NDArray[np.float64]

_MAX_SWEEPS = 64
_KRYLOV_FROM = 1500
"""From this size on, factorizing a matrix without structure costs more than iterating."""
_KRYLOV_STEPS = 200


class FloatSolver:
    """Solves with one matrix and many right-hand sides."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._entry = (system.entry / system.row_scale[system.row]).astype(float)
        on_diagonal = system.row == system.column
        self._diagonal = np.bincount(system.row, self._entry * on_diagonal, len(system))
        self._others = [part[~on_diagonal] for part in (system.row, system.column, self._entry)]
        self._sweeps = self._depth()
        self._iterating = len(system) >= _KRYLOV_FROM

    @property
    def substitutes(self) -> bool:
        """Whether the system is triangular and shallow, which makes solving cheap."""
        return self._sweeps is not None

    def solve(self, right: Integers) -> Floats:
        try:
            with np.errstate(all="ignore"):
                solution = self._solve((right / self._system.row_scale).astype(float))
        except (OverflowError, RuntimeError):  # SuperLU raises the latter for a singular matrix.
            raise IllConditioned from None
        if not np.isfinite(solution).all():
            raise IllConditioned
        return solution

    def _solve(self, right: Floats) -> Floats:
        solution: Floats
        if self._sweeps is not None:
            row, column, entry = self._others
            solution = right / self._diagonal
            for _ in range(self._sweeps):
                known = np.bincount(row, entry * solution[column], len(right))
                solution = (right - known) / self._diagonal
        elif self._iterating:
            from scipy.sparse.linalg import bicgstab

            solution, failed = bicgstab(self._matrix, right, rtol=1e-14, maxiter=_KRYLOV_STEPS)
            self._iterating = not failed
        if not self.substitutes and not self._iterating:
            solution = self._factors.solve(right)
        return solution

    def _depth(self) -> int | None:
        """How many substitutions solve a shallow triangular system, which then needs no scipy."""
        row, column, _ = self._others
        waiting = np.ones(len(self._system), bool)
        for depth in range(_MAX_SWEEPS):
            blocked = np.zeros_like(waiting)
            blocked[row[waiting[column]]] = True
            if not blocked.any():
                return depth
            if (blocked == waiting).all():
                break
            waiting = blocked
        return None

    @cached_property
    def _matrix(self) -> Any:
        from scipy.sparse import csr_array

        system = self._system
        return csr_array((self._entry, (system.row, system.column)), (len(system), len(system)))

    @cached_property
    def _factors(self) -> Any:
        from scipy.sparse.linalg import splu

        return splu(self._matrix.tocsc())
