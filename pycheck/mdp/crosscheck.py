"""Compares the engine with the reference simulator, which shares no update code with it."""

from itertools import product, repeat

from flint import arb, ctx, fmpq

from pycheck.mdp.model import Model
from pycheck.mdp.number_systems import arb_balls
from pycheck.mdp.random_models import random_model
from pycheck.mdp.record import Question
from pycheck.mdp.reference import Reference
from pycheck.mdp.simulation import Simulation, Steps
from pycheck.numbers import arithmetic
from pycheck.numbers.enclosure import FLOAT_BITS, enclose
from pycheck.numbers.terms import Real

_ITERATES = 6
_TIERS = {FLOAT_BITS: 20, 256: 180}
"""The precisions asked for, and the bits that the answers must have for a comparison to count."""


def cross_check() -> tuple[int, list[str]]:
    """How many gaps and probabilities of seeded runs were compared, and each disagreement."""
    schedule = [fmpq(3, t + 1) for t in range(_ITERATES)]
    step_sizes: list[Steps] = [fmpq(1), fmpq(40), arithmetic.log(fmpq(2)), schedule]
    shapes = [(1, 1, 2), (3, 2, 2), (4, 3, 3)]
    count, disagreements = 0, []
    for seed, (shape, steps) in enumerate(product(shapes, step_sizes)):
        model = random_model(seed, *shape)
        simulation = Simulation(model, steps)
        expected = dict(reference_answers(model, steps, _ITERATES, 512))
        for question in expected:
            simulation.expect(question)
        for (bits, accuracy), (question, true) in product(_TIERS.items(), expected.items()):
            ball = simulation.enclose(question, bits)
            count += 1
            if not ball.overlaps(true) or not ball.rad() + true.rad() < 2.0**-accuracy:
                disagreements.append(
                    f"seed {seed}, (H, S, A) = {shape}, {question}: the engine has {ball} "
                    f"at {bits} bits, and the reference simulator {true.str(20)}"
                )
    return count, disagreements


def reference_answers(
    model: Model, steps: Steps, last: int, bits: int
) -> list[tuple[Question, arb]]:
    """Every gap and probability of the iterates up to `last`, by the reference simulator."""
    answers = []
    with ctx.workprec(bits):
        reference = Reference(model, arb_balls())
        best = reference.optimal_values()
        sizes = repeat(steps, last) if isinstance(steps, Real) else steps[:last]
        for t, iterate in enumerate(reference.iterates(enclose(size, bits) for size in sizes)):
            for (h, s), row in iterate.policy.items():
                answers.append((Question(t, h, s), best[h, s] - iterate.V[h, s]))
                answers += [(Question(t, h, s, a), share) for a, share in row.items()]
    return answers
