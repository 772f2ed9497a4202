"""Formulas as comparisons joined by `∧` and `∨`, with the precision that settles each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from pycheck.bridge.replay.expressions import MAX_CASES, Expressions, NotFinite
from pycheck.bridge.replay.facts import Fact, binary_digits
from pycheck.bridge.replay.notation import Untranslatable, facts_of
from pycheck.bridge.replay.values import Spelled
from pycheck.checker.context import Undefined
from pycheck.checker.values import Environment, Value, noun_of, written
from pycheck.language import syntax
from pycheck.language.names import outer_quantifiers
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.logic import HOLDS
from pycheck.numbers.sign import precisions, sign
from pycheck.numbers.terms import Real

_NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_SYMBOLS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}


class Outlook(IntEnum):
    """What Python expects of the kernel. It chooses precisions and witnesses, and no outcome."""

    PROVABLE = 0
    TIED = 1
    FALSE = 2


@dataclass(frozen=True)
class Goal:
    """A comparison or a disjunction. A formula is a list of goals, all of which must hold."""

    text: str
    outlook: Outlook
    places: int = 0
    """The binary place at which its sides first differ."""
    facts: tuple[Fact, ...] = ()
    label: str = ""
    """The values of the variables, for a comment."""


def cost(goals: Sequence[Goal]) -> tuple[Outlook, int]:
    return (
        max((goal.outlook for goal in goals), default=Outlook.PROVABLE),
        max((goal.places for goal in goals), default=0),
    )


class Formulas:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions = expressions

    def goals(self, node: syntax.Expression, names: Environment, holds: bool) -> list[Goal]:
        """Goals that imply the formula, or its negation unless `holds`."""
        if inner := self._expressions.unfolded(node, names):
            return self.goals(*inner, holds)
        match node:
            case syntax.Prefix(_, "not", operand):
                return self.goals(operand, names, not holds)
            case syntax.Comparison(_, operands, operators):
                links = zip(operands, operators, operands[1:], strict=False)
                return _joined(holds, (self._link(*link, names, holds) for link in links))
            case syntax.Logic(_, operands, operators):
                signs = [holds != (operators[0] == "implies"), *[holds] * len(operators)]
                parts = (self.goals(x, names, s) for x, s in zip(operands, signs, strict=True))
                return _joined(holds == (operators[0] == "and"), parts)
            case syntax.Quantifier():
                return self._quantified(node, names, holds)
        truth = self._expressions.evaluator.formula(node, names)
        if isinstance(node, syntax.Name) and node.name not in names:
            return [_constant(truth is holds)]
        raise Untranslatable(f"the formula at {node.place} is passed as a value; write it in place")

    def failure(
        self, node: syntax.Expression, point: Environment, names: Environment
    ) -> list[Goal]:
        """That the point meets the hypotheses of the outer `forall`, and breaks its body."""
        quantifiers, body = outer_quantifiers(node)
        goals = []
        for quantifier in quantifiers:
            # A hypothesis does not see the variables that are bound after it.
            names = {**names, **{binder.name: point[binder.name] for binder in quantifier.binders}}
            if quantifier.hypothesis:
                goals += self.goals(quantifier.hypothesis, names, True)
        return _labelled(goals + self.goals(body, names, False), point)

    def _link(
        self,
        left: syntax.Expression,
        relation: str,
        right: syntax.Expression,
        names: Environment,
        holds: bool,
    ) -> list[Goal]:
        sides = [self._expressions.spelled(side, names) for side in (left, right)]
        return [_comparison(sides[0], relation if holds else _NEGATED[relation], sides[1])]

    def _quantified(self, node: syntax.Quantifier, names: Environment, holds: bool) -> list[Goal]:
        """Every case that meets the hypothesis, or else the best witness together with it."""
        every = node.universal == holds
        goals: list[Goal] = []
        for point in self._expressions.cases(node.binders, node.hypothesis, names):
            inner = {**names, **point}
            case = self.goals(node.body, inner, holds)
            if every:
                goals += _labelled(case, point)
                if len(goals) > MAX_CASES:
                    raise NotFinite(f"it has more than {MAX_CASES:,} cases")
            elif not goals or cost(case) < cost(goals):
                given = self.goals(node.hypothesis, inner, True) if node.hypothesis else []
                goals = _labelled(given + case or [_constant(True)], point)
                if cost(goals)[0] is Outlook.PROVABLE:
                    break
        return goals if every else goals or [_constant(False)]


def _constant(truth: bool) -> Goal:
    return Goal(str(truth), Outlook.PROVABLE if truth else Outlook.FALSE)


def _labelled(goals: list[Goal], point: Environment) -> list[Goal]:
    label = ", ".join(f"{name} = {_briefly(value)}" for name, value in point.items())
    return [replace(goal, label=", ".join(filter(None, [label, goal.label]))) for goal in goals]


def _briefly(value: Value) -> str:
    return written(value)[:60] if isinstance(value, Real) else noun_of(value)


def _comparison(left: Spelled, relation: str, right: Spelled) -> Goal:
    (first, x), (second, y) = left, right
    first = first if second.typed else first.ascribed
    text = f"{first.text} {_SYMBOLS.get(relation, relation)} {second.text}"
    order = sign(x - y)
    places = 0 if first.exact and second.exact else _first_difference(x - y) if order else None
    if order is not None and not HOLDS[relation](order, 0):
        outlook = Outlook.FALSE
    else:
        outlook = Outlook.TIED if places is None else Outlook.PROVABLE
    return Goal(text, outlook, places or 0, facts_of([first, second]))


def _first_difference(difference: Real) -> int | None:
    distances = (enclose(difference, bits).abs_lower() for bits in precisions(difference))
    return next((max(0, 1 - binary_digits(least)) for least in distances if least > 0), None)


def _joined(conjunction: bool, parts: Iterator[list[Goal]]) -> list[Goal]:
    """A part is read only where those before it leave the matter open, and may fail elsewhere."""
    read: list[list[Goal]] = []
    try:
        read.extend(parts)
    except Undefined, Untranslatable:
        settling = Outlook.FALSE if conjunction else Outlook.PROVABLE
        if not any(cost(part)[0] is settling for part in read):
            raise
        read += [[_constant(False)]] * conjunction
    if conjunction or len(read) == 1:
        return [goal for part in read for goal in part]
    texts = (" ∧ ".join(goal.text for goal in part) or "True" for part in read)
    facts = tuple(fact for part in read for goal in part for fact in goal.facts)
    return [Goal(f"({' ∨ '.join(texts)})", *min(map(cost, read)), facts)]
