"""Least expected hitting times of any rational model, and their maximum, the diameter."""

import random

import numpy as np
from flint import fmpq

from pycheck.mdp.bellman import HittingTimes, check_hitting_times
from pycheck.mdp.graph import UNREACHED, distances, sure_routes
from pycheck.mdp.improvement import PolicyIteration, Solver, outflow, switched
from pycheck.mdp.model import Model
from pycheck.mdp.rows import Rows, transitions
from pycheck.mdp.surplus import surplus_signs
from pycheck.numbers.integers import Fractions
from pycheck.numbers.linear.system import System
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.runs import Indices, run_starts

_BOUND_MARGIN_BITS = 10


class NotCommunicating(Exception):
    """Some state cannot be reached from some other, so the diameter is infinite."""


def hitting_times(model: Model, target: int) -> HittingTimes:
    """The times from all states, which have been checked. Raises `NotRational`."""
    if (key := ("hitting times", target)) not in model.derived:
        model.derived[key] = _TimeIteration(transitions(model.layer(1)), target).solved()
    found: HittingTimes = model.derived[key]
    return found


def diameter(model: Model) -> fmpq:
    """Raises `NotRational` or `NotCommunicating`. With a single state it is 0."""
    if "diameter" not in model.derived:
        rows, longest = transitions(model.layer(1)), ZERO
        # In random order few targets set a record, and only those need an exact solution.
        for target in random.Random(0).sample(range(rows.states), rows.states):
            iteration = _TimeIteration(rows, target)
            if not iteration.finite.all():
                raise NotCommunicating(unreachable(int(iteration.finite.argmin()), target))
            iteration.propose()
            if not iteration.is_within(longest):
                times = iteration.finished().times
                assert isinstance(times, Fractions)
                longest = max(longest, times[int(times.numerators.argmax())])
        model.derived["diameter"] = longest
    found: fmpq = model.derived["diameter"]
    return found


def unreachable(start: int, target: int) -> str:
    return f"no policy leads from state {start} to state {target} with probability 1"


class _TimeIteration(PolicyIteration[HittingTimes]):
    """Policy iteration among the policies that reach the target wherever that can be done."""

    def __init__(self, rows: Rows, target: int) -> None:
        self._rows, self._target = rows.costing_one_a_step, target
        self._is_target = np.arange(rows.states) == target
        self.finite, routes = sure_routes(self._rows, self._is_target)
        self._open = self.finite & ~self._is_target
        self._values: Fractions | None = None
        self.policy = switched(rows, run_starts(rows.state), routes)

    def evaluate(self, solve: Solver) -> Fractions:
        chain = self._rows.select(self.policy)
        row, column, entry = outflow(chain)
        kept, (settled,) = self._open[row] & self._open[column], (~self._open).nonzero()
        self._values = solve(
            System(
                np.concatenate([row[kept], settled]),
                np.concatenate([column[kept], settled]),
                np.concatenate([entry[kept], np.ones_like(settled)]),
                chain.reward * self._open,
            )
        )
        return self._values

    def improved(self, noise: int) -> Indices:
        assert self._values is not None
        rows, values = self._rows, self._values
        allowed = self._open[rows.state] & ~rows.any_successor(~self.finite)
        surplus = rows.surplus(values.denominator, values.numerators, values.numerators, noise)
        return switched(rows, self.policy, rows.best(surplus, allowed & (surplus > 0)))

    def checked(self) -> HittingTimes:
        assert self._values is not None
        times = Fractions(-self._values.numerators, self._values.denominator)
        return check_hitting_times(self._rows, self._target, times)

    def is_admissible(self, policy: Indices) -> bool:
        distance = distances(self._rows.select(policy), self._is_target)
        return bool((distance[self.finite] != UNREACHED).all())

    def is_within(self, limit: fmpq) -> bool:
        """Whether the float proposal, raised a little, proves that no time exceeds `limit`.

        If `u >= 1 + P u` off the target and `u >= 0`, then the policy takes no longer than `u`.
        """
        if self._values is None:
            return False
        guess = np.where(self._open, abs(self._values.numerators), 0)
        bound, unit = guess + (guess >> _BOUND_MARGIN_BITS), self._values.denominator
        slack = surplus_signs(self._rows.select(self.policy), unit, -bound)
        return fmpq(int(bound.max()), unit) <= limit and bool((slack[self._open] >= 0).all())
