import pytest

from pycheck import verify, verify_text
from pycheck.errors import InputError

COIN = "mdp(states = 2, actions = 1, reward = fun (s, a) => s, transition = fun (s, a, n) => {})"

CASES = {
    "proved": [
        "0.1 + 0.7 == 0.8 and 1e-3 == 1/1000",
        "9 - 3 - 2 == 4 and 12/3/2 == 2 and 0^0 == 1 and (-2)^-3 == -1/8 and 8^(2/3) == 4",
        "sum(k for k in 5..1) == 0 and prod(k for k in 5..1) == 1 and prod(k for k in 1..5) == 120",
        "sum(k for k in {1, 2, 2}) == 3 and sum([1, 2, 2]) == 5 and max(k^2 for k in -3..2) == 9",
        "floor(-1/2) == -1 and ceil(-1/2) == 0 and mod(-1, 3) == 2 and floor(log(8, 2)) == 3",
        "ceil(exp(10^-300)) == 2 and floor(sqrt(3)^2) == 3",
        "floor(exp(-10^12)) == 0 and floor(-exp(-10^12)) == -1",
        "exp(-10^9) > 0 and 7^7^7^2 > 1",
        "exp(1) + exp(-10^7) > exp(1/2)^2",
        "1 < 0 implies 1/0 == 1",
        "1 > 0 or 1/0 == 1",
        "not (1 < 0 < 1/0)",
        "(if 1 > 0 then 1 else 1/0) == 1",
        "forall n in 1..4, k in 1..n: k <= n",
        "exists n in 1..10: n^2 == 49",
        "forall x in Real: (x + 1)^2 == x^2 + 2*x + 1",
        "forall x in Real: (if x == 0 then 0 else x/x) >= 0",
        "forall n in 1..30000: mod(n^3 - n, 2) == 0",
        "forall n in Nat: sum(k for k in 1..n) == sum(j for j in 1..n)",
        "[[1, 2], [3, 4]][1][0] == 3",
        "sum(s*a for s, a in 0..2 where s != a) == 4 and sum(1/k for k in -1..2 if k != 0) == 1/2",
        "min(b - a for a in 1..3, b in a + 1..3) == 1 and max(k for k in 1..9 where k^2 < 20) == 4",
        "[k^2 for k in 1..3][2] == 9 and len([k for k in {1, 2, 2}]) == 2",
        "sum(1 for x in {log(4), 1, sqrt(2), log(4), 3}) == 4",
        "forall x in Real, i in 0..1: [x, x + 1][i] == x + [0, 1][i]",
        "factorial(0) == 1 and factorial(5) == 120 and binomial(1/2, 2) == -1/8",
        "forall n in 0..9: sum(binomial(n, k) for k in 0..n + 2) == 2^n",
        "forall n in Nat: binomial(n, 2) == n*(n - 1)/2 and factorial(n) > 0",
        "abs(sum(1/k^2 for k in 1..250000) - 1.64493) < 1e-6",
        f"transition({COIN.format('if n == 0 then log(2) else 1 - log(2)')}, 0, 0, 1) < 1/3",
    ],
    "refuted": [
        "1 + 1e-400 == 1",
        "forall x in Real where x > 0: exp(-1/x) <= 1 - 1e-80",
        "exp(1e-300) <= 1 + 1e-300",
        "sqrt(2)^2 < 2",
        "log(6) != log(2) + log(3)",
        "forall n in 1..100: n^2 < 9999",
        "exists n in 1..10: n^2 == 50",
        "forall x in Real: abs(x) == x",
        "forall x in Real: forall x in 1..2: x == 1",
        "forall n in Nat: sum(1 for k in 2..n) == n - 1",
    ],
    "undefined": [
        "0*(1/0) == 0",
        "0^-1 > 0",
        "(-8)^(1/3) == -2",
        "log(sqrt(2)^2 - 2) < 0",
        "1/(log(4) - 2*log(2)) != 0",
        "log(2, 1) > 0",
        "1/0 == 1 or 1 > 0",
        "[1, 2][2] == 1",
        "forall n in 0..1: n == 0 or [1, 1/0][0] == 1",
        "max(k for k in 1..3 where k > 3) == 0",
        "factorial(-1) == 1",
        "binomial(3, 1/2) == 1",
        "forall n in Int: factorial(n) >= 1",
        "sum(k for k in 1..5/2) == 3",
        "max(k for k in 1..0) == 0",
        "forall n in {1, 0}: 1/n == 7",
        "not forall n in {1, 0}: 1/n == 7",
        "exists n in {1, 0}: 1/n == 1",
        "forall x in Real: 1/x - 1/x == 0",
        "forall x in Real where 1/x > 0: x > 0",
        "forall x in Real: (if x > 0 then 1/0 else 1) == 1",
        "forall n in Nat: sum(1/k for k in 0..n) >= 0",
        "1 > 0 and forall x in Real: sqrt(x)^2 == x",
        "integral(fun (x) => 1/x, 0, 1) > 0",
        f"states({COIN.format('1/3')}) == 2",
        f"states({COIN.format('if n == 0 then 2 else -1')}) == 2",
        f"reward({COIN.format('1/2')}, 2, 0) == 0",
        f"horizon({COIN.format('1/2')}) == 1",
    ],
    "vacuous": [
        "forall n in 1..0: n == 7",
        "forall x in Real where exp(x) == 1 - exp(1): false",
        "forall x in Real where x*(log(6) - log(2) - log(3)) == 1: true",
        "forall n in 1..5 where n > 5: 1/0 == 1",
        "forall x in Real where x^2 < 0: x == x",
        "forall n in Int where 0 < n < 1: n == 7",
        "forall M in MDP(horizon = 2..1, states = 1, actions = 1): horizon(M) == 7",
    ],
    "undecided": [
        "sum(1 for x in {log(4), 1, sqrt(2), 2*log(2), 3}) == 5",
        "forall M in MDP(horizon = 1..2, states = 1..2, actions = 2): reward(M, 1, 0, 0) <= 1",
        "integral(fun (x) => if x == 0 then 0 else 1/x, 0, 1)*0 == 0",
        "integral(fun (x) => if x == 0 then 0 else integral(fun (y) => 1/y^2, x, 1), 0, 1)*0 == 0",
    ],
}


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [(formula, verdict) for verdict, formulas in CASES.items() for formula in formulas],
)
def test_claims(decide, formula, verdict):
    assert decide(f"claim c: {formula}").verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        "claim c: forall f in [exp, sqrt], x in [1, 2, 3]: f(x) > 0",
        "let unused = 1/0 claim c: 1 < 2",
        "let exp(x) = 2*x claim c: exp(1) == 2",
        "let sum = max claim c: sum(-t for t in 1..3) == sum([-t for t in 0..3 where t > 0])",
        "let f(x) = exp(x) let exp = 5 claim c: f(0) == 1 and exp == 5",
        "let x = 1 let f(y) = x + y claim c: forall x in {10}: f(x) == 11",
        "let f(a, b) = a - b claim c: f(3, b = 1) == 2 and f(b = 3, a = 1) == -2",
        "let grid = {1, 2} let small(x) = x < 3 claim c: forall x in grid: small(x)",
        "let twice(f) = fun (x) => f(f(x)) claim c: twice(twice(sqrt))(2^16) == 2",
    ],
)
def test_names(decide, text):
    assert decide(text).verdict == "proved"


