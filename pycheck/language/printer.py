"""Syntax trees as certificate text, which parses back to the same tree."""

from collections.abc import Callable, Iterable
from enum import IntEnum

from pycheck.language import syntax
from pycheck.language.names import free_names
from pycheck.language.syntax import Expression


class Binding(IntEnum):
    """How tightly an expression holds together, as in the grammar."""

    OPEN = 0
    IMPLICATION = 1
    DISJUNCTION = 2
    CONJUNCTION = 3
    NEGATION = 4
    COMPARISON = 5
    RANGE = 6
    SUM = 7
    PRODUCT = 8
    SIGNED = 9
    ATOM = 10


_CONNECTIVES = {
    "implies": Binding.IMPLICATION,
    "or": Binding.DISJUNCTION,
    "and": Binding.CONJUNCTION,
}
_BINDINGS = {
    syntax.Conditional: Binding.OPEN,
    syntax.Function: Binding.OPEN,
    syntax.Quantifier: Binding.OPEN,
    syntax.Comparison: Binding.COMPARISON,
    syntax.Range: Binding.RANGE,
    syntax.Addition: Binding.SUM,
    syntax.Multiplication: Binding.PRODUCT,
    syntax.Power: Binding.SIGNED,
}


def binding(node: Expression) -> Binding:
    if isinstance(node, syntax.Logic):
        return _CONNECTIVES[node.operators[0]]
    if isinstance(node, syntax.Prefix):
        return Binding.NEGATION if node.operator == "not" else Binding.SIGNED
    return _BINDINGS.get(type(node), Binding.ATOM)


def binder_groups(binders: Iterable[syntax.Binder]) -> list[tuple[list[str], Expression]]:
    """Neighbours with the same domain together, as in `x, y in Real`."""
    groups: list[tuple[list[str], Expression]] = []
    for binder in binders:
        names, domain = groups[-1] if groups else ([], None)
        if domain == binder.domain and (
            binder.captor or all(use.name not in names for use in free_names(binder.domain))
        ):
            names.append(binder.name)
        else:
            groups.append(([binder.name], binder.domain))
    return groups


class Printer:
    def __init__(self, special: Callable[[Expression], str | None] = lambda _: None) -> None:
        """`special` may give an atom to stand for an expression. It must for a `Given`."""
        self._special = special

    def text(self, node: Expression, needed: int = Binding.OPEN) -> str:
        if (atom := self._special(node)) is not None:
            return atom
        return f"({self._bare(node)})" if binding(node) < needed else self._bare(node)

    def _listed(self, nodes: Iterable[Expression]) -> str:
        return ", ".join(map(self.text, nodes))

    def _bare(self, node: Expression) -> str:
        text = self.text
        match node:
            case syntax.Number(_, written) | syntax.Name(_, written):
                return written
            case syntax.String(_, written):
                return f'"{written}"'
            case syntax.Prefix(_, operator, operand):
                return operator + " " * operator.isalpha() + text(operand, binding(node))
            case syntax.Chain(_, operands, operators):
                space = "" if isinstance(node, syntax.Multiplication) else " "
                first, *rest = (text(operand, binding(node) + 1) for operand in operands)
                pairs = zip(operators, rest, strict=True)
                return first + "".join(space + sign + space + part for sign, part in pairs)
            case syntax.Power(_, base, exponent):
                return f"{text(base, Binding.ATOM)}^{text(exponent, Binding.SIGNED)}"
            case syntax.Range(_, low, high):
                return f"{text(low, Binding.SUM)}..{text(high, Binding.SUM)}"
            case syntax.Set(_, items):
                return f"{{{self._listed(items)}}}"
            case syntax.List(_, items):
                return f"[{self._listed(items)}]"
            case syntax.Index(_, sequence, position):
                return f"{text(sequence, Binding.ATOM)}[{text(position)}]"
            case syntax.Conditional(_, condition, then, otherwise):
                return f"if {text(condition)} then {text(then)} else {text(otherwise)}"
            case syntax.Function(_, parameters, body):
                return f"fun ({', '.join(parameters)}) => {text(body)}"
            case syntax.Call(_, function, arguments, keywords):
                named = (f"{name} = {text(value)}" for name, value in keywords)
                return (
                    f"{text(function, Binding.ATOM)}({', '.join([*map(text, arguments), *named])})"
                )
            case syntax.Comprehension(_, function, body, binder):
                family = f"{text(body)} for {binder.name} in {text(binder.domain)}"
                return f"{text(function, Binding.ATOM)}({family})"
        assert isinstance(node, syntax.Quantifier | syntax.Listing)
        binders = ", ".join(
            f"{', '.join(names)} in {text(domain, Binding.RANGE)}"
            for names, domain in binder_groups(node.binders)
        )
        where = f" where {text(node.hypothesis)}" if node.hypothesis else ""
        if isinstance(node, syntax.Listing):
            return f"[{text(node.body)} for {binders}{where}]"
        return f"{'forall' if node.universal else 'exists'} {binders}{where}: {text(node.body)}"
