"""Exact regrets, for the actions that balls cannot tell from the best one."""

from flint import fmpq

from pycheck.mdp.induction import action_value, optimal_values
from pycheck.mdp.model import Model
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.sign import simplified
from pycheck.numbers.terms import Real


def exact_regret(model: Model, h: int, s: int, a: int) -> Real | None:
    """`V* - Q*`, as a rational if it can be shown to be one. `None` if that takes too long."""
    known: dict[tuple[int, int, int], Real | None] = model.derived.setdefault(exact_regret, {})
    if (h, s, a) not in known:
        try:
            q = action_value(model.layer(h), s, a, optimal_values(model, h + 1))
            regret = optimal_values(model, h)[s] - q
        except OutOfBudget:
            known[h, s, a] = None
        else:
            known[h, s, a] = regret if isinstance(regret, fmpq) else simplified(regret)
    return known[h, s, a]
