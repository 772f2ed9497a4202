import random
from hashlib import sha256

import pytest
from flint import fmpq

from pycheck.mdp import policies
from pycheck.mdp.integer_iteration import IntegerIteration
from pycheck.mdp.model import Layer, Model
from pycheck.mdp.random_models import random_model


def tied_layer(rng, states=4, actions=4):
    """Few distinct numbers, copies of the action before, and actions that are lacking."""
    rows = []
    for _ in range(states):
        for a in range(actions):
            one, other = rng.sample(range(states), 2)
            share = fmpq(rng.randint(0, 3), 3)
            fresh = fmpq(rng.randint(-1, 1), 2), [(one, share), (other, 1 - share)]
            rows.append(rng.choice([fresh, fresh, rows[-1], None]) if a else fresh)
    return Layer.from_rows(states, actions, rows)


@pytest.mark.parametrize("seed", range(12))
def test_policy_iteration_on_integers_is_that_on_terms(seed):
    rng, horizon = random.Random(seed), 6
    layers = [tied_layer(rng) for _ in range(horizon if seed % 2 else 1)]
    quick, plain = Model(layers, horizon), Model(layers, horizon)
    plain.derived[IntegerIteration] = None
    assert IntegerIteration.of(quick)
    for t in rng.sample(range(horizon + 1), horizon + 1):
        one, other = (policies.policy_iteration(model, t) for model in (quick, plain))
        for h in range(1, horizon + 1):
            for s in range(4):
                assert one.choice(h, s) == other.choice(h, s)
                assert one.gap(quick, h, s) == other.gap(plain, h, s)


def test_random_models_never_change():
    text = str(random_model(1, 2, 3, 2))
    assert sha256(text.encode()).hexdigest()[:16] == "22251f0f133140eb"


@pytest.mark.parametrize("shape", [(None, 1, 1), (3, 2, 3), (2, 40, 2)])
def test_random_rows_are_distributions(shape):
    for layer in random_model(0, *shape).layers:
        rewards, transitions = layer.tables()
        assert all(0 <= reward <= 1 for row in rewards for reward in row)
        assert all(min(row) >= 0 and sum(row) == 1 for rows in transitions for row in rows)
