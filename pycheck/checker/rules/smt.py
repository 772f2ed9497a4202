"""Polynomial and integer arithmetic, decided by z3.

z3 sees only comparisons of polynomials with 0. Denominators are cleared here, and every other
term is an unknown number about which it is told some lemmas.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpz

from pycheck.checker.rules import lemmas
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope
from pycheck.numbers import logic
from pycheck.numbers.arithmetic import is_integer
from pycheck.numbers.domains import always_reached, has_value, implied_by_value
from pycheck.numbers.polynomials import Ring, atoms
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import And, Compare, Formula, Or, Prop, Real, Term, Var

RULE = "z3"
_UNITS_PER_STEP = 20
_STEPS_PER_CALL = 150
_BACKSTOP_MILLISECONDS = 10_000
_MAX_ATOMS = 60
_MAX_PAIRED_ATOMS = 8
_MAX_DEGREE = 40
_OPERATORS = {"==": "=", "!=": "distinct", "<": "<", "<=": "<="}


def by_z3(goal: Formula, scope: Scope, steps: int, tangents: bool = False) -> Proof | None:
    question = _Question(goal, scope, tangents)
    if len(question.atoms) > _MAX_ATOMS:
        return None
    has_integers = any(map(is_integer, question.atoms))
    # The solver for the reals is complete, and what holds for all reals holds for integers.
    for integers in (False, True) if has_integers else (False,):
        if question.is_unsatisfiable(integers, steps):
            told = [atom for atom in question.atoms if not isinstance(atom, Var)]
            using = f", from basic properties of {', '.join(show(a, 12) for a in told[:4])}"
            return Proof(RULE, f"{show(goal)}, by z3{using * bool(told)}")
    return None


class _Question:
    """Can the facts hold while the goal fails?"""

    def __init__(self, goal: Formula, scope: Scope, tangents: bool) -> None:
        self._scope, self._ranges = scope, scope.facts.ranges
        given = [*scope.facts.props, logic.negate(goal)]
        self._reached = set(always_reached(*given))
        self._formulas = [*given, implied_by_value(*given)]
        self.atoms: list[Term] = []
        while len(self.atoms) <= _MAX_ATOMS and (new := atoms(*self._formulas)[len(self.atoms) :]):
            self.atoms += new
            for atom in new:
                self._add(self._lemmas(atom, tangents), atom)
        special = [atom for atom in self.atoms if not isinstance(atom, Var)]
        for pair in combinations(special[-_MAX_PAIRED_ATOMS:], 2):
            self._add(lemmas.between(*pair, tangents), *pair)
        self.atoms = atoms(*self._formulas)
        self._ring = Ring(self.atoms, scope.budget)
        self._unknown_props: dict[Prop, str] = {}
        self._texts: dict[Prop, str] = {}
        self._degree = 0

    def _lemmas(self, atom: Term, tangents: bool) -> Iterator[Formula]:
        yield from lemmas.about(atom, tangents)
        if not isinstance(atom, Var) and not lemmas.is_algebraic(atom):
            yield from lemmas.within_range(atom, self._ranges)
        if is_integer(atom):
            gaps = [(atom, "<=", -ONE), (atom, "==", ZERO), (atom, ">=", ONE)]
            yield logic.any_of(logic.compare(*gap) for gap in gaps)

    def _add(self, found: Iterator[Formula], *subjects: Term) -> None:
        guard = logic.all_of(has_value(atom) for atom in subjects if atom not in self._reached)
        self._formulas.append(logic.implies(guard, logic.all_of(found)))

    def is_unsatisfiable(self, integers: bool, steps: int) -> bool:
        import z3

        script = self._script(integers)
        if self._degree > _MAX_DEGREE:
            return False
        context = z3.Context()
        solver = z3.SimpleSolver(ctx=context) if integers else _real_solver(z3, context)
        solver.set(rlimit=steps * _UNITS_PER_STEP, timeout=_BACKSTOP_MILLISECONDS)
        solver.from_string(script)
        answer = solver.check()
        used = dict(iter(solver.statistics())).get("rlimit count", 0)
        self._scope.budget.spend(_STEPS_PER_CALL + min(steps, used // _UNITS_PER_STEP))
        if answer == z3.sat:
            self._scope.prover.hints.append(dict(self._values(solver.model())))
        return bool(answer == z3.unsat)

    def _values(self, model: Any) -> Iterator[tuple[Var, Real]]:
        values = {constant.name(): model[constant] for constant in model.decls()}
        for index, atom in enumerate(self.atoms):
            if isinstance(atom, Var) and (value := values.get(f"x{index}")) is not None:
                value = value.approx(40) if hasattr(value, "approx") else value
                top, _, bottom = value.as_string().partition("/")
                yield atom, fmpq(fmpz(top), fmpz(bottom or 1))

    def _script(self, integers: bool) -> str:
        assertions = [f"(assert {self._text(formula)})" for formula in self._formulas]
        declarations = [f"(declare-const {name} Bool)" for name in self._unknown_props.values()]
        for index, atom in enumerate(self.atoms):
            sort = "Int" if integers and is_integer(atom) else "Real"
            declarations.append(f"(declare-const x{index} {sort})")
        return "\n".join(declarations + assertions)

    def _text(self, formula: Formula) -> str:
        if isinstance(formula, bool):
            return str(formula).lower()
        if formula not in self._texts:
            match formula:
                case And(parts) | Or(parts):
                    text = _call(type(formula).__name__.lower(), [*map(self._text, parts)])
                case Compare():
                    text = self._comparison(formula)
                case _:
                    text = self._unknown_props.setdefault(formula, f"p{len(self._unknown_props)}")
            self._texts[formula] = text
        return self._texts[formula]

    def _comparison(self, comparison: Compare) -> str:
        slack, relation = comparison.slack, comparison.relation
        if relation == "<" and is_integer(slack):
            slack, relation = slack - 1, "<="
        form = self._ring.quotient(slack)
        above, below = (
            f"({_OPERATORS[relation]} 0 {self._polynomial(form.numerator * sign)})"
            for sign in (1, -1)
        )
        if form.denominator.is_one() or relation in ("==", "!="):
            return above
        return f"(ite (< 0 {self._polynomial(form.denominator)}) {above} {below})"

    def _polynomial(self, polynomial: fmpq_mpoly) -> str:
        """A positive multiple of the polynomial that has integer coefficients."""
        self._scope.budget.spend(1 + len(polynomial) // 2)
        self._degree = max(self._degree, int(polynomial.total_degree()))
        scale = fmpz(1)
        for coefficient in polynomial.coeffs():
            scale = scale.lcm(coefficient.q)
        monomials = []
        for powers, coefficient in (polynomial * scale).terms():
            number = str(coefficient) if coefficient > 0 else f"(- {-coefficient})"
            unknowns = [f"x{index}" for index, n in enumerate(powers) for _ in range(n)]
            monomials.append(_call("*", [number, *unknowns]))
        return _call("+", monomials or ["0"])


def _real_solver(z3: Any, context: Any) -> Any:
    return z3.Tactic("qfnra-nlsat", context).solver()


def _call(operator: str, operands: Sequence[str]) -> str:
    return operands[0] if len(operands) == 1 else f"({operator} {' '.join(operands)})"
