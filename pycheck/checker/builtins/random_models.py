"""Seeded random models."""

from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.mdp.model import Model
from pycheck.mdp.random_models import random_model

MAX_DRAWS = 50_000_000
MAX_LAYERS = 100_000


def random_mdp(
    site: Site, seed: Value, *, horizon: Value = None, states: Value, actions: Value
) -> Model:
    steps = None if horizon is None else site.integer(horizon, "the horizon", 1)
    size = site.integer(states, "the number of states", 1)
    choices = site.integer(actions, "the number of actions", 1)
    if (steps or 1) > MAX_LAYERS or (steps or 1) * size**2 * choices > MAX_DRAWS:
        limits = f"{MAX_LAYERS:,} layers, and {MAX_DRAWS:,} for horizon × states² × actions"
        raise site.error(f"the model is too large: the limits are {limits}")
    return random_model(site.integer(seed, "the seed", 0, 2**64), steps, size, choices)


BUILTINS = {"random_mdp": random_mdp}
