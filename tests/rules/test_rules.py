"""For each family of rules, what it proves, and near misses that it must not."""

import pytest

from pycheck.checker.builtins import NAMES
from pycheck.errors import Source
from pycheck.language.certificate import Loader

PRELUDE = """let kl(p, q) = p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))
let weight(H, t, i) = (H + 1)/(H + i)*prod(1 - (H + 1)/(H + j) for j in i + 1..t)
let curved(k) = exp(k) + log(k + 10) + sqrt(k + 4) + sqrt(k + 9)
"""
WEIGHTS = "forall H, n in Nat where H >= 1 and n >= 1"
X, XY, N = "forall x in Real", "forall x, y in Real", "forall n in Nat"
PQ = "forall p, q in Real where 0 < p < 1 and 0 < q < 1"
NX = "forall n in Nat, x in Real"

# Under the name that the evidence gives the rule.
PROVED = {
    "interval arithmetic": [
        f"{X}: 1/(1 + exp(x)) < 1",
        f"{XY} where 0 <= x*y <= 1: exp(x*y) <= 3",
        f"{X} where x^2 <= 4: x > -3",
    ],
    "an exact normal form": [f"{XY} where x > 0 and y > 0: log(x*y^2) == log(x) + 2*log(y)"],
    "z3": [
        f"{XY} where x >= 0 and y >= 0: sqrt(x*y) <= (x + y)/2",
        f"{N}: floor(n/3) + floor((n + 1)/3) + floor((n + 2)/3) == n",
        f"{XY}: abs(max(x, 0) - max(y, 0)) <= abs(x - y)",
        f"{X}: exists y in Real: y > x",
        f"{X}: exists y in Real: y^3 + y == x",
    ],
    "monotonicity": [
        f"{PQ}: kl(p, q) >= 2*(p - q)^2",
        f"{X}: (exp(x) + exp(-x))/2 <= exp(x^2/2)",
        f"{XY} where 0 <= y <= 1: y*exp(x*(1 - y)) + (1 - y)*exp(-x*y) <= exp(x^2/8)",
        f"{X} where x > 0: (x + 1/2)*log(1 + 1/x) > 1",
        f"{X} where x > 0: x*log(x) >= -1/exp(1)",
        f"{XY} where x > 0 and y >= 2*x*log(x) and y > 0: y >= x*log(y)",
    ],
    "Taylor bisection": [f"{X} where 0 <= x <= 3/2: exp(x) <= 1 + x + x^2/2 + x^3/3"],
    "induction": [
        f"{N} where n >= 2: prod(1 - 1/k^2 for k in 2..n) == (n + 1)/(2*n)",
        f"{N} where n >= 1: sum(1/k^2 for k in 1..n) <= 2 - 1/n",
        f"{N} where n >= 2: sum(1/log(k) for k in 2..n) <= 2*n/log(n)",
        f"{N}: sum(sum(1/sqrt(j) for j in 1..k)/k for k in 1..n) <= 4*sqrt(n)",
        f"{WEIGHTS}: sum(weight(H, n, k) for k in 1..n) == 1",
        f"{WEIGHTS}: 1/sqrt(n) <= sum(weight(H, n, k)/sqrt(k) for k in 1..n) <= 2/sqrt(n)",
    ],
    "telescoping": [f"{NX} where 0 <= x < 1: sum(k*x^k for k in 0..n) <= x/(1 - x)^2"],
    "comparison with an integral": [f"{N}: sum(exp(-sqrt(k)) for k in 1..n) <= 2"],
    "a bound on the tail": [
        f"{N}: sum(1/k^2 for k in 1..n) <= 1.65",
        f"{N}: sum(exp(-k^2) for k in 1..n) <= 0.39",
        f"{NX} where x > 0: sum(exp(-x*k^2) for k in 1..n) <= 1/x",
        f"{X} where x >= 0: integral(fun (t) => exp(-t^2), 0, x) <= 1",
    ],
    "branch and bound": [
        "forall x, y, z in Real where 0 <= x <= 1 and 0 <= y <= 1 and 0 <= z <= 1: "
        "exp(x*y - z) + exp(y*z - x) + exp(z*x - y) >= 1.9"
    ],
    "termwise bounds": [
        f"{NX}: sum(1/(1 + (k - n*x)^2) for k in 1..n) <= n",
        f"{N}: sum(1/(n - k + 1) for k in 1..n) == sum(1/k for k in 1..n)",
    ],
    "an antiderivative": [
        "integral(fun (x) => x^2, 0, 1) == 1/3",
        f"{X} where x > 0: integral(fun (t) => log(t), 1, x) == x*log(x) - x + 1",
        f"{X} where 0 <= x <= 1: integral(fun (t) => abs(t - x), 0, 1) == x^2 - x + 1/2",
    ],
    "a witness": [f"{X}: exists n in Int: n > x"],
    "intermediate values": ["exists x in Real: exp(x) == 3*x"],
    "": [
        f"{X} where x >= 1: log(x)^3 <= 27*x/exp(3)",
        f"{X} where x != 0: exp(x) > 1 + x",
        f"{N}: (-1)^(2*n) == 1",
        f"{N} where n >= 4: 2^n >= n^2",
        f"{N} where n >= 1: (1 + 1/n)^n <= exp(1)",
        f"{N} where n >= 1: 2^ceil(log(n)/log(2)) < 2*n",
        f"{XY} where 0 <= x <= 1: exp(x*y) <= 1 - x + x*exp(y)",
        f"{XY} where 0 <= x <= 1 and 0 <= y <= 1: exp(x*y) + log(2 + x - y^2) <= 3.5 + x^2*y",
        "sum(k for k in 1..10^9) == 10^9*(10^9 + 1)/2",
        f"{X} where 0 <= x <= 1: (1 - x)^10000 <= exp(-10000*x)",
        # Extremes of ranges
        f"{N} where n >= 1: min(1/k for k in 1..n) == 1/n",
        f"{N} where n >= 1: max(log(k)/k for k in 1..n) <= 1/exp(1)",
        f"{N} where n >= 1: min(k + n/k for k in 1..n) <= 2*sqrt(n) + 1",
        f"{NX}: max(x*k - k^2 for k in 0..n) <= max(x*k - k^2 for k in 0..n + 1)",
        f"{NX} where n >= 2 and max(k^2 for k in 1..n) <= x: x >= 4",
        "max(1/k for k in 1..10^9) == 1",
        # Long sums of irrational members, which are not listed unless they must be
        "abs(sum(1/sqrt(k) for k in 1..10^4) - 198.544645) < 1e-6",
        "sum(sqrt(k + 1) - sqrt(k) for k in 0..1088) == 33",
        # What the two sums share is an empty sum, and the rest needs a high precision.
        f"{N} where n == 1: sum(curved(k) for k in 1..n) + sum(curved(k) for k in 2..2*n)"
        " >= curved(1) + curved(2) + 10^400*(log(6) - log(2) - log(3))",
    ],
}

