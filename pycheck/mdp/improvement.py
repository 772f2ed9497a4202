"""Policy iteration for stationary models: in floats while that helps, and then exactly."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from pycheck.mdp.model import Indices
from pycheck.mdp.rows import Rows
from pycheck.numbers.integers import Fractions, Integers, bits, times
from pycheck.numbers.linear.elimination import DENSE_UP_TO, eliminated
from pycheck.numbers.linear.floats import FloatSolver
from pycheck.numbers.linear.lifting import lifted
from pycheck.numbers.linear.system import IllConditioned, System

Solver = Callable[[System], Fractions]

_ROUNDED_BITS = 40
_NOISE = 16
"""Differences of rounded values up to this many units are taken for ties."""


class PolicyIteration(ABC):
    """A policy holds one row for each state."""

    @abstractmethod
    def step(self, policy: Indices, solve: Solver, noise: int) -> Indices:
        """Evaluate the policy, and return a better one, or the same."""

    def is_admissible(self, policy: Indices) -> bool:
        return True

    def propose(self, policy: Indices) -> Indices:
        """An admissible policy that floats cannot improve."""
        if len(policy) <= DENSE_UP_TO:
            return policy
        seen = set()
        with suppress(IllConditioned):
            # Rounding errors can make the search go round in circles, or wander.
            for _ in range(len(policy)):
                seen.add(hash(policy.tobytes()))
                better = self.step(policy, _rounded_solution, _NOISE)
                if hash(better.tobytes()) in seen or not self.is_admissible(better):
                    break
                policy = better
        return policy

    def finish(self, policy: Indices) -> Indices:
        """An optimal policy. The last step has evaluated it."""
        while ((better := self.step(policy, _exact_solution, 0)) != policy).any():
            policy = better
        return policy


def _rounded_solution(system: System) -> Fractions:
    solution = FloatSolver(system).solve(system.right)
    size = int(np.frexp(abs(solution).max())[1])
    if size > bits(system.right) + _ROUNDED_BITS:
        raise IllConditioned
    shift = _ROUNDED_BITS - size
    leading = np.rint(np.ldexp(solution, shift)).astype(np.int64)
    return Fractions(times(leading, 1 << max(0, -shift)), 1 << max(0, shift))


def _exact_solution(system: System) -> Fractions:
    if len(system) > DENSE_UP_TO:
        solver = FloatSolver(system)
        if solver.substitutes or not system.is_thin:
            with suppress(IllConditioned):
                return lifted(system, solver)
    return eliminated(system)


def outflow(chain: Rows) -> tuple[Indices, Indices, Integers]:
    """The rows, columns and entries of `total * (I - P)`, for a chain with a row for each state."""
    moves = chain.successor != chain.row_of_entry
    row, weight = chain.row_of_entry[moves], chain.weight[moves]
    leaving = np.zeros(chain.states, weight.dtype)
    np.add.at(leaving, row, weight)
    return (
        np.concatenate([chain.state, row]),
        np.concatenate([chain.state, chain.successor[moves]]),
        np.concatenate([leaving, -weight]),
    )


def switched(rows: Rows, policy: Indices, better: Indices) -> Indices:
    policy = policy.copy()
    policy[rows.state[better]] = better
    return policy
