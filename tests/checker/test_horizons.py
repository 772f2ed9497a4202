"""The built-ins for models with a horizon."""

import pytest

from pycheck.errors import InputError

MODELS = """
let bandits(H) = mdp(horizon = H, states = 1, actions = 2,
  reward = fun (h, s, a) => 1 - a, transition = fun (h, s, a, n) => 1)
let flat = mdp(horizon = 3, states = 2, actions = 3,
  reward = fun (h, s, a) => 1/3, transition = fun (h, s, a, n) => if n == mod(a, 2) then 1 else 0)
let fork(r) = mdp(horizon = 2, states = 2, actions = 2,
  reward = fun (h, s, a) => if h == 1 then 0 else [1 - a, r][s],
  transition = fun (h, s, a, n) => if n == a then 1 else 0)
let B = bandits(3)
let R = random_mdp(5, horizon = 4, states = 3, actions = 2)
let g(M, eta, T) = gap(M, npg(M, eta, T), 1, 0)
"""

PROVED = [
    "V(B, uniform(B), 1, 0) == 3/2 and Q(B, uniform(B), 1, 0, 1) == 1",
    "Vstar(B, 2, 0) == 2 and Qstar(B, 2, 0, 1) == 1",
    "V(B, npg(B, 1, 5), 4, 0) == 0 and Vstar(B, 4, 0) == 0 and gap(B, npg(B, 1, 5), 4, 0) == 0",
    "g(B, log(2), 3) == 1/3 and prob(npg(B, log(2), 3), 2, 0, 1) == 1/9",
    "g(B, 1, 7) == 3/(1 + exp(7))",
    "g(B, -1, 2) == 3/(1 + exp(-2))",
    "g(R, 0, 10^3) == gap(R, uniform(R), 1, 0) and g(R, 1, 0) == g(R, 0, 5)",
    "forall eta in Real, T in 1..3: g(B, eta, T) == 3/(1 + exp(eta*T))",
    "0 < g(B, 10^6, 1000) < exp(-10^9)*3.001",
    "abs(g(B, 1, 930)/(3*exp(-930)) - 1) < 1e-300",
    "forall T in 1..300: V(R, npg(R, 9, T), 1, 0) < V(R, npg(R, 9, T + 1), 1, 0)",
    "g(flat, 1, 10^4) == 0 and prob(npg(flat, 1, 10^4), 1, 0, 2) == 1/3",
    "V(R, npg(R, 1, 900), 1, 0) + g(R, 1, 900) == Vstar(R, 1, 0)",
    "g(B, fun (t) => log(t + 1), 3) == 3/7",
    "g(R, fun (t) => 2, 900) == g(R, 2, 900)",
    "g(R, fun (t) => 1/(t + 1), 900) == g(R, fun (k) => 1/(1 + k), 900)",
    "forall c in 1..2, T in 1..4: g(B, fun (t) => c*t, T) == 3/(1 + exp(c*T*(T - 1)/2))",
    "logit(B, 2, 5, 3, 0, 0) == 10 and logit(B, fun (t) => t, 4, 3, 0, 0) == 6",
    "abs(prob(npg(R, 2, 9), 1, 2, 0)*(1 + exp(logit(R, 2, 9, 1, 2, 1) - logit(R, 2, 9, 1, 2, 0)))"
    " - 1) < 1e-60",
    "advantage(B, uniform(B), 1, 0, 1) == -1/2",
    "occupancy(flat, uniform(flat), 1, 0, 3, 1) == 1/3",
    "occupancy(flat, optimal(flat), 2, 1, 2, 1) == 1",
    "abs(sum(occupancy(R, npg(R, 1, 50), 1, 0, 5, n) for n in 0..2) - 1) < 1e-60",
    "prob(optimal(flat), 1, 0, 0) == 1 and prob(policy_iteration(flat, 1), 2, 1, 1) == 0",
    "gap(fork(3/4), policy_iteration(fork(3/4), 1), 1, 0) == 1/4",
    "gap(fork(3/4), policy_iteration(fork(3/4), 2), 1, 0) == 0",
    "prob(policy_iteration(fork(log(4)/log(16)), 1), 1, 0, 0) == 1",
    "prob(policy_iteration(fork(sqrt(1/2)), 1), 1, 0, 1) == 1",
    "gap(R, policy_iteration(R, 10^9), 1, 0) == 0",
    "V(B, policy(B, fun (h, s, a) => if a == 0 then 1/h else 1 - 1/h), 1, 0) == 11/6",
    "forall eta in {1/4, log(3), 10^6}, odds in {sum(1/(1 + exp(eta*t)) for t in 0..29)/30}:"
    " g(fork(1 - odds), eta, 30) == (1/(1 + exp(30*eta)) + odds)/2",
    "g(fork(1 - sum(g(R, 40, t) for t in 0..7)/16), 40, 8) > 0",
    "V(fork(0), optimal(fork(2)), 1, 0) == 0",
    "V(fork(1), npg(fork(1/2), log(2), 1), 1, 0) == 5/6",
]


