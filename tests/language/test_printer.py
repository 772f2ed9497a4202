import pytest

from pycheck.errors import Source
from pycheck.language.parser import parse_expression
from pycheck.language.printer import Printer


def parsed(text):
    return parse_expression(Source("test", text))


@pytest.mark.parametrize(
    "text",
    [
        "a - (b - c) + d",
        "a/(b*c)*d",
        "(a + b)*-c",
        "-2^2 + (-2)^2 + 2^-x + (a^b)^c + a^b^c",
        "(a < b) == c",
        "0 < p < p + e <= 1",
        "not (a and b) or not c",
        "(a implies b) implies (c implies d)",
        "a and (b or c) and d",
        "(if a then b else c) + (fun (x, y) => x)(1, 2)",
        "forall x, y in Real, n in 1..k + 1 where x < y: exists z in {1, 2}: z > n",
        "(forall x in Real: p) and q",
        "forall n in 1..n, m in 1..n: m <= n",
        "forall n, m in 1..n: m <= n",
        "max([a*b for a, b in 1..n, c in {1} where a < b])",
        'load("a.csv", horizon = 3)',
        "sum([1, 2.5e-3][t]^2 for t in 0..T - 1)",
    ],
)
def test_prints_what_was_parsed(text):
    assert Printer().text(parsed(text)) == text


def test_drops_needless_brackets():
    assert Printer().text(parsed("((a)*(b))+(f((x)))")) == "a*b + f(x)"
