"""Policy iteration for stationary models: exact where that is cheap, else first in floats."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from pycheck.mdp.bellman import Violation
from pycheck.mdp.rows import Rows
from pycheck.numbers.integers import Fractions, Integers, bits
from pycheck.numbers.linear.elimination import DENSE_UP_TO, eliminated
from pycheck.numbers.linear.floats import ROUNDED_BITS, rounded
from pycheck.numbers.linear.lifting import lifted, refined
from pycheck.numbers.linear.substitution import Tangled, substituted
from pycheck.numbers.linear.system import IllConditioned, System
from pycheck.numbers.runs import Indices

Solver = Callable[[System], Fractions]

_NOISE = 16
"""Differences of rounded values up to this many units are taken for ties."""
_FINER_PRECISIONS = (256, 1024)


class PolicyIteration[Answer](ABC):
    """A policy holds one row for each state."""

    policy: Indices

    @abstractmethod
    def evaluate(self, solve: Solver) -> Fractions:
        """Find the values of the policy, and give the solution of their system."""

    @abstractmethod
    def improved(self, noise: int) -> Indices:
        """A policy that the values show to be better, or the same."""

    @abstractmethod
    def checked(self) -> Answer:
        """The values as an answer. Raises `Violation` unless they are optimal."""

    def is_admissible(self, policy: Indices) -> bool:
        return True

    def solved(self) -> Answer:
        # The first policy is often optimal, and then floats would only be a detour.
        with suppress(Tangled):
            if answer := self._step(substituted):
                return answer
        self.propose()
        return self.finished()

    def propose(self, precision: int = ROUNDED_BITS) -> None:
        """Move to an admissible policy that this many leading bits of its values cannot improve."""
        if len(self.policy) <= DENSE_UP_TO:
            return
        solve = rounded if precision == ROUNDED_BITS else partial(refined, places=precision)
        seen = set()
        with suppress(IllConditioned):
            # Rounding errors can make the search go round in circles, or wander.
            for _ in range(len(self.policy)):
                seen.add(hash(self.policy.tobytes()))
                length = bits(self.evaluate(solve).numerators)
                better = self.improved(_NOISE << max(0, length - precision))
                if hash(better.tobytes()) in seen or not self.is_admissible(better):
                    break
                self.policy = better

    def finished(self) -> Answer:
        # In a gridworld, actions differ by less than floats can see, and exact values are long.
        precisions = iter(_FINER_PRECISIONS)
        while not (answer := self._step(_exact_solution)):
            if precision := next(precisions, None):
                self.propose(precision)
        return answer

    def _step(self, solve: Solver) -> Answer | None:
        """The answer if the policy is optimal. If not, the policy gets better."""
        self.evaluate(solve)
        try:
            return self.checked()
        except Violation:
            better = self.improved(0)
            assert (better != self.policy).any()
            self.policy = better
            return None


def _exact_solution(system: System) -> Fractions:
    with suppress(Tangled):
        return substituted(system)
    if len(system) > DENSE_UP_TO and not system.is_thin:
        with suppress(IllConditioned):
            return lifted(system)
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