FAILING = {
    "refuted": [
        f"{X}: exp(x) > 1 + x",
        f"{X} where x <= 1.8: exp(x) <= 1 + x + x^2",
        f"{X} where 0 <= x <= 1e-20: exp(x) <= 1 + x + x^2/2",
        f"{X} where x > 0: log(x) < x/exp(1)",
        f"{X} where x > 0: log(x) <= 10^15",
        f"{X}: (1 + x/200)^200 <= exp(x)",
        f"{X} where x > 0: exp(-1/x) <= 1 - 1e-40",
        f"{X}: exp(-1e12*(x - 123.456)^2) <= 1/2",
        f"{PQ}: kl(p, q) > 2*(p - q)^2",
        f"{XY} where x >= 0 and y >= 0: (1 + x)^y >= 1 + x*y",
        # The derivative has the right sign wherever there is one.
        f"{X} where x != 1 and x >= 0: exp(1/(1 - x)) >= exp(1)",
        f"{X} where x >= 0: x - floor(x) + exp(x) >= exp(x) + min(x, 1/2)",
        f"{X} where x^2 >= 1: exp(x) >= 2",
        f"{X} where x >= 0: x^x + 0^x <= 1 + x^2 + x^x/2",
        # The step of an induction holds, and its start or its range does not.
        f"{N} where n >= 2: 2^n >= n^2",
        f"{N}: sum(1 for k in 2..n) == n - 1",
        f"{N} where n != 3 and n >= 1: sum(1/(k - 5/2) for k in 1..n) <= 0",
        f"{N}: sum(1/k^2 for k in 1..n) <= 1.644",
        f"{N}: sum(1/k for k in 1..n) <= 10",
        f"{NX} where 0 <= x < 1: sum(x^k for k in 0..n) < 1/(1 - x)",
        f"{N}: prod(k - 3/2 for k in 1..n) >= 0",
        f"{X} where x >= 0: x^2 >= x",
        f"{X}: integral(fun (t) => exp(t^2), 0, x) >= 0",
        f"{X}: integral(fun (t) => abs(t), 0, x) == x^2/2",
        f"{N}: sum(exp(-k^2) for k in 1..n) <= 0.386",
        f"{N} where n >= 1: min(k + n/k for k in 1..n) <= 2*sqrt(n)",
        f"{WEIGHTS}: sum(weight(H, n, k) for k in 2..n) == 1",
    ],
    "undefined": [
        f"{X} where x >= 0: log(x) <= x - 1",
        f"{X} where x > 0: 1/(log(x) - 1/3) != 0",
        f"{X} where x > 0: sqrt(x - log(x) - 1.0000001) >= 0",
        f"{N}: sum(1/n for k in 0..n) >= 1",
        f"{N}: max(k for k in 1..n) >= 0",
        "sum(sqrt(k)/(k - 1500) for k in 1..2000) != 0",
        f"{NX} where x > 0: sum(x^k for k in 0..n - 1) == (1 - x^n)/(1 - x)",
    ],
}


