"""Words for what a verdict rests on."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from flint import fmpq

from pycheck.checker.context import Context, Intractable, Undefined
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.problem import POINT_STEPS, Point, Problem
from pycheck.checker.rules.proof import Proof
from pycheck.checker.values import Arbitrary, Domain, Environment, Listed, Value, noun_of, written
from pycheck.language import syntax
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.logic import compare
from pycheck.numbers.sign import precisions, simplified
from pycheck.numbers.terms import Real, Var

_SHORT = 40
_EXPLAINED_CASES = 20


def basis(notes: Mapping[str, int], proofs: Iterable[Proof]) -> str:
    methods = [f"{text} at {bits} bits" if bits else text for text, bits in notes.items()]
    methods += [rule for proof in proofs for rule in proof.rules() if rule not in notes]
    return ", ".join(dict.fromkeys(methods)) or "exact arithmetic"


def derivation(problem: Problem, proofs: Iterable[tuple[Point, Proof]]) -> Iterator[str]:
    """The lines of the proofs, under a heading for each case."""
    headings: set[str] = set()
    for point, proof in proofs:
        fixed = {
            name: each for name, each in point.items() if not isinstance(each, Var | Arbitrary)
        }
        if (heading := at_point(problem, fixed).strip()) and heading not in headings:
            if len(headings) == _EXPLAINED_CASES:
                yield "… and likewise in the other cases"
                return
            headings.add(heading)
            yield heading
        yield from ("  " * bool(heading) + line for line in proof.lines())


def at_point(problem: Problem, point: Point) -> str:
    """The start of a sentence about a point. A long value is left to the counterexample."""
    shown = texts(problem, point).items()
    parts = [f"{name} = {text if len(text) <= _SHORT else '…'}" for name, text in shown]
    return f"at {', '.join(parts)}: " if parts else ""


def texts(problem: Problem, point: Point) -> dict[str, str]:
    """Each value as a certificate writes it, or else by its place in its set."""
    found = {name: written(value) for name, value in point.items()}
    if any(text.startswith("a ") for text in found.values()):

        def note(name: str, domain: Domain) -> Value:
            value = point.get(name, Arbitrary(name))
            members = domain.values if isinstance(domain, Listed) else ()
            for number, member in enumerate(members, 1):
                if member is value and found[name].startswith("a "):
                    found[name] = f"{noun_of(value)}, number {number} in its set"
            return value

        with suppress(OutOfBudget):
            problem.case(note)
    return found


def failed_comparison(problem: Problem, point: Point) -> str:
    """The values in the comparison that makes the statement false, if that is plain."""
    evaluator = Evaluator(Context(problem.budget("evaluation", POINT_STEPS)))
    try:
        for left, relation, right in asserted_comparisons(
            evaluator, problem.body, problem.names(point)
        ):
            if evaluator.context.resolve(compare(left, relation, right)) is False:
                return f"{_both(left, relation, right)} is false"
    except Undefined, Intractable, OutOfBudget:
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
