"""The optimal long-run average reward of any rational model, multichain and periodic included."""

from dataclasses import dataclass

import numpy as np

from pycheck.mdp.bellman import check_gain
from pycheck.mdp.graph import recurrent_classes, sure_routes
from pycheck.mdp.improvement import PolicyIteration, Solver, outflow, switched
from pycheck.mdp.model import Model
from pycheck.mdp.rows import Rows, rewarded
from pycheck.numbers.integers import Fractions, Integers
from pycheck.numbers.linear.system import System
from pycheck.numbers.runs import Indices


@dataclass(frozen=True)
class GainWitness:
    """For each state its gain, its bias, and an action. Both kinds of value share a denominator."""

    gain: Fractions
    bias: Fractions
    policy: Indices


def optimal_gain(model: Model) -> GainWitness:
    """The gain of each state with its proof, which has been checked. Raises `NotRational`."""
    if "gain" not in model.derived:
        model.derived["gain"] = _GainIteration(rewarded(model.layer(1))).solved()
    found: GainWitness = model.derived["gain"]
    return found


def _first_policy(rows: Rows) -> Indices:
    """Head for the highest reward. Improvement alone would spread that news one state a step."""
    nothing = np.zeros(rows.states, np.int64)
    pay = rows.surplus(1, nothing, nothing)
    greedy = rows.best(pay, np.ones(len(rows), bool))
    _, routes = sure_routes(rows, pay[greedy] == pay.max())
    return switched(rows, greedy, routes)


class _GainIteration(PolicyIteration[GainWitness]):
    """Multichain policy iteration. The bias is 0 at the lowest state of each recurrent class."""

    _gain: Integers
    _bias: Integers
    _denominator: int

    def __init__(self, rows: Rows) -> None:
        self._rows, self.policy = rows, _first_policy(rows)

    def improved(self, noise: int) -> Indices:
        rows, gain, bias = self._rows, self._gain, self._bias
        keeps_gain = np.ones(len(rows), bool)
        if not (best := gain >= gain.max() - noise).all():
            _, better = sure_routes(rows, best)
            if not len(better):
                drift = rows.surplus(0, gain, gain, noise)
                better, keeps_gain = rows.best(drift, drift > 0), drift >= 0
            if len(better):
                return switched(rows, self.policy, better)
        surplus = rows.surplus(self._denominator, bias, gain + bias, noise)
        return switched(rows, self.policy, rows.best(surplus, keeps_gain & (surplus > 0)))

    def checked(self) -> GainWitness:
        denominator = self._denominator * self._rows.reward_scale
        gain, bias = Fractions(self._gain, denominator), Fractions(self._bias, denominator)
        check_gain(self._rows, gain, bias, policy := self._rows.action[self.policy])
        return GainWitness(gain, bias, policy)

    def evaluate(self, solve: Solver) -> Fractions:
        """Solve `g + h = r + P h` and `g = P g` as one system.

        Unknown `s` is the bias of state `s`, or if that is fixed at 0, the gain of its class. Only
        a state that can reach several classes needs a further unknown, for its gain.
        """
        chain = self._rows.select(self.policy)
        size = chain.states
        ending, forks = recurrent_classes(chain)
        has_bias = ending != chain.state
        gain_unknown = np.where(forks, size + np.cumsum(forks) - 1, ending)
        row, column, entry = outflow(chain)
        biased, forking = has_bias[column], forks[row]
        solution = solve(
            System(
                np.concatenate([row[biased], chain.state, gain_unknown[row[forking]]]),
                np.concatenate([column[biased], gain_unknown, gain_unknown[column[forking]]]),
                np.concatenate([entry[biased], chain.total, entry[forking]]),
                np.concatenate([chain.reward, np.zeros(forks.sum(), np.int64)]),
            )
        )
        self._gain = solution.numerators[gain_unknown]
        self._bias = np.where(has_bias, solution.numerators[:size], 0)
        self._denominator = solution.denominator
        return solution
