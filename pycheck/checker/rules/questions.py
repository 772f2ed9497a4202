"""What z3 is asked, as SMT-LIB text.

It sees only comparisons of polynomials with 0. Denominators are cleared here, and every other term
is an unknown number about which it is told some lemmas.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpz

from pycheck.checker.rules import lemmas
from pycheck.checker.rules.scope import Scope
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import is_integer
from pycheck.numbers.binding import opened
from pycheck.numbers.budget import Budget, OutOfBudget
from pycheck.numbers.domains import always_reached, has_value, implied_by_value
from pycheck.numbers.polynomials import Ring, atoms
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import (
    Add,
    And,
    Compare,
    Exists,
    Forall,
    Formula,
    Mul,
    Or,
    Prop,
    Real,
    Term,
    Var,
    walk,
)

MAX_ATOMS = 60
_MAX_PAIRED_ATOMS = 8
_MAX_DEGREE = 40
_ABOUT_ZERO = {"==": "(= 0 {})", "!=": "(not (= 0 {}))", "<": "(< 0 {})", "<=": "(<= 0 {})"}


def is_algebraic(*roots: object) -> bool:
    """Whether z3 is told all about the terms, so that tangents would add nothing."""
    nodes = (node for node in walk(*roots) if isinstance(node, Term))
    return all(isinstance(node, Var | Add | Mul) or lemmas.is_algebraic(node) for node in nodes)


class Question:
    """Can the facts hold while the goal fails?"""

    def __init__(
        self, goal: Formula, scope: Scope, tangents: bool, translation: Translation
    ) -> None:
        self._scope, self._ranges, self._translation = scope, scope.facts.ranges, translation
        given = [*scope.facts.props, logic.negate(goal)]
        self._reached = set(always_reached(*given))
        self._formulas = [*given, implied_by_value(*given)]
        self.atoms: list[Term] = []
        while len(self.atoms) <= MAX_ATOMS and (new := atoms(*self._formulas)[len(self.atoms) :]):
            self.atoms += new
            for atom in new:
                self._add(logic.all_of(self._lemmas(atom, tangents)), atom)
        special = [atom for atom in self.atoms if not isinstance(atom, Var)]
        for pair in combinations(special[-_MAX_PAIRED_ATOMS:], 2):
            self._add(translation.lemma(lemmas.between, *pair, tangents), *pair)
        self._opened = dict(_polynomial_quantifiers(*given))
        self.atoms = atoms(
            *self._formulas, *(part for pair in self._opened.values() for part in pair)
        )
        self._opaque: dict[Prop, str] = {}

    def _lemmas(self, atom: Term, tangents: bool) -> Iterator[Formula]:
        yield self._translation.lemma(lemmas.about, atom, tangents)
        if not isinstance(atom, Var) and not lemmas.is_algebraic(atom):
            yield from lemmas.within_range(atom, self._ranges)
        if is_integer(atom):
            gaps = [(atom, "<=", -ONE), (atom, "==", ZERO), (atom, ">=", ONE)]
            yield logic.any_of(logic.compare(*gap) for gap in gaps)

    def _add(self, lemma: Formula, *subjects: Term) -> None:
        guard = logic.all_of(has_value(atom) for atom in subjects if atom not in self._reached)
        self._formulas.append(logic.implies(guard, lemma))

    def methods(self) -> Iterator[tuple[bool, str]]:
        """Whether to be exact about integers and quantifiers, and with which of z3's tactics."""
        # The solver for the reals is complete, and what holds for all reals holds for integers.
        yield False, "qfnra-nlsat"
        if any(map(is_integer, self.atoms)):
            yield True, "smt"
        elif self._opened:
            yield True, "nra"

    def is_complete(self) -> bool:
        return not self._opaque and is_algebraic(*self._formulas)

    def values(self, model: Any) -> Iterator[tuple[Var, Real]]:
        values = {constant.name(): model[constant] for constant in model.decls()}
        for atom in self.atoms:
            if (
                isinstance(atom, Var)
                and (value := values.get(self._translation.name(atom))) is not None
            ):
                value = value.approx(40) if hasattr(value, "approx") else value
                top, _, bottom = value.as_string().partition("/")
                yield atom, fmpq(fmpz(top), fmpz(bottom or 1))

    def script(self, exact: bool) -> str:
        self._opaque.clear()
        assertions = [f"(assert {self._text(formula, exact)})" for formula in self._formulas]
        declarations = [f"(declare-const {name} Bool)" for name in self._opaque.values()]
        bound = {variable for variable, _ in self._opened.values()}
        for atom in self.atoms:
            if atom not in bound:
                declarations.append(f"(declare-const {self._declared(atom, exact)})")
        return "\n".join(declarations + assertions)

    def _declared(self, atom: Term, exact: bool) -> str:
        return f"{self._translation.name(atom)} {'Int' if exact and is_integer(atom) else 'Real'}"

    def _text(self, formula: Formula, exact: bool) -> str:
        name = type(formula).__name__.lower()
        match formula:
            case bool():
                return str(formula).lower()
            case And(parts) | Or(parts):
                return _call(name, [self._text(part, exact) for part in parts])
            case Compare():
                return self._translation.comparison(formula, self._scope.budget)
        if exact and formula in self._opened:
            variable, body = self._opened[formula]
            return f"({name} (({self._declared(variable, exact)})) {self._text(body, exact)})"
        return self._opaque.setdefault(formula, f"p{len(self._opaque)}")


