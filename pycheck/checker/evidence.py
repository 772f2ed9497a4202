"""Words for what a verdict rests on."""

from collections.abc import Iterable, Iterator, Mapping

from flint import fmpq

from pycheck.checker.context import Context, Intractable, Undefined
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.problem import Point, Problem
from pycheck.checker.rules.proof import Proof
from pycheck.checker.values import Environment, written
from pycheck.language import syntax
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.logic import compare
from pycheck.numbers.sign import precisions, simplified
from pycheck.numbers.terms import Real

_SHORT = 40


def basis(notes: Mapping[str, int], proofs: Iterable[Proof]) -> str:
    methods = [f"{text} at {bits} bits" if bits else text for text, bits in notes.items()]
    methods += [rule for proof in proofs for rule in proof.rules() if rule not in notes]
    return ", ".join(dict.fromkeys(methods)) or "exact arithmetic"


def at_point(point: Point) -> str:
    """The start of a sentence about a point. A long value is left to the counterexample."""
    texts = {name: written(value) for name, value in point.items()}
    parts = [f"{name} = {text if len(text) <= _SHORT else '…'}" for name, text in texts.items()]
    return f"at {', '.join(parts)}: " if parts else ""


def failed_comparison(problem: Problem, point: Point) -> str:
    """The values in the comparison that makes the statement false, if that is plain."""
    evaluator = Evaluator(Context(problem.budget("evaluation", 1_000_000)))
    try:
        for left, relation, right in asserted_comparisons(
            evaluator, problem.body, problem.names(point)
        ):
            if evaluator.context.resolve(compare(left, relation, right)) is False:
                return f"{_both(left, relation, right)} is false"
    except (Undefined, Intractable, OutOfBudget):
        pass
    return "the formula is false"


def asserted_comparisons(
    evaluator: Evaluator, body: syntax.Expression, names: Environment
) -> Iterator[tuple[Real, str, Real]]:
    """The comparisons that a formula asserts outright, or after `implies`, in reading order."""
    if isinstance(body, syntax.Comparison):
        left = evaluator.real(body.operands[0], names)
        for relation, operand in zip(body.operators, body.operands[1:], strict=True):
            right = evaluator.real(operand, names)
            yield left, relation, right
            left = right
    elif isinstance(body, syntax.Logic) and body.operators[0] != "or":
        for part in body.operands[body.operators[0] == "implies" :]:
            yield from asserted_comparisons(evaluator, part, names)


def _both(left: Real, relation: str, right: Real) -> str:
    text = f"{_approximately(left)} {relation} {_approximately(right)}"
    distance = abs(enclose(left - right, 64))
    if "≈" in text and not distance * 10**6 > abs(enclose(left, 64)):
        return f"{text} (left minus right: {_approximately(simplified(left - right))})"
    return text


def _approximately(value: Real) -> str:
    if isinstance(value, fmpq) and value.height_bits() < 80:
        return str(value)
    for bits in precisions(value):
        if (ball := enclose(value, bits)).rel_accuracy_bits() >= 30:
            break
    return "≈" + (ball.str(8, radius=False) if ball.rel_accuracy_bits() > 4 else str(ball))