@pytest.mark.parametrize(
    ("rule", "claim"), [(r, c) for r, claims in PROVED.items() for c in claims]
)
def test_proves(decide, rule, claim):
    result = decide(f"{PRELUDE}claim c: {claim}")
    assert result.verdict.value == "proved"
    assert rule in result.evidence


@pytest.mark.parametrize(("verdict", "claim"), [(v, c) for v, cs in FAILING.items() for c in cs])
def test_rejects(decide, blindly_proved, verdict, claim):
    text = f"{PRELUDE}claim c: {claim}"
    assert decide(text).verdict.value == verdict
    (statement,) = Loader(NAMES).read(Source("test.cert", text)).statements
    assert not blindly_proved(statement, steps=15_000)


@pytest.mark.parametrize("integrand", ["floor(t)", "max(t - 1, 0)", "if t < 1 then 0 else t"])
def test_an_integrand_without_a_derivative_is_not_differentiated(decide, monkeypatch, integrand):
    monkeypatch.setattr("pycheck.checker.rules.prover.PROOF_STEPS", 20_000)
    claim = f"claim c: {X} where x > 0: integral(fun (t) => {integrand}, 0, x) <= x^2/2"
    assert decide(claim).verdict.value in ("proved", "undecided")


@pytest.mark.parametrize("binder", ["true and forall y in Real", "forall y in Real"])
def test_a_root_without_a_value_is_no_counterexample(decide, binder):
    divisor = "(exp(y) + exp(1) - 1)*(exp(y) - y - y^2/2 - y^3/6 - 0.99)"
    assert decide(f"claim c: {binder}: 1/({divisor}) != 0").verdict.value == "proved"


def test_contradictory_hypotheses_are_vacuous(decide):
    assert decide(f"claim c: {X} where exp(x) < 1 + x: x == 7").verdict.value == "vacuous"


def test_the_derivation_shows_the_anchor_and_both_sides(decide):
    lines = "\n".join(decide(f"{PRELUDE}claim c: {PQ}: kl(p, q) >= 2*(p - q)^2").derivation)
    assert all(
        words in lines for words in ("at q = p", "increases for p < q", "decreases for q < p")
    )
