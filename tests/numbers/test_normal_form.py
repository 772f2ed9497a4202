import pytest

from pycheck.checker.context import Context
from pycheck.checker.evaluator import Evaluator
from pycheck.errors import Source
from pycheck.language.parser import parse_expression
from pycheck.numbers.budget import Budget, OutOfBudget
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.normal_form import simplify
from pycheck.numbers.printing import show
from pycheck.numbers.sign import simplified
from pycheck.numbers.terms import Var

NAMES = {name: Var(name) for name in "xyp"}


def term(text):
    tree = parse_expression(Source("test", text))
    return Evaluator(Context(Budget("a test", 10**6))).evaluate(tree, NAMES)


def normal(text):
    """With `p` known to be positive, and nothing known about `x` and `y`."""
    known = {term("p > 0"), term("p >= 0")}
    return simplify(term(text), known.__contains__, Budget("a test", 10**6))


@pytest.mark.parametrize(
    "zero",
    [
        "(x + y)^2 - x^2 - 2*x*y - y^2",
        "1/(1 + exp(x)) + 1/(1 + exp(-x)) - 1",
        "sum(1/(1 + exp(x^k)) + 1/(1 + exp(-x^k)) for k in 1..40) - 40",
        "exp(x + y) - exp(x)*exp(y)",
        "exp(x) - exp(x/2)*exp(x/3)*exp(x/6)",
        "exp(x/(1 + exp(y)))*exp(x*exp(y)/(1 + exp(y))) - exp(x)",
        "exp(x*10^6)*exp(x) - exp(x*10^6)*exp(x/2)^2",
        "log(p^2*exp(x)) - 2*log(p) - x",
        "log(x^2) - 2*log(abs(x))",
        "sqrt(x^2) - abs(x)",
        "sqrt(p^2) - p",
        "sqrt(x)^2 - abs(x)",
        "sqrt(8) - 2*sqrt(2)",
        "sqrt(6) - sqrt(2)*sqrt(3)",
        "1/(sqrt(2) - 1) - sqrt(2) - 1",
        "p^(1/2)*p^(1/3) - p^(5/6)",
        "p^(x + y) - p^x*p^y",
        "4^x - (2^x)^2",
        "20*log(10)/log(10^40) - 1/2",
        "exp(x/(1 + y))*exp(x*y/(1 + y^2))*exp(x*y/(1 + y)) - exp(x + x*y/(1 + y^2))",
        "max(sqrt(1/2), 1/(2*sqrt(1/2))) - sqrt(1/2)",
        "max(x, y) + min(x, y) - x - y",
    ],
)
def test_identities_vanish(zero):
    assert normal(zero) == 0


@pytest.mark.parametrize(
    "nonzero",
    [
        "sqrt(x^2) - x",
        "sqrt(x^2*y^2) - x*y",
        "(x^2)^(3/2) - x^3",
        "exp(log(x^2)/2) - x",
        "exp(x*y) - exp(x)*exp(y)",
        "log(x + y) - log(x) - log(y)",
        "(x^2)^y - x^(2*y) + 1",
        "floor(x + y) - floor(x) - floor(y)",
        "exp(10^-300) - 1",
        "sqrt(2) + sqrt(3) - sqrt(5)",
    ],
)
def test_near_identities_do_not(nonzero):
    assert normal(nonzero) != 0


def test_a_form_that_would_explode_is_refused():
    with pytest.raises(OutOfBudget):
        normal("(x + y + p + exp(x) + exp(y))^1000")


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(3 + sqrt(8))^3/(1 + 2^(1/3)) - log(12)*exp(-log(5)/3 + 1/2)",
        "abs(1 - exp(1))^sqrt(2) + max(log(3), 1, sqrt(2)) + (-2)^3*floor(exp(3))",
        "log((1 - exp(1))*(2 - sqrt(7))) + exp(1/(1 + exp(1)))^3",
    ],
)
def test_simplifying_and_printing_keep_the_value(text):
    value = term(text)
    assert term(show(value, None)) is value
    assert abs(enclose(simplified(value) - value, 256)) < 1e-60
