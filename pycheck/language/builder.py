"""Builds the syntax tree from lark's parse tree, without recursion."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from lark import Token, Tree

from pycheck.errors import InputError, Place, Source
from pycheck.language import syntax
from pycheck.language.names import free_names
from pycheck.language.syntax import Expression
from pycheck.language.tokens import MAX_NESTING, place_of, too_deep

Keyword = tuple[Token, Expression]
Groups = tuple[list[tuple[Token, Expression, str | None]], ...]
Family = tuple[tuple[syntax.Binder, ...], Expression | None]
_UNITS = {"sum": "0", "prod": "1"}
_CHAINS = {
    "add": syntax.Addition,
    "multiply": syntax.Multiplication,
    "compare": syntax.Comparison,
    "logic": syntax.Logic,
    "implies": syntax.Logic,
}
_LISTS = {"steps", "parameters", "binders", "generators", "arguments", "items"}


def _flattened(tree: Tree[Token]) -> list[Any]:
    """The children of a node; for `a + b + c`, which parses as `(a + b) + c`, all five."""
    if tree.data not in _CHAINS:
        return tree.children
    backwards: list[Any] = []
    while True:
        left, operator, right = tree.children
        backwards += (right, operator)
        same_chain = isinstance(left, Tree) and left.data == tree.data
        if not same_chain or (tree.data == "logic" and _connective(left) != _connective(tree)):
            return [left, *reversed(backwards)]
        tree = cast(Tree[Token], left)


def _connective(tree: Any) -> str:
    return str(tree.children[1].type)


@dataclass
class Builder:
    """Builds one statement or expression. Each public method stands for a rule of the grammar."""

    source: Source
    start: Place
    text: str = ""
    comment: str = ""

    def build(self, root: Tree[Token]) -> Any:
        stack: list[tuple[str, Iterator[Any], list[Any], int]] = []
        rule, pending, built, depth = root.data, iter(_flattened(root)), list[Any](), 0
        while True:
            for child in pending:
                if isinstance(child, Tree):
                    stack.append((rule, pending, built, depth))
                    rule, pending, built = child.data, iter(_flattened(child)), []
                    depth += rule not in _LISTS and rule != "bracketed"
                    if depth > MAX_NESTING:
                        raise too_deep(self.start)
                    break
                built.append(child)
            else:
                node = self._node(rule, built)
                if not stack:
                    return node
                rule, pending, built, depth = stack.pop()
                built.append(node)

    def _node(self, rule: str, parts: list[Any]) -> Any:
        if rule in _LISTS:
            return tuple(parts)
        if rule in _CHAINS:
            operators = tuple(operator.lower() for operator in parts[1::2])
            return _CHAINS[rule](self._at(parts[1]), tuple(parts[::2]), operators)
        return getattr(self, rule)(*parts)

    def _at(self, token: Token) -> Place:
        return place_of(token, self.source)

    def _distinct(self, names: Iterable[Token]) -> tuple[str, ...]:
        seen: dict[str, None] = {}
        for name in names:
            if name in seen:
                raise InputError(f"`{name}` stands twice in this list", self._at(name))
            seen[str(name)] = None
        return tuple(seen)

    def _binders(self, groups: Groups) -> tuple[syntax.Binder, ...]:
        bound = [each for group in groups for each in group]
        self._distinct(name for name, *_ in bound)
        return tuple(
            syntax.Binder(self._at(name), str(name), domain, captor)
            for name, domain, captor in bound
        )

    def import_(self, _: Token, path: Token) -> syntax.Import:
        return syntax.Import(self._at(path), path[1:-1])

    def let(self, name: Token, value: Expression) -> syntax.Let:
        return syntax.Let(self._at(name), str(name), value, self.text)

    def let_function(self, name: Token, names: tuple[Token, ...], body: Expression) -> syntax.Let:
        return self.let(name, self.function(name, names, body))

    def assertion(
        self, kind: Token, name: Token, formula: Expression, by: tuple[syntax.Call, ...] | None
    ) -> syntax.Assertion:
        steps = by[1:] if by else ()
        declared = cast(syntax.Kind, kind.lower())
        return syntax.Assertion(
            self._at(name), declared, str(name), formula, steps, self.text, self.comment
        )

    def step(self, name: Token, arguments: tuple[Expression | Keyword, ...] | None) -> syntax.Call:
        return self.call(self.variable(name), arguments or ())

    def prefix(self, operator: Token, operand: Expression) -> syntax.Prefix:
        return syntax.Prefix(self._at(operator), operator.lower(), operand)

    def range_(self, low: Expression, dots: Token, high: Expression) -> syntax.Range:
        return syntax.Range(self._at(dots), low, high)

    def power(self, base: Expression, caret: Token, exponent: Expression) -> syntax.Power:
        return syntax.Power(self._at(caret), base, exponent)

    def conditional(self, keyword: Token, *parts: Expression) -> syntax.Conditional:
        return syntax.Conditional(self._at(keyword), *parts)

    def function(self, start: Token, names: tuple[Token, ...], body: Expression) -> syntax.Function:
        return syntax.Function(self._at(start), self._distinct(names), body)

    def binder(self, *parts: Any) -> list[tuple[Token, Expression, str | None]]:
        *names, domain = parts
        used = {use.name for use in free_names(domain)} if len(names) > 1 else set()
        captor = next((str(name) for name in names[:-1] if name in used), None)
        return [(name, domain, captor if at else None) for at, name in enumerate(names)]

    def quantifier(
        self, keyword: Token, groups: Groups, hypothesis: Expression | None, body: Expression
    ) -> syntax.Quantifier:
        universal, binders = keyword.type == "FORALL", self._binders(groups)
        return syntax.Quantifier(self._at(keyword), universal, binders, hypothesis, body)

    def keyword(self, name: Token, value: Expression) -> Keyword:
        return name, value

    def call(self, function: Expression, given: tuple[Expression | Keyword, ...]) -> syntax.Call:
        arguments = tuple(item for item in given if isinstance(item, Expression))
        keywords = [item for item in given if isinstance(item, tuple)]
        if any(isinstance(item, tuple) for item in given[: len(arguments)]):
            message = "arguments with a name go last; to compare, write `==`"
            raise InputError(message, self._at(keywords[0][0]))
        self._distinct(name for name, _ in keywords)
        named = tuple((str(name), value) for name, value in keywords)
        return syntax.Call(function.place, function, arguments, named)

    def family(self, groups: Groups, hypothesis: Expression | None) -> Family:
        return self._binders(groups), hypothesis

    def filter(self, *parts: Any) -> Any:
        return parts[-1]

    def listing(self, bracket: Token, body: Expression, family: Family) -> syntax.Listing:
        return syntax.Listing(self._at(bracket), *family, body)

    def comprehension(self, function: Expression, body: Expression, family: Family) -> Expression:
        """Sums and products nest, so that their ranges may stay symbolic. Others take a list."""
        (binders, hypothesis), place = family, function.place
        name = function.name if isinstance(function, syntax.Name) else ""
        unit, is_plain = _UNITS.get(name), not hypothesis and len(binders) == 1
        if unit and hypothesis:
            body = syntax.Conditional(
                hypothesis.place, hypothesis, body, syntax.Number(place, unit)
            )
        elif not unit and not is_plain:
            return syntax.Call(place, function, (syntax.Listing(place, *family, body),), ())
        for binder in reversed(binders):
            body = syntax.Comprehension(place, function, body, binder, None if is_plain else name)
        return body

    def index(self, sequence: Expression, bracket: Token, position: Expression) -> syntax.Index:
        return syntax.Index(self._at(bracket), sequence, position)

    def number(self, token: Token) -> syntax.Number:
        return syntax.Number(self._at(token), str(token))

    def string(self, token: Token) -> syntax.String:
        return syntax.String(self._at(token), token[1:-1])

    def variable(self, token: Token) -> syntax.Name:
        return syntax.Name(self._at(token), str(token))

    def bracketed(self, inner: Expression) -> Expression:
        return inner

    def set_(self, brace: Token, items: tuple[Expression, ...]) -> syntax.Set:
        return syntax.Set(self._at(brace), items)

    def list_(self, bracket: Token, items: tuple[Expression, ...]) -> syntax.List:
        return syntax.List(self._at(bracket), items)
