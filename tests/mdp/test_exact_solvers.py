"""The exact solvers against brute force over all deterministic policies."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from pycheck.mdp import hitting, improvement, integer_induction, integer_steps, surplus
from pycheck.mdp.gain import optimal_gain
from pycheck.mdp.induction import optimal_values
from pycheck.mdp.model import Layer, Model
from pycheck.mdp.rows import rewarded
from pycheck.numbers import recurrence
from pycheck.numbers.linear import elimination
from pycheck.numbers.linear.substitution import Tangled
from pycheck.numbers.packed import packed

TINY = fmpq(1, 10**400)
WEIGHTS = {
    "tied": [1],
    "plain": [1, 2, 3, 7],
    "long": [1, 10**17 + 3, 10**18 + 9],
    "tiny": [1, 1, TINY],
}
REWARDS = {
    "tied": [0, 0, 0, 1],
    "plain": [0, 1, -2, fmpq(1, 3)],
    "long": [0, 10**30, fmpq(1, 3**40)],
}
REWARDS["tiny"] = [0, 1, 1 + TINY]


def random_layer(rng, kind, states, actions):
    def row(available):
        successors = rng.sample(range(states), min(states, rng.choice([1, 1, 2, 3])))
        weights = [fmpq(1) * rng.choice(WEIGHTS[kind]) for _ in successors]
        entries = [
            (n, weight / sum(weights)) for n, weight in zip(successors, weights, strict=True)
        ]
        return (fmpq(1) * rng.choice(REWARDS[kind]), entries) if available else None

    rows = []
    for _ in range(states):
        sure = rng.randrange(actions)
        for action in range(actions):
            repeat = action and action != sure and rng.random() < 0.2
            rows.append(rows[-1] if repeat else row(action == sure or rng.random() < 0.8))
    return Layer.from_rows(states, actions, rows)


def chains(layer):
    states = range(layer.states)
    for policy in product(*map(layer.available, states)):
        rows = [dict(layer.successors(s, policy[s])) for s in states]
        yield (
            [[row.get(n, fmpq(0)) for n in states] for row in rows],
            [layer.reward_of(s, policy[s]) for s in states],
        )


def chain_gain(P, r):
    """`(I - P) g = 0` and `g + (I - P) h = r` determine g, though not h."""
    size = range(len(r))
    flow = [[int(s == n) - P[s][n] for n in size] for s in size]
    still = [[0] * len(r) + flow[s] + [0] for s in size]
    paid = [flow[s] + [int(s == n) for n in size] + [r[s]] for s in size]
    reduced, rank = fmpq_mat(still + paid).rref()
    return [reduced[rank - len(r) + s, 2 * len(r)] for s in size]


def chain_times(P, target):
    size = range(len(P))
    reach = [{s} | {n for n in size if P[s][n] and s != target} for s in size]
    for _ in size:
        reach = [set().union(*(reach[n] for n in reach[s])) for s in size]
    sure = [s for s in size if s != target and all(target in reach[n] for n in reach[s])]
    flow = fmpq_mat(len(sure), len(sure), [int(s == n) - P[s][n] for s in sure for n in sure])
    times = flow.solve(fmpq_mat(len(sure), 1, [1] * len(sure))).entries()
    return {target: 0, **dict(zip(sure, times, strict=True))}


@pytest.fixture(params=["substitution", "dense", "floats first"])
def method(request, monkeypatch):
    """Small models go the way of large and tangled ones, too."""

    def refuse(system):
        raise Tangled

    if request.param != "substitution":
        monkeypatch.setattr(improvement, "substituted", refuse)
    if request.param == "floats first":
        monkeypatch.setattr(improvement, "DENSE_UP_TO", 0)
        monkeypatch.setattr(elimination, "DENSE_UP_TO", 0)


def small_models(kind, count=50):
    rng = random.Random(kind)
    for _ in range(count):
        yield Model([random_layer(rng, kind, rng.randint(1, 5), rng.randint(1, 3))], None)


@pytest.mark.parametrize("kind", WEIGHTS)
def test_gain_is_the_best_of_all_policies(kind, method):
    for model in small_models(kind):
        gains = [chain_gain(P, r) for P, r in chains(model.layer(1))]
        assert list(optimal_gain(model).gain) == [max(own) for own in zip(*gains, strict=True)]


@pytest.mark.parametrize("kind", WEIGHTS)
def test_hitting_times_and_diameter_are_the_best_of_all_policies(kind, method):
    for model in small_models(kind, 30):
        states, best = range(model.states), {}
        for (P, _), target in product(chains(model.layer(1)), states):
            for s, time in chain_times(P, target).items():
                best[s, target] = min(time, best.get((s, target), time))
        for s, target in product(states, states):
            found = hitting.hitting_times(model, target)
            assert (found.times[s] if found.finite[s] else None) == best.get((s, target))
        if len(best) == model.states**2:
            assert hitting.diameter(model) == max(best.values())
        else:
            with pytest.raises(hitting.NotCommunicating):
                hitting.diameter(model)


def wide_layer(rng, states):
    """Rows of all lengths, some of which only stay."""

    def row(state):
        successors = rng.choice([[state], rng.sample(range(states), rng.randint(1, states))])
        return fmpq(rng.randint(-3, 3), 7), [(n, fmpq(1, len(successors))) for n in successors]

    return Layer.from_rows(states, 2, [row(s) for s in range(states) for _ in range(2)])


@pytest.mark.parametrize("kind", [*WEIGHTS, "wide"])
@pytest.mark.parametrize("stored", [packed, np.asarray])
def test_the_signs_of_surpluses_follow_their_definition(kind, stored):
    rng = random.Random(kind)
    for _ in range(30):
        states = rng.randint(1, 30)
        layer = wide_layer(rng, states) if kind == "wide" else random_layer(rng, kind, states, 3)
        rows, unit = rewarded(layer), rng.choice([0, 7, 21 << 200])

        def near_ties(count, unit=unit):
            return [unit * rng.randint(-1, 1) + rng.randint(-1, 1) for _ in range(count)]

        values, gain = near_ties(states), near_ties(rng.choice([1, states]))
        exact = [
            unit * layer.reward_of(s, a)
            + sum(p * values[n] for n, p in layer.successors(s, a))
            - values[s]
            - gain[s % len(gain)]
            for s, a in zip(rows.state.tolist(), rows.action.tolist(), strict=True)
        ]
        given = (stored(np.array(part, object)) for part in (values, gain))
        found = surplus.surplus_signs(rows, unit, *given)
        assert found.tolist() == [(value > 0) - (value < 0) for value in exact]


def walk(states, forward):
    def row(s):
        return fmpq(s == 0), [(max(s - 1, 0), 1 - forward), (min(s + 1, states - 1), forward)]

    return Model([Layer.from_rows(states, 1, map(row, range(states)))], None)


@pytest.mark.parametrize(("states", "forward"), [(1600, (1, 2)), (300, (9, 10)), (400, (1, 10))])
def test_long_walks_have_their_closed_forms(states, forward, method):
    """The last takes some 9^400 steps, which no float can hold."""
    p = fmpq(*forward)
    model, climb, total = walk(states, p), fmpq(0), fmpq(0)
    for _ in range(states - 1):
        climb = (1 + (1 - p) * climb) / p
        total += climb
    assert hitting.hitting_times(model, states - 1).times[0] == total
    assert optimal_gain(model).gain[5] == 1 / sum((p / (1 - p)) ** s for s in range(states))


@pytest.mark.parametrize(("kind", "states"), [("plain", 1600), ("tied", 300), ("long", 60)])
def test_large_random_models_satisfy_the_optimality_equation(kind, states):
    layer = random_layer(random.Random(1), kind, states, 3)
    witness = optimal_gain(Model([layer], None))
    gain, bias = list(witness.gain), witness.bias
    for s in range(0, states, 13):
        assert gain[s] + bias[s] == max(
            layer.reward_of(s, a) + sum(p * bias[n] for n, p in layer.successors(s, a))
            for a in layer.available(s)
            if sum(p * gain[n] for n, p in layer.successors(s, a)) == gain[s]
        )


def gridworld(side):
    """A move slips to either side one time in ten. The last corner pays."""

    def row(s, a):
        chances = Counter()
        for turn, tenths in ((0, 8), (1, 1), (-1, 1)):
            moved = np.add(divmod(s, side), [(0, 1), (1, 0), (0, -1), (-1, 0)][(a + turn) % 4])
            chances[int(moved.clip(0, side - 1) @ [side, 1])] += tenths
        return fmpq(s == side**2 - 1), [(n, fmpq(tenths, 10)) for n, tenths in chances.items()]

    rows = (row(s, a) for s, a in product(range(side**2), range(4)))
    return Model([Layer.from_rows(side**2, 4, rows)], None)


def test_near_ties_cost_few_exact_solutions(monkeypatch):
    sizes, exact = [], improvement._exact_solution
    monkeypatch.setattr(
        improvement, "_exact_solution", lambda system: sizes.append(len(system)) or exact(system)
    )
    times = hitting.hitting_times(gridworld(40), 1599).times
    assert sizes == [1600, 1600]
    assert times[3] == times[3 * 40] > 75


def test_the_diameter_skips_only_targets_that_cannot_set_it():
    rng, states = random.Random(2), 45
    rows = []
    for s in range(states):
        rows += [(fmpq(0), [((s + 1) % states, fmpq(1))])]
        rows += [(fmpq(0), [(n, fmpq(1, 3)) for n in rng.sample(range(states), 3)])]
    model = Model([Layer.from_rows(states, 2, rows)], None)
    longest = max(max(hitting.hitting_times(model, target).times) for target in range(states))
    assert hitting.diameter(model) == longest


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("screened_from", [0, 10**9])
def test_optimal_values_follow_their_definition(kind, screened_from, monkeypatch):
    monkeypatch.setattr(integer_induction, "_WORTHWHILE", 0)
    monkeypatch.setattr(integer_steps, "_SCREENED_FROM", screened_from)
    monkeypatch.setattr(integer_steps, "MAX_TOTAL_BITS", 5000)
    monkeypatch.setattr(recurrence, "_KEPT_BITS", 10_000)
    rng = random.Random(kind)
    for _ in range(25):
        states, horizon = rng.randint(1, 9), rng.choice([1, 2, 5] if kind == "tiny" else [1, 2, 25])
        layers = [random_layer(rng, kind, states, 2) for _ in range(rng.choice([1, horizon]))]
        model, expected = Model(layers, horizon), {horizon + 1: [0] * states}
        for h in range(horizon, 0, -1):
            layer, later = model.layer(h), expected[h + 1]
            expected[h] = [
                max(
                    layer.reward_of(s, a) + sum(p * later[n] for n, p in layer.successors(s, a))
                    for a in layer.available(s)
                )
                for s in range(states)
            ]
        for h in np.random.default_rng(0).permutation(horizon + 1).tolist():
            assert list(optimal_values(model, h + 1)) == expected[h + 1]
