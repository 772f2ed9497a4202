"""The reference simulator gives the same numbers in every number system."""

from decimal import Decimal, localcontext
from itertools import repeat
from pathlib import Path

import mpmath
import sympy
from flint import arb, ctx, fmpq

from pycheck.checker.problem import Problem
from pycheck.mdp import number_systems
from pycheck.mdp.model import Layer, Model
from pycheck.mdp.random_models import random_model
from pycheck.mdp.reference import Reference
from pycheck.numbers import arithmetic
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.sign import simplified
from pycheck.verification import load_certificates

CAMPAIGN = Path(__file__).parents[2] / "certificates/npg/campaign_family.cert"


def family(horizon, rate):
    """A chain of bandits in state 0, a lane that pays `rate` in state 1, and a choice of lane."""
    one, pairs = fmpq(1), [(s, a) for s in (0, 1) for a in (0, 1)]
    top = Layer.from_rows(2, 2, [(fmpq(0), [(max(s, a), one)]) for s, a in pairs])
    lanes = Layer.from_rows(2, 2, [(rate if s else one - a, [(s, one)]) for s, a in pairs])
    return Model([top, *[lanes] * (horizon - 1)], horizon)


def last_gap(model, system, eta, last):
    reference = Reference(model, system)
    *_, iterate = reference.iterates(repeat(eta, last))
    return reference.optimal_values()[1, 0] - iterate.V[1, 0]


def test_rationals():
    gap = last_gap(family(3, fmpq(7, 12)), number_systems.terms(), arithmetic.log(fmpq(2)), 2)
    assert simplified(gap) == fmpq(37, 60)


def test_sympy_gives_a_formula_in_the_step_size():
    eta = sympy.Symbol("eta", positive=True)
    gap = last_gap(family(3, fmpq(1, 2)), number_systems.sympy_expressions(), eta, 1)
    assert sympy.simplify(gap - (1 / (1 + sympy.exp(eta)) + sympy.Rational(1, 2))) == 0


def test_the_number_systems_agree():
    model, eta = random_model(4, 3, 2, 3), fmpq(3, 2)
    exact = enclose(last_gap(model, number_systems.terms(), eta, 3), 400)
    with ctx.workprec(400), mpmath.workdps(60), localcontext(prec=60):
        for make in (
            number_systems.arb_balls,
            number_systems.mpmath_floats,
            number_systems.decimals,
        ):
            system = make()
            gap = last_gap(model, system, system.number(eta), 3)
            assert abs(arb(str(gap)) - exact) < 1e-55


def decimal_cells(claim):
    """(H, eta, T, gap, lower bound) for each cell of a claim of the campaign."""
    (certificate,) = load_certificates(CAMPAIGN)
    (statement,) = (s for s in certificate.statements if s.assertion.name == claim)
    system = number_systems.decimals()
    for case in Problem(statement).cases(1000):
        horizon, last = int(case.point["H"]), int(case.point["T"])
        eta = system.number(case.point["eta"])
        rate = sum(1 / (1 + (eta * t).exp()) for t in range(last)) / last
        model = family(horizon, 1 - fmpq(*rate.as_integer_ratio()))
        yield horizon, eta, last, last_gap(model, system, eta, last), (horizon - 1) * rate / 2


def test_the_410_cells_in_decimal():
    """As the source ran them: the multiplicative update at 200 digits, with no error bounds."""
    with localcontext(prec=200):
        ratios = [gap / bound for *_, gap, bound in decimal_cells("ratio_on_80_cells")]
        free = [
            4 * T * gap / (H - 1) for H, _, T, gap, _ in decimal_cells("eta_free_term_on_180_cells")
        ]
        decaying = [
            8 * eta * T * gap / (H - 1)
            for H, eta, T, gap, _ in decimal_cells("eta_term_on_150_cells")
        ]
    assert (len(ratios), len(free), len(decaying)) == (80, 180, 150)
    assert [round(end(ratios), 7) for end in (min, max)] == [Decimal(1), Decimal("1.0054816")]
    assert min(ratios + free + decaying) > 1
