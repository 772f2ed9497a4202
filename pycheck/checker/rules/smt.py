"""Polynomial and integer arithmetic, decided by z3.

z3 sees only comparisons of polynomials with 0. Denominators are cleared here, and every other
term is an unknown number about which it is told some lemmas.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpz

from pycheck.checker.rules import lemmas
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope, attempted
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import is_integer
from pycheck.numbers.binding import opened
from pycheck.numbers.budget import Budget
from pycheck.numbers.domains import always_reached, has_value, implied_by_value
from pycheck.numbers.polynomials import Ring, atoms
from pycheck.numbers.printing import show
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

RULE = "z3"
_UNITS_PER_STEP = 20
_STEPS_PER_CALL = 150
_BACKSTOP_MILLISECONDS = 10_000
_MAX_ATOMS = 60
_MAX_PAIRED_ATOMS = 8
_MAX_DEGREE = 40
_ABOUT_ZERO = {"==": "(= 0 {})", "!=": "(not (= 0 {}))", "<": "(< 0 {})", "<=": "(<= 0 {})"}


class Answer(Enum):
    """Why z3 gave no proof."""

    FALSE = auto()
    """z3 has a model, and was told all that there is to know."""
    NO_USE = auto()
    """It has a model, but only of the lemmas."""
    OUT_OF_STEPS = auto()


class Solver:
    """A z3 context for one statement, so that no answer depends on other statements."""

    def __init__(self) -> None:
        self._context: Any = None
        self._units = 0
        self._translation = _Translation()
        self.has_proved = False

    def ask(self, goal: Formula, scope: Scope, steps: int, tangents: bool) -> Proof | Answer:
        """With `tangents`, the lemmas say more, but are harder to reason with."""
        key = ("z3", goal, tangents)
        known: tuple[Proof | Answer, int] = scope.facts.memory.get(key, (Answer.OUT_OF_STEPS, 0))
        if known[0] is not Answer.OUT_OF_STEPS or known[1] >= steps:
            return known[0]
        answer = attempted(self._answer, goal, scope, steps, tangents) or Answer.NO_USE
        scope.facts.memory[key] = answer, steps
        return answer

    def _answer(self, goal: Formula, scope: Scope, steps: int, tangents: bool) -> Proof | Answer:
        question = _Question(goal, scope, tangents, self._translation)
        if len(question.atoms) > _MAX_ATOMS:
            return Answer.NO_USE
        for exact, tactic in question.methods():
            script = question.script(exact)
            if question.degree > _MAX_DEGREE:
                return Answer.NO_USE
            result, model = self._check(script, tactic, steps, scope.budget)
            if result == "sat":
                scope.hint(dict(question.values(model)))
            if result == "unsat":
                self.has_proved = True
                told = [show(atom, 12) for atom in question.atoms if not isinstance(atom, Var)]
                using = f", from basic properties of {', '.join(told[:4])}" * bool(told)
                return Proof(RULE, f"{show(goal, 60)}, by z3{using}")
        if result != "sat":
            return Answer.OUT_OF_STEPS
        return Answer.FALSE if question.is_complete() else Answer.NO_USE

    def _check(self, script: str, tactic: str, steps: int, budget: Budget) -> tuple[str, Any]:
        import z3

        budget.spend(_STEPS_PER_CALL)
        self._context = self._context or z3.Context()
        solver = z3.Tactic(tactic, self._context).solver()
        solver.set(rlimit=steps * _UNITS_PER_STEP, timeout=_BACKSTOP_MILLISECONDS)
        solver.from_string(script)
        result = str(solver.check())
        before, self._units = self._units, solver.statistics().get_key_value("rlimit count")
        budget.spend(min(steps, (self._units - before) // _UNITS_PER_STEP))
        return result, solver.model() if result == "sat" else None


def is_algebraic(*roots: object) -> bool:
    """Whether z3 is told all about the terms, so that tangents would add nothing."""
    nodes = (node for node in walk(*roots) if isinstance(node, Term))
    return all(isinstance(node, Var | Add | Mul) or lemmas.is_algebraic(node) for node in nodes)


class _Question:
    """Can the facts hold while the goal fails?"""

    def __init__(
        self, goal: Formula, scope: Scope, tangents: bool, translation: "_Translation"
    ) -> None:
        self._scope, self._ranges, self._translation = scope, scope.facts.ranges, translation
        given = [*scope.facts.props, logic.negate(goal)]
        self._reached = set(always_reached(*given))
        self._formulas = [*given, implied_by_value(*given)]
        self.atoms: list[Term] = []
        while len(self.atoms) <= _MAX_ATOMS and (new := atoms(*self._formulas)[len(self.atoms) :]):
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
        self.degree = 0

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
                text, degree = self._translation.comparison(formula, self._scope.budget)
                self.degree = max(self.degree, degree)
                return text
        if exact and formula in self._opened:
            variable, body = self._opened[formula]
            return f"({name} (({self._declared(variable, exact)})) {self._text(body, exact)})"
        return self._opaque.setdefault(formula, f"p{len(self._opaque)}")


class _Translation:
    """The names of atoms, and the lemmas and texts that have been made so far."""

    def __init__(self) -> None:
        self._names: dict[Term, str] = {}
        self._lemmas: dict[tuple[object, ...], Formula] = {}
        self._texts: dict[Compare, tuple[str, int]] = {}

    def name(self, atom: Term) -> str:
        return self._names.setdefault(atom, f"x{len(self._names)}")

    def lemma(self, source: Callable[..., Iterator[Formula]], *arguments: object) -> Formula:
        if arguments not in self._lemmas:
            self._lemmas[arguments] = logic.all_of(source(*arguments))
        return self._lemmas[arguments]

    def comparison(self, comparison: Compare, budget: Budget) -> tuple[str, int]:
        """The text, and its degree."""
        if comparison not in self._texts:
            slack, relation = comparison.slack, comparison.relation
            if relation == "<" and is_integer(slack):
                slack, relation = slack - 1, "<="
            ring = Ring(atoms(slack), budget)
            form = ring.quotient(slack)
            top, bottom = (
                self._polynomial(part, ring) for part in (form.numerator, form.denominator)
            )
            budget.spend(3 + len(form.numerator) + len(form.denominator))
            text = _ABOUT_ZERO[relation].format(top)
            if not form.denominator.is_one() and relation in ("<", "<="):
                text = f"(ite (< 0 {bottom}) {text} ({relation} {top} 0))"
            degree = max(form.numerator.total_degree(), form.denominator.total_degree())
            self._texts[comparison] = text, int(degree)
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