@pytest.mark.parametrize("formula", PROVED)
def test_proved(decide, formula):
    result = decide(f"{MODELS} claim c: {formula}")
    assert result.verdict == "proved", result.evidence


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        ("g(B, 1, 7) == 3/(1 + exp(7)) + 1e-200", "refuted"),
        ("g(B, 10^6, 10) == 0", "refuted"),
        ("g(R, fun (t) => 1/(t + 1), 9) == g(R, fun (t) => 1/(t + 2), 9)", "refuted"),
        ("g(fork(1 - 1e-40), 1, 10^4) < 1e-50", "refuted"),
        ("forall pi in Policy(B): V(B, pi, 1, 0) <= 2", "refuted"),
        ("V(B, uniform(B), 5, 0) == 0", "undefined"),
        ("Q(B, uniform(B), 4, 0, 0) == 0", "undefined"),
        ("prob(uniform(B), 1, 0, 2) == 0", "undefined"),
        ("V(B, uniform(R), 1, 0) >= 0", "undefined"),
        ("g(B, 1, -1) >= 0", "undefined"),
        ("g(B, 1, 1/2) >= 0", "undefined"),
        ("g(B, fun (t) => 1/t, 3) >= 0", "undefined"),
        ("forall c in Real, T in {3, 2}: g(B, fun (t) => t/c, T) >= 0", "undefined"),
        ("V(B, policy(B, fun (h, s, a) => 1), 1, 0) >= 0", "undefined"),
        ("occupancy(B, uniform(B), 2, 0, 1, 0) >= 0", "undefined"),
        ("Vstar(random_mdp(0, states = 2, actions = 2), 1, 0) >= 0", "undefined"),
        ("g(R, 1, 10^15) > 0", "undecided"),
    ],
)
def test_other_verdicts(decide, formula, verdict):
    result = decide(f"{MODELS} claim c: {formula}")
    assert result.verdict == verdict, result.evidence


def test_a_long_run_with_a_variable_can_be_tested(decide):
    formula = "forall eta in Real where eta > 0: g(R, eta, 30) < g(R, eta, 0)"
    assert decide(f"{MODELS} check c: {formula}").verdict == "tested"


def test_a_model_written_twice_is_one_model(decide):
    model = "mdp(horizon = 9, states = 2, actions = 2, reward = fun (h, s, a) => a*s, "
    model += "transition = fun (h, s, a, n) => 1/2)"
    assert decide(f"claim c: 0 < gap({model}, npg({model}, 1, 5000), 1, 0) < 1e-2000").ok


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("V(B, B, 1, 0) > 0", "expected a policy, found a model"),
        ("gap(B, uniform(B), 0) > 0", r"`gap` takes \(M, pi, h, s\)"),
        ("g(B, fun (t, u) => 1, 2) > 0", r"fun \(t\)"),
        ("states(random_mdp(0, horizon = 99, states = 10^5, actions = 9)) > 0", "too large"),
    ],
)
def test_bad_input(decide, formula, message):
    with pytest.raises(InputError, match=message):
        decide(f"{MODELS} claim c: {formula}")