def test_a_remembered_call_is_obliged_again_where_it_is_used_again(decide):
    text = "let f(x) = 1/x claim c: forall x in Real: (x != 0 implies f(x) != 0) and 0*f(x) == 0"
    assert decide(text).counterexample == {"x": "0"}


def test_schedules_with_one_text_in_two_folders_are_two_schedules(tmp_path):
    text = (
        "let M = mdp(horizon = 1, states = 1, actions = 2,"
        " reward = fun (h, s, a) => a, transition = fun (h, s, a, n) => 1)\n"
        'claim c: prob(npg(M, fun (t) => reward(load("m.json"), 0, 0), 1), 1, 0, 1) > 1/2'
    )
    for folder, step in (("a", 1), ("b", 0)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "c.cert").write_text(text)
        (tmp_path / folder / "m.json").write_text(
            f'{{"transitions": [[[1]]], "rewards": [[{step}]]}}'
        )
    assert [result.verdict for result in verify(tmp_path)] == ["proved", "refuted"]


@pytest.mark.parametrize(
    "statement",
    [
        "claim c: forall x in [0, 1]: x^2 == x",
        "check c: forall y in Real, x in [0, 1]: x^2 == x",
        "claim c: max(x*(1 - x) for x in [0, 1]) == 0",
        "claim c: max(x*(1 - x)*n for x in [0, 1], n in 1..2) == 0",
        "let I = [0, 1] claim c: forall x in I: x^2 == x",
        "let idempotent(I) = forall x in I: x^2 == x claim c: idempotent([0, 1])",
        "refute c: forall n in 1..2: exists x in [0, n]: x == 1/2",
    ],
)
def test_a_list_that_looks_like_an_interval_leaves_one_statement_open(statement):
    doubtful, other = verify_text(f"{statement} claim d: true")
    assert (doubtful.verdict, other.verdict) == ("undecided", "proved")
    assert "for an interval, write" in doubtful.evidence


