"""Values, gaps and occupancies in models with a horizon. Values vanish at layer H + 1."""

from pycheck.checker.builtins.policies import step_sizes, with_horizon
from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.mdp import npg
from pycheck.mdp.induction import action_value, optimal_values
from pycheck.mdp.model import Model
from pycheck.mdp.policies import Policy
from pycheck.numbers import arithmetic
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.terms import Real


def value(site: Site, M: Value, pi: Value, h: Value, s: Value) -> Real:
    model, layer, state = _state(site, M, h, s)
    return _policy(site, model, pi).values(model, layer)[state]


def optimal_value(site: Site, M: Value, h: Value, s: Value) -> Real:
    model, layer, state = _state(site, M, h, s)
    return optimal_values(model, layer)[state]


def gap(site: Site, M: Value, pi: Value, h: Value, s: Value) -> Real:
    model, layer, state = _state(site, M, h, s)
    return _policy(site, model, pi).gap(model, layer, state)


def q_value(site: Site, M: Value, pi: Value, h: Value, s: Value, a: Value) -> Real:
    model, layer, state, action = _choice(site, M, h, s, a)
    following = _policy(site, model, pi).values(model, layer + 1)
    return action_value(model.layer(layer), state, action, following)


def optimal_q_value(site: Site, M: Value, h: Value, s: Value, a: Value) -> Real:
    model, layer, state, action = _choice(site, M, h, s, a)
    return action_value(model.layer(layer), state, action, optimal_values(model, layer + 1))


def advantage(site: Site, M: Value, pi: Value, h: Value, s: Value, a: Value) -> Real:
    return q_value(site, M, pi, h, s, a) - value(site, M, pi, h, s)


def occupancy(site: Site, M: Value, pi: Value, h: Value, s: Value, i: Value, n: Value) -> Real:
    model, first, start = _state(site, M, h, s)
    _, last, end = _state(site, M, i, n)
    if last < first:
        raise site.undefined(f"layer {last} comes before layer {first}")
    return _policy(site, model, pi).occupancy(model, first, start, last).get(end, ZERO)


def logit(site: Site, M: Value, eta: Value, T: Value, h: Value, s: Value, a: Value) -> Real:
    """The sum of η_t Q^{π_t} over the iterates before T."""
    model, layer, state, action = _choice(site, M, h, s, a)
    count = site.integer(T, "the iterate", 0)
    site.context.budget.spend(count)
    steps = step_sizes(site, eta, count)
    run = npg.run(model, steps)
    return arithmetic.add(
        *(
            (steps if isinstance(steps, Real) else steps[t])
            * action_value(
                model.layer(layer), state, action, run.iterate(t).values(model, layer + 1)
            )
            for t in range(count)
        )
    )


def _state(site: Site, M: Value, h: Value, s: Value) -> tuple[Model, int, int]:
    model, horizon = with_horizon(site, M)
    layer = site.integer(h, "the layer", 1, horizon + 1)
    return model, layer, site.integer(s, "the state", 0, model.states - 1)


def _choice(site: Site, M: Value, h: Value, s: Value, a: Value) -> tuple[Model, int, int, int]:
    model, horizon = with_horizon(site, M)
    layer = site.integer(h, "the layer", 1, horizon)
    state = site.integer(s, "the state", 0, model.states - 1)
    action = site.integer(a, "the action", 0, model.actions - 1)
    if action not in model.layer(layer).available(state):
        raise site.undefined(f"state {state} does not have action {action}")
    return model, layer, state, action


def _policy(site: Site, model: Model, pi: Value) -> Policy:
    policy = site.expect(pi, Policy)
    if not policy.fits(model):
        raise site.undefined("the policy is for a model with another horizon, states or actions")
    return policy


BUILTINS = {
    "V": value,
    "Q": q_value,
    "Vstar": optimal_value,
    "Qstar": optimal_q_value,
    "gap": gap,
    "advantage": advantage,
    "occupancy": occupancy,
    "logit": logit,
}
