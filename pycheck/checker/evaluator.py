"""The meaning of expressions. Variables may stand in for numbers; what is definite is folded."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from flint import fmpq

from pycheck.checker import guards, memory, operators
from pycheck.checker.builtins import builtin
from pycheck.checker.calls import BuiltinCall, Hook
from pycheck.checker.context import Ambiguous, Context, Intractable
from pycheck.checker.site import Site, mismatch, refuse_capture, refuse_interval
from pycheck.checker.values import (
    Builtin,
    Closure,
    Domain,
    Environment,
    Family,
    Items,
    Listed,
    Numbers,
    Value,
)
from pycheck.errors import InputError, Place
from pycheck.language import syntax
from pycheck.language.certificate import Definition
from pycheck.numbers import arithmetic, logic
from pycheck.numbers.binding import quantify
from pycheck.numbers.rationals import ONE, ZERO, from_decimal
from pycheck.numbers.terms import Exists, Forall, Formula, Real, Var

MAX_UNROLLED_CASES = 200_000
_SHORT_BITS = 512
_SIGNS = {"+": ONE, "-": -ONE}
_literal = lru_cache(maxsize=4096)(from_decimal)


class Evaluator:
    """An environment maps names to values, or to the `Definition`s that stand for them."""

    def __init__(self, context: Context, hook: Hook = BuiltinCall.result) -> None:
        self.context, self._hook = context, hook

    def evaluate(self, node: syntax.Expression, names: Environment) -> Value:
        return _MEANINGS[type(node)](self, node, names)

    def real(self, node: syntax.Expression, names: Environment) -> Real:
        value = _MEANINGS[type(node)](self, node, names)
        if type(value) is not fmpq and not isinstance(value, Real):
            raise mismatch("a number", value, node.place)
        return value

    def formula(self, node: syntax.Expression, names: Environment) -> Formula:
        value = _MEANINGS[type(node)](self, node, names)
        if type(value) is not bool and not isinstance(value, Formula):
            raise mismatch("a formula, such as a comparison", value, node.place)
        return value

    def domain(self, node: syntax.Expression, names: Environment) -> Domain:
        value = self.evaluate(node, names)
        if isinstance(value, Items):
            return Listed(
                value.values, distinct=False, looks_like_interval=value.looks_like_interval
            )
        if not isinstance(value, Domain):
            raise mismatch("a domain, such as `Real`, `1..n` or `{1, 2}`", value, node.place)
        return value

    def range_of(self, binder: syntax.Binder, names: Environment) -> Domain:
        refuse_capture(binder)
        return self.domain(binder.domain, names)

    def call(
        self,
        function: Value,
        arguments: list[Value],
        place: Place,
        keywords: Mapping[str, Value] | None = None,
    ) -> Value:
        self.context.budget.spend()
        if isinstance(function, Builtin):
            return self._hook(BuiltinCall(function, self._site(place), arguments, keywords or {}))
        if not isinstance(function, Closure):
            raise mismatch("a function", function, place)
        parameters, body = function.function.parameters, function.function.body
        if keywords and sorted(keywords) == sorted(parameters[len(arguments) :]):
            arguments = arguments + [keywords[name] for name in parameters[len(arguments) :]]
        elif keywords or len(arguments) != len(parameters):
            raise InputError(f"this function takes ({', '.join(parameters)})", place)
        names = {**function.environment, **dict(zip(parameters, arguments, strict=True))}
        if function.remembered is None:
            return self.evaluate(body, names)
        return memory.called(
            self.context, function.remembered, arguments, lambda: self.evaluate(body, names)
        )

    def _site(self, place: Place) -> Site:
        return Site(self.context, place, self.call)

    def _name(self, node: syntax.Name, names: Environment) -> Value:
        value = names.get(node.name)
        if value is None:
            return builtin(node.name)
        if type(value) is Definition:
            return memory.defined(self.context, value, self._define)
        return value

    def _define(self, definition: Definition) -> Value:
        if isinstance(definition.let.value, syntax.Function):
            return Closure(definition.let.value, definition.uses, remembered={})
        return self.evaluate(definition.let.value, definition.uses)

    def _number(self, node: syntax.Number, names: Environment) -> Value:
        return _literal(node.text)

    def _string(self, node: syntax.String, names: Environment) -> Value:
        return node.text

    def _given(self, node: syntax.Given, names: Environment) -> Value:
        # A model that a program has loaded says how it was read.
        for text in getattr(node.value, "notes", ()):
            self.context.note(text)
        return node.value

    def _prefix(self, node: syntax.Prefix, names: Environment) -> Value:
        if node.operator == "not":
            return logic.negate(self.formula(node.operand, names))
        return self.real(node.operand, names) * _SIGNS[node.operator]

    def _addition(self, node: syntax.Addition, names: Environment) -> Value:
        if len(node.operands) == 2:
            left, right = self.real(node.operands[0], names), self.real(node.operands[1], names)
            return left + right if node.operators[0] == "+" else left - right
        values = [self.real(operand, names) for operand in node.operands]
        signs = [ONE, *[_SIGNS[operator] for operator in node.operators]]
        return arithmetic.linear(zip(values, signs, strict=True))

    def _multiplication(self, node: syntax.Multiplication, names: Environment) -> Value:
        product, factors = self.real(node.operands[0], names), []
        for operator, operand in zip(node.operators, node.operands[1:], strict=True):
            value = self.real(operand, names)
            if operator == "/" and (type(value) is not fmpq or not value):
                nonzero = logic.compare(value, "!=", ZERO)
                self.context.require(nonzero, "division by zero", operand.place)
            # Short rationals are most of all factors, and need no term to be built.
            if type(value) is type(product) is fmpq and product.height_bits() < _SHORT_BITS:
                product = product / value if operator == "/" else product * value
            else:
                factors.append((value, -1 if operator == "/" else 1))
        return arithmetic.monomial([(product, 1), *factors]) if factors else product

    def _power(self, node: syntax.Power, names: Environment) -> Value:
        base, exponent = self.real(node.base, names), self.real(node.exponent, names)
        return operators.power(self._site(node.place), base, exponent)

    def _comparison(self, node: syntax.Comparison, names: Environment) -> Value:
        values = [self.real(node.operands[0], names), self.real(node.operands[1], names)]
        if len(node.operators) == 1:
            return logic.compare(values[0], node.operators[0], values[1])

        def link(position: int) -> Formula:
            if position:
                values.append(self.real(node.operands[position + 1], names))
            return logic.compare(values[-2], node.operators[position], values[-1])

        return guards.conjunction(self.context, len(node.operators), link)

    def _logic(self, node: syntax.Logic, names: Environment) -> Value:
        # `a or b` is `not (not a and not b)`, and `a implies b` is `not (a and not b)`.
        connective = node.operators[0]

        def conjunct(position: int) -> Formula:
            value = self.formula(node.operands[position], names)
            kept = connective == "and" or (connective == "implies" and position == 0)
            return value if kept else logic.negate(value)

        conjunction = guards.conjunction(self.context, len(node.operands), conjunct)
        return conjunction if connective == "and" else logic.negate(conjunction)

    def _conditional(self, node: syntax.Conditional, names: Environment) -> Value:
        condition = self.context.resolve(self.formula(node.condition, names))
        if isinstance(condition, bool):
            return self.evaluate(node.then if condition else node.otherwise, names)
        return guards.branches(
            self._site(node.place),
            condition,
            lambda taken: self.evaluate(node.then if taken else node.otherwise, names),
        )

    def _range(self, node: syntax.Range, names: Environment) -> Value:
        site = self._site(node.place)
        low = site.whole(self.real(node.low, names), "the start of the range")
        return Numbers(True, low, site.whole(self.real(node.high, names), "the end of the range"))

    def _set(self, node: syntax.Set, names: Environment) -> Value:
        return Listed(tuple([self.evaluate(item, names) for item in node.items]), distinct=True)

    def _list(self, node: syntax.List, names: Environment) -> Value:
        items = tuple([self.evaluate(item, names) for item in node.items])
        return Items(items, len(items) == 2 and all(isinstance(end, Real) for end in items))

    def _listing(self, node: syntax.Listing, names: Environment) -> Value:
        site = self._site(node.place)

        def items(binders: Sequence[syntax.Binder], names: Environment) -> Iterator[Value]:
            if binders:
                domain = self.range_of(binders[0], names)
                refuse_interval(domain, binders[0].domain.place)
                for value in site.members(domain):
                    self.context.budget.spend()
                    yield from items(binders[1:], {**names, binders[0].name: value})
                return
            kept = not node.hypothesis or self.context.resolve(self.formula(node.hypothesis, names))
            if not isinstance(kept, bool):
                raise Intractable(f"the `where` of the list at {node.place} is not decided")
            if kept:
                yield self.evaluate(node.body, names)

        return Items(tuple(items(node.binders, names)))

    def _index(self, node: syntax.Index, names: Environment) -> Value:
        if type(node.sequence) is syntax.List and (table := memory.as_let(node.sequence)):
            sequence = memory.defined(self.context, table, self._define)
        else:
            sequence = self.evaluate(node.sequence, names)
        return operators.index(self._site(node.place), sequence, self.real(node.position, names))

    def _function(self, node: syntax.Function, names: Environment) -> Value:
        return Closure(node, names)

    def _call(self, node: syntax.Call, names: Environment) -> Value:
        function = self.evaluate(node.function, names)
        arguments = [self.evaluate(argument, names) for argument in node.arguments]
        if not node.keywords:
            return self.call(function, arguments, node.place)
        keywords = {name: self.evaluate(value, names) for name, value in node.keywords}
        return self.call(function, arguments, node.place, keywords)

    def _comprehension(self, node: syntax.Comprehension, names: Environment) -> Value:
        if node.stands_for and node.stands_for in names:
            raise Ambiguous(
                f"`{node.stands_for}` at {node.place} hides the built-in, so it takes no `where` "
                "and only one variable; rename it, or give it a list"
            )
        function = self.evaluate(node.function, names)
        body = Closure(syntax.Function(node.body.place, (node.binder.name,), node.body), names)
        return self.call(function, [Family(body, self.range_of(node.binder, names))], node.place)

    def _quantifier(self, node: syntax.Quantifier, names: Environment) -> Value:
        return self._bind(node, node.binders, names, MAX_UNROLLED_CASES)

    def _bind(
        self,
        node: syntax.Quantifier,
        binders: Sequence[syntax.Binder],
        names: Environment,
        unrolled: int,
    ) -> Formula:
        """Every case is read, even after one has settled the matter: each must be defined."""
        if not binders:
            given = self.formula(node.hypothesis, names) if node.hypothesis else True
            return guards.restricted(
                self.context, node.universal, given, lambda: self.formula(node.body, names)
            )
        name, domain = binders[0].name, self.range_of(binders[0], names)
        refuse_interval(domain, binders[0].domain.place)
        size = domain.size()
        if size is not None and (size <= unrolled or not isinstance(domain, Numbers)):
            self.context.budget.spend(size)
            cases = [
                self._bind(node, binders[1:], {**names, name: value}, unrolled // size)
                for value in domain.members()
            ]
            return logic.all_of(cases) if node.universal else logic.any_of(cases)
        if not isinstance(domain, Numbers):
            raise Intractable("only a statement's outer `forall` can range over models or policies")
        variable = Var(name, domain.integer)
        inner = {**names, name: variable}
        body = guards.restricted(
            self.context,
            node.universal,
            domain.contains(variable),
            lambda: self._bind(node, binders[1:], inner, unrolled),
        )
        return quantify(Forall if node.universal else Exists, variable, body)


_MEANINGS: dict[type, Callable[[Evaluator, Any, Environment], Value]] = {
    syntax.Number: Evaluator._number,
    syntax.String: Evaluator._string,
    syntax.Given: Evaluator._given,
    syntax.Name: Evaluator._name,
    syntax.Prefix: Evaluator._prefix,
    syntax.Addition: Evaluator._addition,
    syntax.Multiplication: Evaluator._multiplication,
    syntax.Power: Evaluator._power,
    syntax.Comparison: Evaluator._comparison,
    syntax.Logic: Evaluator._logic,
    syntax.Conditional: Evaluator._conditional,
    syntax.Range: Evaluator._range,
    syntax.Set: Evaluator._set,
    syntax.List: Evaluator._list,
    syntax.Listing: Evaluator._listing,
    syntax.Index: Evaluator._index,
    syntax.Function: Evaluator._function,
    syntax.Call: Evaluator._call,
    syntax.Comprehension: Evaluator._comprehension,
    syntax.Quantifier: Evaluator._quantifier,
}
