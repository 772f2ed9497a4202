"""The exact Bellman conditions. Every gain and hitting time passes these, whoever proposed it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pycheck.mdp.graph import sure_routes
from pycheck.mdp.rows import Rows
from pycheck.mdp.surplus import surplus_signs
from pycheck.numbers.integers import Fractions
from pycheck.numbers.packed import PackedFractions, shortened
from pycheck.numbers.runs import Indices, Mask
from pycheck.numbers.terms import Real

Proposed = Fractions | PackedFractions


class Violation(Exception):
    """A proposed solution fails a condition. The message says which, and where."""


@dataclass(frozen=True)
class HittingTimes:
    """The least expected times to a target. They mean something only where `finite` holds."""

    times: Sequence[Real]
    finite: Mask


def check_gain(rows: Rows, gain: Proposed, bias: Proposed, policy: Indices) -> None:
    """The multichain optimality equations, for a gain g and a bias h.

    Every action has `P g <= g`, and where that is an equality `r + P h <= g + h`: so no policy
    earns more than g. The policy has equality in both: so it earns g.
    """
    assert gain.denominator == bias.denominator
    gains = shortened(gain.numerators)
    drift = np.zeros(len(rows)) if len(gains) == 1 else surplus_signs(rows, 0, gains)
    surplus = surplus_signs(rows, gain.denominator, bias.numerators, gains)
    _forbid(rows, drift > 0, "leads to a higher gain")
    _forbid(rows, (drift == 0) & (surplus > 0), "earns more than the gain and the bias allow")
    played = rows_of(rows, policy)
    loses = np.zeros(len(rows), bool)
    loses[played] = (drift[played] != 0) | (surplus[played] != 0)
    _forbid(rows, loses, "is the policy's, but does not attain the gain and the bias")


def rows_of(rows: Rows, policy: Indices) -> Indices:
    """The row of an available action in each state. A copy of an action has the original's."""
    width = max(rows.action.max(), policy.max()) + 1
    wanted = np.arange(rows.states) * width + policy
    after: Indices = np.searchsorted(rows.state * width + rows.action, wanted, side="right")
    return after - 1


def check_hitting_times(rows: Rows, target: int, proposed: Proposed) -> HittingTimes:
    """`t = 1 + min P t`, over the actions after which the target can still be reached surely.

    A policy that attains the minimum reaches the target: `t = 1 + P t` has no solution on a closed
    set of states. So if the equation holds everywhere, no search for infinite times is needed.
    """
    if proposed[target] != 0:
        raise Violation("the time at the target is not 0")
    is_target = np.arange(rows.states) == target
    excess = surplus_signs(rows.paying_one_a_step, proposed.denominator, proposed.numerators)

    def within(finite: Mask) -> HittingTimes:
        open_states = finite & ~is_target
        counts = open_states[rows.state] & ~rows.any_successor(~finite)
        _forbid(rows, counts & (excess < 0), "is quicker than the time allows")
        open_states[rows.state[counts & (excess == 0)]] = False
        if open_states.any():
            raise Violation(f"no action in state {open_states.argmax()} attains its time")
        return HittingTimes(proposed, finite)

    try:
        return within(np.ones(rows.states, bool))
    except Violation:
        return within(sure_routes(rows, is_target)[0])


def _forbid(rows: Rows, failing: Mask, complaint: str) -> None:
    if failing.any():
        row = failing.argmax()
        raise Violation(f"action {rows.action[row]} in state {rows.state[row]} {complaint}")