class Translation:
    """The names of atoms, and the lemmas and texts that have been made so far."""

    def __init__(self) -> None:
        self._names: dict[Term, str] = {}
        self._lemmas: dict[tuple[object, ...], Formula] = {}
        self._texts: dict[Compare, str] = {}

    def name(self, atom: Term) -> str:
        return self._names.setdefault(atom, f"x{len(self._names)}")

    def lemma(self, source: Callable[..., Iterator[Formula]], *arguments: object) -> Formula:
        if arguments not in self._lemmas:
            self._lemmas[arguments] = logic.all_of(source(*arguments))
        return self._lemmas[arguments]

    def comparison(self, comparison: Compare, budget: Budget) -> str:
        if comparison not in self._texts:
            slack, relation = comparison.slack, comparison.relation
            if relation == "<" and is_integer(slack):
                slack, relation = slack - 1, "<="
            ring = Ring(atoms(slack), budget)
            form = ring.quotient(slack)
            if max(form.numerator.total_degree(), form.denominator.total_degree()) > _MAX_DEGREE:
                raise OutOfBudget("a polynomial's degree is too high for z3")
            top, bottom = (
                self._polynomial(part, ring) for part in (form.numerator, form.denominator)
            )
            budget.spend(3 + len(form.numerator) + len(form.denominator))
            text = _ABOUT_ZERO[relation].format(top)
            if not form.denominator.is_one() and relation in ("<", "<="):
                text = f"(ite (< 0 {bottom}) {text} ({relation} {top} 0))"
            self._texts[comparison] = text
        return self._texts[comparison]

    def _polynomial(self, polynomial: fmpq_mpoly, ring: Ring) -> str:
        """A positive multiple of the polynomial that has integer coefficients."""
        scale = fmpz(1)
        for coefficient in polynomial.coeffs():
            scale = scale.lcm(coefficient.q)
        names, monomials = [self.name(atom) for atom in ring.atoms], []
        for powers, coefficient in (polynomial * scale).terms():
            number = str(coefficient) if coefficient > 0 else f"(- {-coefficient})"
            unknowns = [names[index] for index, n in enumerate(powers) for _ in range(n)]
            monomials.append(_call("*", [number, *unknowns]))
        return _call("+", monomials or ["0"])


def _polynomial_quantifiers(*roots: Formula) -> Iterator[tuple[Prop, tuple[Var, Formula]]]:
    """The quantified formulas whose only atoms are variables, each with its variable and body."""
    for node in walk(*roots, enter=lambda node: isinstance(node, And | Or)):
        if isinstance(node, Forall | Exists):
            terms = (part for part in walk(node) if isinstance(part, Term))
            if all(isinstance(term, Var | Add | Mul) for term in terms):
                variable, body = opened(node.function)
                yield node, (variable, body)
                yield from _polynomial_quantifiers(body)


def _call(operator: str, operands: Sequence[str]) -> str:
    return operands[0] if len(operands) == 1 else f"({operator} {' '.join(operands)})"
