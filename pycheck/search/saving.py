"""A statement at one point, as a certificate that needs no other file and no search."""

from collections.abc import Mapping

from pycheck.checker.context import Context
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.problem import EVALUATION_STEPS
from pycheck.checker.values import Environment, written
from pycheck.language import syntax
from pycheck.language.certificate import Definition, Statement
from pycheck.language.names import free_names, outer_quantifiers
from pycheck.language.printer import Binding, Printer
from pycheck.numbers.budget import Budget

Values = Mapping[str, str]
"""The text of each variable's value, as in `Result.counterexample`."""


def counterexample_certificate(statement: Statement, values: Values) -> str:
    """A `refute` of the statement's instance at these values."""
    said = statement.assertion
    heading = f"A counterexample to `{said.name}`, which says:\n{said.text}"
    return _certificate(statement, values, heading, universal=True)


def example_certificate(statement: Statement, values: Values, heading: str) -> str:
    """A `claim` that the statement's hypotheses and its body hold at these values."""
    return _certificate(statement, values, heading, universal=False)


def abbreviated(values: Values) -> dict[str, str]:
    """A policy's text contains its model's; that is replaced by the model's name."""
    shortened = dict(values)
    for name, model in values.items():
        for other, text in shortened.items() if model.startswith("mdp(") else ():
            shortened[other] = text.replace(f"policy({model},\n ", f"policy({name},")
    return shortened


def definitions_in_order(uses: Mapping[str, Definition]) -> list[Definition]:
    """These definitions and all that they use, each after those that it needs."""
    ordered: dict[Definition, None] = {}

    def visit(definition: Definition) -> None:
        if definition not in ordered:
            for used in definition.uses.values():
                visit(used)
            ordered[definition] = None

    for definition in sorted(uses.values(), key=lambda each: each.let.place.line):
        visit(definition)
    return list(ordered)


def _certificate(statement: Statement, values: Values, heading: str, universal: bool) -> str:
    quantifiers, body = outer_quantifiers(statement.assertion.formula)
    binders = [binder for quantifier in quantifiers for binder in quantifier.binders]
    given = [quantifier.hypothesis for quantifier in quantifiers if quantifier.hypothesis]
    # A value such as a function has no text. It comes from a set, which stays.
    kept = [binder for binder in binders if not is_readable(values[binder.name])]
    read = [*given, body, *(binder.domain for binder in kept)]
    used = {use.name for part in read for use in free_names(part)} - values.keys()
    definitions = definitions_in_order(
        {name: statement.uses[name] for name in used & statement.uses.keys()}
    )
    taken = {definition.let.name for definition in definitions}
    text = _printer(statement.uses).text

    lines = [f"# {line}" for line in heading.splitlines()] + [""]
    lines += [*map(_let, definitions), *[""] * bool(definitions)]
    bound = []
    for binder, value in zip(binders, abbreviated(values).values(), strict=True):
        if binder in kept:
            bound.append(f"{binder.name} in {text(binder.domain, Binding.RANGE)}")
        elif binder.name in taken or bound:
            bound.append(f"{binder.name} in {{{value}}}")
        else:
            lines.append(f"let {binder.name} = {value}")
    kind, quantifier, link = (
        ("refute", "forall", "implies") if universal else ("claim", "exists", "and")
    )
    lines += [*[""] * bool(binders), f"{kind} {statement.assertion.name}:"]
    lines += [f"  {quantifier} {', '.join(bound)}:"] * bool(bound)
    lines += [f"  {text(part, Binding.CONJUNCTION)} {link}" for part in given]
    return "\n".join([*lines, f"  {text(body, Binding.CONJUNCTION if given else Binding.OPEN)}\n"])


def is_readable(text: str) -> bool:
    """Not so a description, such as "a function", or the label of a simulated number, with π."""
    return not text.startswith("a ") and text.isascii()


def _let(definition: Definition) -> str:
    let = definition.let
    if let.text and not any(map(_reads_a_file, syntax.subexpressions(let.value))):
        return let.text
    return f"let {let.name} = {_printer(definition.uses).text(let.value)}"


def _reads_a_file(node: syntax.Expression) -> bool:
    return _file_of(node) is not None


def _file_of(node: syntax.Expression) -> syntax.Expression | None:
    """The argument that names the file, if this is a call that reads one."""
    match node:
        case syntax.Call(_, syntax.Name(_, "load" | "packed"), arguments, keywords):
            return arguments[0] if arguments else dict(keywords).get("file")
    return None


def _printer(names: Environment) -> Printer:
    """A model from a file is written out if it is small. Other files go by their full path."""

    def special(node: syntax.Expression) -> str | None:
        if isinstance(node, syntax.Given):
            return f"({written(node.value)})"
        if not _reads_a_file(node):
            return None
        reader, *others = free_names(node)
        if reader.name in names:
            return None
        if not others:
            evaluator = Evaluator(Context(Budget("evaluation", EVALUATION_STEPS)))
            if is_readable(model := written(evaluator.evaluate(node, {}))):
                return model
        return Printer(lambda part: _full_path(part, node)).text(node)

    return Printer(special)


def _full_path(node: syntax.Expression, call: syntax.Expression) -> str | None:
    if isinstance(node, syntax.String) and node is _file_of(call):
        return f'"{(node.place.source.folder / node.text).resolve().as_posix()}"'
    return None