@pytest.mark.parametrize(
    "text",
    [
        "let sum = prod claim c: sum(t for t in 1..3 where t > 1) == 0",
        "let prod = min claim c: prod(t for t in 1..3 where t > 1) == 1",
        "let sum(l) = 2*max(l) claim c: sum(1 for s, a in 1..2) == 4",
        "let f(sum) = sum(t for t in 1..3 where t > 1) claim c: f(min) == 0",
        "claim c: sum(t for sum in [prod], t in 1..4) == 24",
    ],
)
def test_a_hidden_sum_is_not_rewritten_like_the_built_in(text):
    (result,) = verify_text(text)
    assert result.verdict == "undecided"
    assert "hides the built-in" in result.evidence


@pytest.mark.parametrize(
    "statement",
    [
        "claim c: sum(1 for n, m in 1..n) == 6",
        "claim c: len([1 for n, m in 1..n]) == 6",
        "claim c: max(m - n for n, m in 1..n) == 0",
        "claim c: forall n, m in 1..n: m <= n",
        "check c: forall x in Real, k, n, m in 1..n: m <= n + x^2",
        "refute c: exists n, m in 1..n: m > n",
    ],
)
def test_a_variable_in_the_domain_that_it_shares_leaves_one_statement_open(statement):
    apart = "claim d: sum(1 for n in 1..n, m in 1..n) == 6 and sum(1 for m, n in 1..n) == 9"
    doubtful, other = verify_text(f"let n = 3 {statement} {apart}")
    assert (doubtful.verdict, other.verdict) == ("undecided", "proved")
    assert "`n` stands in the domain that it shares" in doubtful.evidence


def test_a_check_counts_only_points_that_meet_the_hypotheses(decide):
    model = "M in MDP(horizon = 1..2, states = 1..2, actions = 2)"
    tested = decide(f"check c: forall {model}: reward(M, 1, 0, 0) <= 1")
    assert (tested.verdict, tested.ok) == ("tested", True)
    assert f"{tested.points:,} points" in tested.evidence
    assert not decide(f"check c: forall {model} where reward(M, 1, 0, 0) > 1: 1 < 0").ok


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("claim c: 1 + 1", "expected a formula"),
        ("claim c: (1 < 2) + 1 > 0", "expected a number"),
        ("claim c: forall x in 3: x > 0", "expected a domain"),
        ("claim c: forall x in 1..2: x(x + 1) > 0", "for a product, write `*`"),
        ("claim c: exp(1, 2) > 0", "`exp` takes (x)"),
        ("let f(x) = x claim c: f(1, 2) > 0", "takes (x)"),
        ("claim c: states(1) > 0", "expected a model"),
        ("claim c: sqr(2) > 0", "did you mean `sqrt`?"),
        ("claim c: forall x in real: x == x", "did you mean `Real`?"),
        ("claim c: forall eta in Real: etta > 0", "did you mean `eta`?"),
        ("claim c: sum(t for t in 1..3) > t", "known only after its binder"),
        ("claim c: 2 < e", "`exp(1)`"),
        ("claim c: forall x in Real: x² >= 0", "`x^2`"),
        ("claim c: 2^{3} > 0", "only round brackets group"),
        ('import "pycheck:npg/famly.cert"', "did you mean `family.cert`?"),
        ("let f(n) = f(n - 1) claim c: f(1) > 0", "cannot be recursive"),
        ("let w(f) = f(f) claim c: w(w) > 0", "applied to itself"),
        ("let w(f) = sum(f(f) for t in 1..2) claim c: w(w) > 0", "applied to itself"),
        ("check a: 1 < 2 claim c: 1 < 2 by a", "only a `claim` can be a premise"),
        ("claim c: 1 < 2 by c", "not an earlier claim"),
        (
            "claim c: states(mdp(horizon = 10^9, states = 1, actions = 1,"
            " reward = fun (h, s, a) => h, transition = fun (h, s, a, n) => 1)) == 1",
            "too large",
        ),
    ],
)
def test_bad_input(decide, text, message):
    with pytest.raises(InputError) as raised:
        decide(text)
    assert message in raised.value.message
    assert raised.value.place is not None
