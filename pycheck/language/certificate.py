"""Certificates with their imports followed and every name resolved."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pycheck.errors import InputError, Place, Source, suggestion
from pycheck.files import locate, read_text
from pycheck.language import syntax
from pycheck.language.complaints import about_name
from pycheck.language.names import bound_names, free_names, outer_quantifiers
from pycheck.language.parser import parse_certificate

MAX_IMPORT_DEPTH = 100
PROOF_MOVES = ("cases", "substitute")


@dataclass(frozen=True, eq=False)
class Definition:
    """A `let`. A name that it mentions is in `uses`, or else is a built-in."""

    let: syntax.Let
    uses: Mapping[str, Definition] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Statement:
    """An assertion with the definitions that it uses and the earlier claims that it cites."""

    assertion: syntax.Assertion
    uses: Mapping[str, Definition] = field(repr=False)
    premises: Mapping[str, Statement] = field(repr=False)


@dataclass(eq=False)
class Certificate:
    """A file's own statements, and all that it defines or imports."""

    source: Source
    statements: list[Statement] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    citable: dict[str, Statement] = field(default_factory=dict)


class Loader:
    """Reads each file once, however many others import it."""

    def __init__(self, builtins: Collection[str]) -> None:
        self._builtins = builtins
        self._loaded: dict[Path, Certificate] = {}
        self._importing: dict[Path, str] = {}

    def load(self, path: Path, asked_at: Place | None = None) -> Certificate:
        text = read_text(path, asked_at)
        key = path.resolve()
        if key in self._importing:
            cycle = list(self._importing.values())[list(self._importing).index(key) :]
            raise InputError(f"import cycle: {' -> '.join([*cycle, str(path)])}", asked_at)
        if len(self._importing) > MAX_IMPORT_DEPTH:
            raise InputError(f"imports are nested more than {MAX_IMPORT_DEPTH} deep", asked_at)
        if key not in self._loaded:
            self._importing[key] = str(path)
            try:
                self._loaded[key] = self.read(Source(str(path), text, path.parent))
            finally:
                del self._importing[key]
        return self._loaded[key]

    def read(self, source: Source, given: Mapping[str, object] | None = None) -> Certificate:
        certificate = with_values(source, given or {})
        items = parse_certificate(source)
        lets = {item.name: item for item in items if isinstance(item, syntax.Let)}
        for item in items:
            match item:
                case syntax.Import():
                    self.include(certificate, locate(item.path, source.folder), item.place)
                case syntax.Let():
                    uses = self.resolve(item.value, certificate, lets)
                    _define(certificate, Definition(item, uses), item.place)
                case syntax.Assertion():
                    self._state(certificate, item, lets)
        return certificate

    def include(self, certificate: Certificate, path: Path, place: Place | None = None) -> None:
        """Make what the file at `path` defines and claims usable in the certificate."""
        imported = self.load(path, place)
        for definition in imported.definitions.values():
            _define(certificate, definition, place)
        certificate.citable |= imported.citable
        certificate.citable |= {own.assertion.name: own for own in certificate.statements}

    def resolve(
        self,
        expression: syntax.Expression,
        scope: Certificate,
        later: Collection[str] = (),
        in_steps: Iterable[syntax.Name] = (),
    ) -> dict[str, Definition]:
        """The definitions that the names refer to. The file goes on to define `later`."""
        uses = {}
        for use in (*free_names(expression), *in_steps):
            if use.name in scope.definitions:
                uses[use.name] = scope.definitions[use.name]
            elif use.name in self._builtins:
                continue
            elif use.name in later:
                rule = "a `let` comes before its uses, and cannot be recursive"
                raise InputError(f"unknown name `{use.name}`; {rule}", use.place)
            else:
                known = [*self._builtins, *scope.definitions]
                raise InputError(about_name(use.name, known, bound_names(expression)), use.place)
        return uses

    def _state(
        self, certificate: Certificate, assertion: syntax.Assertion, later: Collection[str]
    ) -> None:
        twin = certificate.citable.get(assertion.name)
        if twin and twin.assertion.place.source is certificate.source:
            raise _duplicate(assertion.name, twin.assertion.place, assertion.place)
        uses = self.resolve(assertion.formula, certificate, later, _names_in_steps(assertion))
        statement = Statement(assertion, uses, _premises(assertion, certificate.citable))
        certificate.statements.append(statement)
        certificate.citable[assertion.name] = statement


def with_values(source: Source, given: Mapping[str, object]) -> Certificate:
    """A certificate that so far defines only the values that a Python program supplies."""
    place = Place(source, 1, 1)
    lets = (
        syntax.Let(place, name, syntax.Given(place, value), "") for name, value in given.items()
    )
    return Certificate(source, definitions={let.name: Definition(let, {}) for let in lets})


def _define(certificate: Certificate, definition: Definition, place: Place | None) -> None:
    first = certificate.definitions.setdefault(definition.let.name, definition)
    if first is not definition:
        raise _duplicate(definition.let.name, first.let.place, place)


def _duplicate(name: str, first: Place, second: Place | None) -> InputError:
    return InputError(f"duplicate name `{name}`: it is already taken at {first}", second)


def step_name(step: syntax.Call) -> str:
    assert isinstance(step.function, syntax.Name)
    return step.function.name


def _names_in_steps(assertion: syntax.Assertion) -> list[syntax.Name]:
    """Steps see the outer variables, and those that an earlier `substitute(u = E)` named."""
    quantifiers, _ = outer_quantifiers(assertion.formula)
    bound = {binder.name for quantifier in quantifiers for binder in quantifier.binders}
    names = []
    for step in assertion.steps:
        for argument in (*step.arguments, *dict(step.keywords).values()):
            names += free_names(argument, bound)
        if step_name(step) == "substitute":
            bound.update(dict(step.keywords))
    return names


def _premises(
    assertion: syntax.Assertion, earlier: Mapping[str, Statement]
) -> dict[str, Statement]:
    premises = {}
    for step in assertion.steps:
        name = step_name(step)
        if name in PROOF_MOVES:
            continue
        if name not in earlier:
            hint = suggestion(name, [*earlier, *PROOF_MOVES])
            raise InputError(f"`{name}` is not an earlier claim{hint}", step.place)
        if (kind := earlier[name].assertion.kind) != "claim":
            raise InputError(f"`{name}` is a `{kind}`; only a `claim` can be a premise", step.place)
        premises[name] = earlier[name]
    return premises
