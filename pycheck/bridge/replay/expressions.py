"""A certificate's arithmetic in Lean's notation, in the shape in which it is written.

Whatever is not arithmetic (arguments of functions, indices, conditions, models) is left to the
evaluator, and the value that it gives is spelled.
"""

from collections.abc import Iterable, Iterator, Sequence

from flint import fmpq

from pycheck.bridge.replay.notation import (
    LeanTerm,
    Untranslatable,
    applied,
    infix,
    negative,
    rational,
)
from pycheck.bridge.replay.values import FOLD_WIDTH, Spelled, Speller
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.values import Builtin, Closure, Domain, Environment, Listed, Value
from pycheck.language import syntax
from pycheck.language.certificate import Definition
from pycheck.numbers.sign import simplified

MAX_CASES = 5_000
_FOLDS = {"sum": "+", "prod": "*", "max": "max", "min": "min"}

Scoped = tuple[syntax.Expression, Environment]


class NotFinite(Untranslatable):
    """A variable has infinitely many values, or too many to list."""


class Expressions:
    def __init__(self, evaluator: Evaluator, speller: Speller) -> None:
        self.evaluator, self._speller = evaluator, speller
        self._terms: dict[object, LeanTerm] = {}

    def spelled(self, node: syntax.Expression, names: Environment) -> Spelled:
        """The value comes first, so that nothing without one is translated."""
        value = self.evaluator.real(node, names)
        return self._term(node, names), value

    def unfolded(self, node: syntax.Expression, names: Environment) -> Scoped | None:
        """What a name, a call of the user's function, or an `if` stands for."""
        evaluator = self.evaluator
        match node:
            case syntax.Name(_, name) if isinstance(definition := names.get(name), Definition):
                return definition.let.value, definition.uses
            case syntax.Conditional(_, condition, then, otherwise):
                return (then if self._holds(condition, names) else otherwise), names
            case syntax.Call(_, function, arguments, keywords):
                if isinstance(closure := evaluator.evaluate(function, names), Closure):
                    given = dict(zip(closure.function.parameters, arguments, strict=False))
                    given |= keywords
                    values = {name: evaluator.evaluate(x, names) for name, x in given.items()}
                    return closure.function.body, {**closure.environment, **values}
        return None

    def _holds(self, condition: syntax.Expression, names: Environment) -> bool:
        truth = self.evaluator.context.resolve(self.evaluator.formula(condition, names))
        if not isinstance(truth, bool):
            raise Untranslatable(f"the condition at {condition.place} is not decided")
        return truth

    def cases(
        self,
        binders: Sequence[syntax.Binder],
        hypothesis: syntax.Expression | None,
        names: Environment,
    ) -> Iterator[Environment]:
        """The values of the variables that meet the hypothesis."""
        points: list[Environment] = [{}]
        for binder in binders:
            grown: list[Environment] = []
            for point in points:
                values = self._members(binder, {**names, **point})
                grown += [{**point, binder.name: value} for value in values]
                if len(grown) > MAX_CASES:
                    raise NotFinite(f"it has more than {MAX_CASES:,} cases")
            points = grown
        return (at for at in points if not hypothesis or self._holds(hypothesis, {**names, **at}))

    def _members(self, binder: syntax.Binder, names: Environment) -> list[Value]:
        domain: Domain = self.evaluator.range_of(binder, names)
        if (size := domain.size()) is None:
            raise NotFinite(f"`{binder.name}` has infinitely many values")
        if size > MAX_CASES:
            raise NotFinite(f"`{binder.name}` has more than {MAX_CASES:,} values")
        self.evaluator.context.budget.spend(size)
        distinct = isinstance(domain, Listed) and domain.distinct
        return list(dict.fromkeys(domain.members()) if distinct else domain.members())

    def _term(self, node: syntax.Expression, names: Environment) -> LeanTerm:
        # A `let` that uses another twice, and so on, would otherwise take exponential time.
        key = id(node), *names.items()
        if key not in self._terms:
            self.evaluator.context.budget.spend()
            inner = self.unfolded(node, names)
            term = self._term(*inner) if inner else self._operation(node, names)
            self._terms[key] = self._speller.shortened(
                term, lambda: self.evaluator.real(node, names)
            )
        return self._terms[key]

    def _operation(self, node: syntax.Expression, names: Environment) -> LeanTerm:
        match node:
            case syntax.Prefix(_, operator, operand):
                term = self._term(operand, names)
                return negative(term) if operator == "-" else term
            case syntax.Addition() | syntax.Multiplication():
                return self._chain(node, names)
            case syntax.Power(_, base, exponent):
                return self._speller.power(self.spelled(base, names), self.spelled(exponent, names))
            case syntax.Comprehension(_, function, body, binder):
                if operation := _FOLDS.get(self._builtin(function, names)):
                    return self._fold(operation, body, self.cases([binder], None, names), names)
            case syntax.Call(_, function, arguments, ()):
                if call := self._call(self._builtin(function, names), arguments, names):
                    return call
        return self._speller.number(self.evaluator.real(node, names))

    def _fold(
        self,
        operation: str,
        body: syntax.Expression,
        cases: Iterable[Environment],
        names: Environment,
    ) -> LeanTerm:
        return self._speller.fold(operation, [self.spelled(body, {**names, **at}) for at in cases])

    def _falling_product(
        self, top: Spelled, count: syntax.Expression, names: Environment
    ) -> LeanTerm:
        """`top * (top - 1) * ...`, with `count` factors."""
        (term, value), factors = top, simplified(self.evaluator.real(count, names))
        if not isinstance(factors, fmpq) or factors > MAX_CASES:
            raise Untranslatable(f"a product at {count.place} has more than {MAX_CASES:,} factors")
        parts = [
            (infix(term, "-", rational(fmpq(k))) if k else term, value - k)
            for k in range(int(factors.p))
        ]
        return self._speller.fold("*", parts)

    def _builtin(self, function: syntax.Expression, names: Environment) -> str:
        value = self.evaluator.evaluate(function, names)
        return value.name if isinstance(value, Builtin) else ""

    def _chain(self, node: syntax.Chain, names: Environment) -> LeanTerm:
        first, *rest = node.operands
        if len(rest) < FOLD_WIDTH:
            result = self._term(first, names)
            for operator, operand in zip(node.operators, rest, strict=True):
                result = infix(result, operator, self._term(operand, names))
            return result
        parts = [self.spelled(first, names)]
        for operator, operand in zip(node.operators, rest, strict=True):
            term, value = self.spelled(operand, names)
            if operator == "-":
                term, value = negative(term), -value
            elif operator == "/":
                term, value = infix(LeanTerm("1"), "/", term), 1 / value
            parts.append((term, value))
        return self._speller.fold("+" if isinstance(node, syntax.Addition) else "*", parts)

    def _call(
        self, function: str, arguments: tuple[syntax.Expression, ...], names: Environment
    ) -> LeanTerm | None:
        def term(position: int) -> LeanTerm:
            return self._term(arguments[position], names)

        def elementary(position: int) -> LeanTerm:
            name = "log" if function == "ln" else function
            return self._speller.elementary(name, self.spelled(arguments[position], names))[0]

        match function, arguments:
            case "exp" | "log" | "ln" | "sqrt", [_]:
                return elementary(0)
            case "log" | "ln", [_, _]:
                return infix(elementary(0), "/", elementary(1))
            case "abs" | "floor", [_]:
                return applied(function, term(0))
            case "ceil", [_]:
                return negative(applied("floor", negative(term(0))))
            case "mod", [_, _]:
                quotient = applied("floor", infix(term(0), "/", term(1)))
                return infix(term(0), "-", infix(term(1), "*", quotient))
            case ("sum" | "prod" | "max" | "min", [syntax.List(_, items)]) | (
                "max" | "min",
                [_, _, *_] as items,
            ):
                return self._speller.fold(_FOLDS[function], [self.spelled(x, names) for x in items])
            case "sum" | "prod" | "max" | "min", [syntax.Listing(_, binders, hypothesis, body)]:
                cases = self.cases(binders, hypothesis, names)
                return self._fold(_FOLDS[function], body, cases, names)
            case "factorial", [n]:
                return self._falling_product(self.spelled(n, names), n, names)
            case "binomial", [n, k]:
                above, below = (
                    self._falling_product(self.spelled(x, names), k, names) for x in (n, k)
                )
                return infix(above, "/", below)
            case "integral", _:
                raise Untranslatable("Lean's evaluator has no integrals")
        return None
