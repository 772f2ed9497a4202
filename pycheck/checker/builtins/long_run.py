"""Gains, hitting times and diameters of stationary models."""

from collections.abc import Iterator
from contextlib import contextmanager

from flint import fmpq

from pycheck.checker.builtins.witnesses import Witness
from pycheck.checker.context import Intractable
from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.mdp import hitting
from pycheck.mdp.gain import optimal_gain
from pycheck.mdp.model import Model
from pycheck.mdp.rows import NotRational
from pycheck.numbers.terms import Real


def gain(site: Site, M: Value, s: Value, *, witness: Value = None) -> Real:
    model = stationary(site, M)
    state = site.integer(s, "the state", 0, model.states - 1)
    if witness is not None:
        return site.expect(witness, Witness).gains(site, model)[state]
    with _solving(site, "`gain`"):
        return optimal_gain(model).gain[state]


def hitting_time(site: Site, M: Value, s: Value, target: Value, *, witness: Value = None) -> Real:
    model = stationary(site, M)
    state = site.integer(s, "the state", 0, model.states - 1)
    goal = site.integer(target, "the target", 0, model.states - 1)
    if witness is not None:
        found = site.expect(witness, Witness).hitting_times(site, model, goal)
    else:
        with _solving(site, "`hitting_time`"):
            found = hitting.hitting_times(model, goal)
    if not found.finite[state]:
        raise site.undefined(f"the hitting time is infinite: {hitting.unreachable(state, goal)}")
    return found.times[state]


def diameter(site: Site, M: Value) -> fmpq:
    try:
        with _solving(site, "`diameter`"):
            return hitting.diameter(stationary(site, M))
    except hitting.NotCommunicating as error:
        raise site.undefined(f"the diameter is infinite: {error}") from None


def stationary(site: Site, M: Value) -> Model:
    model = site.expect(M, Model)
    if model.horizon is not None:
        raise site.undefined("this needs a stationary model: leave out `horizon`")
    return model


@contextmanager
def _solving(site: Site, name: str) -> Iterator[None]:
    try:
        yield
    except NotRational:
        raise Intractable(
            f"{name} at {site.place} solves only rational models; for others, `gain` and "
            "`hitting_time` can check a `witness`"
        ) from None
    site.context.note("exact Bellman conditions")


BUILTINS = {"gain": gain, "hitting_time": hitting_time, "diameter": diameter}
