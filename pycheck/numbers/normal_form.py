"""Exact normal forms: quotients of polynomials in atoms, which are variables, exps, logs and roots.

Each step keeps the value wherever the term has one, and no denominator vanishes there. So a term
whose form is 0 is 0. The converse may fail: two atoms can be related in a way that is not seen.

- `log` and roots split over irreducible factors, and over small primes.
- The arguments of `exp` are written in a basis over the rationals, with one atom for each element.
- A root or an absolute value is an atom whose power is rewritten: `sqrt(x)^2` to `x`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import lcm

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from pycheck.numbers import arithmetic
from pycheck.numbers.budget import Budget, OutOfBudget
from pycheck.numbers.logic import compare
from pycheck.numbers.polynomials import MAX_FACTORED_TERMS, as_term
from pycheck.numbers.quotients import Quotient, Span
from pycheck.numbers.rationals import HALF, ONE, ZERO
from pycheck.numbers.terms import (
    Abs,
    Add,
    Exp,
    Floor,
    Formula,
    Log,
    Max,
    Mul,
    Node,
    Power,
    Quantity,
    Real,
    Term,
    walk,
)

Holds = Callable[[Formula], bool]
"""True only if the formula certainly holds at every point that the caller cares about."""

MAX_ATOMS = 1024
_MAX_ATOM_POWER = 256
_MAX_FACTORED_BITS = 4096
_OPERATIONS_PER_STEP = 50
_ARITHMETIC = (Add, Mul, Exp, Power, Abs, Max, Floor)


def simplify(value: Real, holds: Holds, budget: Budget) -> Real:
    """An expanded numerator over an expanded denominator, equal to the value where it has one."""
    plan = _Plan()
    while True:
        forms = _Forms(plan, holds, budget)
        try:
            form = forms.of(value)
        except _Restart:
            continue
        except ZeroDivisionError, arithmetic.NoValue:
            return value
        return forms.value(form)


class _Restart(Exception):
    """The plan has changed, so the forms made so far are out of date."""


@dataclass
class _Plan:
    """What earlier passes learnt: how many atoms it takes, and how finely to divide them."""

    atoms: int = 16
    root_degree: dict[Real, int] = field(default_factory=dict)
    exp_divisor: dict[int, int] = field(default_factory=dict)


class _Forms:
    """One pass over a term."""

    def __init__(self, plan: _Plan, holds: Holds, budget: Budget) -> None:
        self._plan, self._holds, self._budget = plan, holds, budget
        self._ring = fmpq_mpoly_ctx.get(("x", plan.atoms), "lex")
        self._forms: dict[Node, Quotient] = {}
        self._atoms: dict[Real, int] = {}
        self._meanings: dict[int, Real] = {}
        self._rewrites: dict[tuple[int, int], fmpq_mpoly] = {}
        """For an atom and a degree, a polynomial that is 0 and leads with that power."""
        self._exps: dict[int, Quotient] = {}
        self._span = Span(self._ring.constant(1))
        self._basis: list[tuple[int, Real, int]] = []
        """For each element of the span's basis: an atom, which is `exp(element / divisor)`."""
        self._roots: dict[int, tuple[Quotient, int]] = {}
        self._logs: dict[int, Quotient] = {}

    def of(self, value: Real) -> Quotient:
        if isinstance(value, fmpq):
            return Quotient.of(self._ring.constant(value))
        if value not in self._forms:
            for node in walk(value, enter=self._needs_children):
                if node not in self._forms:
                    assert isinstance(node, Term)
                    self._forms[node] = self._rewritten(self._form(node))
        return self._forms[value]

    def _term(self, polynomial: fmpq_mpoly) -> Real:
        self._budget.spend(len(polynomial) * (1 + self._plan.atoms // _OPERATIONS_PER_STEP))
        return as_term(polynomial, self._meanings)

    def value(self, form: Quotient) -> Real:
        return self._term(form.numerator) / self._term(form.denominator)

    def _needs_children(self, node: Node) -> bool:
        return isinstance(node, _ARITHMETIC) and node not in self._forms

    def _form(self, term: Term) -> Quotient:
        match term:
            case Add(constant, terms):
                return self._sum(
                    [self.of(constant), *(self.of(part).scaled(c) for part, c in terms)]
                )
            case Mul(factors):
                product = self.of(ONE)
                for base, exponent in factors:
                    factor = self._charged(product, self.of(base) ** exponent)
                    product = self._rewritten(product * factor)
                return product
            case Exp(argument):
                return self._exp(self.of(argument), term)
            case Log(argument):
                # Factor by factor, so that a high power is not expanded first.
                logs = (
                    self._log(self.of(base)).scaled(n)
                    for base, n in arithmetic.factors_of(argument)
                )
                return sum(logs, self.of(ZERO))
            case Power(base, exponent):
                return self._power(self.of(base), self.of(exponent))
            case Abs(argument):
                return self._absolute(argument)
            case Max(arguments):
                first, rest = arguments[0], arithmetic.maximum(*arguments[1:])
                mean = (self.of(first) + self.of(rest)).scaled(HALF)
                return mean + self._absolute(first - rest).scaled(HALF)
            case Floor(argument):
                rounded = arithmetic.floor(self.value(self.of(argument)))
                return self._opaque(rounded) if isinstance(rounded, Floor) else self.of(rounded)
            case Quantity():
                return self.of(term.expand())
        return self._opaque(term)

    def _sum(self, forms: list[Quotient]) -> Quotient:
        """Like denominators first: what cancels there never enters the common denominator."""
        alike: dict[str, Quotient] = {}
        for form in forms:
            key = str(form.denominator)
            alike[key] = alike[key] + form if key in alike else form
        total = self.of(ZERO)
        for form in alike.values():
            total += self._charged(total, form)
        return total

    def _charged(self, so_far: Quotient, operand: Quotient) -> Quotient:
        """Pay for combining the two before it is done: a library call cannot be cut short."""
        self._budget.spend(so_far.size * operand.size // _OPERATIONS_PER_STEP)
        return operand

    def _absolute(self, argument: Real) -> Quotient:
        # The sign of the term as it was written is often plainer than those of its factors.
        for sign in (1, -1):
            if self._shown(argument * sign, ">="):
                return self.of(argument).scaled(sign)
        return self._magnitude(self.of(argument), ONE)

    def _atom(self, meaning: Real) -> int:
        """The generator that stands for a number. Later atoms are greater in the monomial order."""
        if meaning not in self._atoms:
            if len(self._atoms) == self._plan.atoms:
                if self._plan.atoms >= MAX_ATOMS:
                    raise OutOfBudget(f"the normal form needs more than {MAX_ATOMS} atoms")
                self._plan.atoms *= 4
                raise _Restart
            index = self._atoms[meaning] = self._plan.atoms - 1 - len(self._atoms)
            self._meanings[index] = meaning
        return self._atoms[meaning]

    def _opaque(self, meaning: Real) -> Quotient:
        if isinstance(meaning, fmpq):
            return self.of(meaning)
        return Quotient.of(self._ring.gen(self._atom(meaning)))

    def _rewritten(self, form: Quotient) -> Quotient:
        self._budget.spend(1 + form.size // 20 + self._plan.atoms // _OPERATIONS_PER_STEP)
        if not self._rewrites:
            return form
        return Quotient.of(self._reduced(form.numerator), self._reduced(form.denominator))

    def _reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        degrees = polynomial.degrees()
        for (index, degree), rewrite in reversed(self._rewrites.items()):
            if degrees[index] >= degree:
                polynomial %= rewrite
                degrees = polynomial.degrees()
        return polynomial

    def _factors(self, form: Quotient) -> Iterator[tuple[Quotient, int]]:
        """Factors and exponents whose product is the nonzero form, up to its sign."""
        for polynomial, direction in ((form.numerator, 1), (form.denominator, -1)):
            content, factors = ONE, [(polynomial, 1)]
            if len(polynomial) <= MAX_FACTORED_TERMS:
                content, factors = polynomial.factor()
            for whole, side in ((abs(content.p), direction), (content.q, -direction)):
                primes = [(whole, 1)]
                if whole.bit_length() <= _MAX_FACTORED_BITS:
                    primes = fmpz(whole).factor_smooth(20)
                yield from ((self.of(fmpq(prime)), n * side) for prime, n in primes)
            yield from ((Quotient.of(factor), int(n) * direction) for factor, n in factors)

    def _generator(self, form: Quotient) -> int | None:
        """The atom that the form is, if it is one."""
        polynomial = form.numerator
        if len(polynomial) == 1 and polynomial.total_degree() == 1 and form.denominator.is_one():
            return polynomial.degrees().index(1) if polynomial.leading_coefficient() == 1 else None
        return None

    def _unsigned(self, factor: Quotient) -> Quotient:
        """The absolute value of a polynomial."""
        index, value = self._generator(factor), self.value(factor)
        if index in self._exps or index in self._roots or isinstance(value, Abs):
            return factor
        for sign in (1, -1):
            if self._shown(value * sign, ">="):
                return factor.scaled(sign)
        return self._algebraic(arithmetic.absolute(value), 2, factor**2)

    def _algebraic(self, meaning: Real, degree: int, power: Quotient) -> Quotient:
        """An atom whose `degree`-th power is a polynomial in earlier atoms."""
        index = self._atom(meaning)
        atom = self._ring.gen(index)
        self._rewrites.setdefault((index, degree), atom**degree - power.numerator)
        return Quotient.of(atom)

    def _magnitude(self, form: Quotient, exponent: fmpq) -> Quotient:
        """`abs(form) ^ exponent`, for an exponent that is not 0."""
        if (form := self._rewritten(form)).numerator.is_zero():
            return form
        product = self.of(ONE)
        for factor, times in self._factors(form):
            share = exponent * times
            even = share.q == 1 and share.p % 2 == 0
            product *= self._root(factor if even else self._unsigned(factor), share)
        return product

    def _root(self, base: Quotient, exponent: fmpq) -> Quotient:
        """A rational power of a polynomial that is at least 0, unless the exponent is whole."""
        index, whole = self._generator(base), int(exponent.floor())
        if exponent.q == 1:
            return base**whole
        if index in self._exps:
            return self._exp(self._exps[index].scaled(exponent))
        if index in self._roots:
            radicand, degree = self._roots[index]
            return self._root(radicand, exponent / degree)
        value = self.value(base)
        planned = self._plan.root_degree.setdefault(value, int(exponent.q))
        degree = lcm(planned, int(exponent.q))
        if degree > _MAX_ATOM_POWER:
            return self._opaque(arithmetic.power(value, exponent))
        if degree != planned:
            self._plan.root_degree[value] = degree
            raise _Restart
        meaning = arithmetic.power(value, fmpq(1, degree))
        root = (
            self.of(meaning)
            if isinstance(meaning, fmpq)
            else self._algebraic(meaning, degree, base)
        )
        if (atom := self._generator(root)) is not None:
            self._roots[atom] = base, degree
        return base**whole * root ** int(((exponent - whole) * degree).p)

    def _power(self, base: Quotient, exponent: Quotient) -> Quotient:
        constant = exponent.constant()
        if constant is not None and abs(constant) <= _MAX_ATOM_POWER**2:
            return base ** int(constant.p) if constant.q == 1 else self._magnitude(base, constant)
        value, times = self.value(base), self.value(exponent)
        if constant is None and (self._generator(base) in self._exps or self._shown(value, ">")):
            return self._exp(exponent * self._log(base))
        # x^(n + 1) is x^n * x whatever the sign of x, provided that x^n has a value too.
        if (
            isinstance(times, Add)
            and times.constant.q == 1
            and 0 < times.constant <= _MAX_ATOM_POWER
        ):
            rest = times - times.constant
            if self._shown(value, "!=") or self._shown(rest, ">="):
                return self._opaque(arithmetic.power(value, rest)) * base ** int(times.constant.p)
        return self._opaque(arithmetic.power(value, times))

    def _shown(self, value: Real, relation: str) -> bool:
        condition = compare(value, relation, ZERO)
        return condition if isinstance(condition, bool) else self._holds(condition)

    def _log(self, form: Quotient) -> Quotient:
        if form.numerator.is_zero():
            raise ZeroDivisionError
        logs = (self._log_of_factor(factor).scaled(n) for factor, n in self._factors(form))
        return sum(logs, self.of(ZERO))

    def _log_of_factor(self, factor: Quotient) -> Quotient:
        """`log(abs(factor))`."""
        index = self._generator(factor)
        if index in self._exps:
            return self._exps[index]
        if index in self._roots:
            radicand, degree = self._roots[index]
            return self._log_of_factor(radicand).scaled(fmpq(1, degree))
        unsigned = self._unsigned(factor)
        form = self._opaque(arithmetic.log(self.value(unsigned)))
        if (atom := self._generator(form)) is not None:
            self._logs[atom] = unsigned
        return form

    def _exp(self, argument: Quotient, meaning: Exp | None = None) -> Quotient:
        if not argument.denominator.is_one():
            return self._exp_in_basis(argument, meaning)
        product = self.of(ONE)
        for powers, coefficient in argument.numerator.terms():
            monomial = Quotient.of(self._ring.term(1, powers))
            index = self._generator(monomial)
            if index in self._logs and abs(coefficient) <= _MAX_ATOM_POWER:
                product *= self._root(self._logs[index], coefficient)
            else:
                product *= self._exp_in_basis(monomial.scaled(coefficient))
        return product

    def _exp_in_basis(self, argument: Quotient, meaning: Exp | None = None) -> Quotient:
        """A product of powers of the exp atoms, with one more atom if those do not span it."""
        self._budget.spend(1 + self._span.size * argument.size // _OPERATIONS_PER_STEP)
        weights = self._span.express(argument)
        if weights is None:
            divisor = self._plan.exp_divisor.get(len(self._basis), 1)
            whole = self.value(argument) if meaning is None else meaning.argument
            index = self._atom(Exp.of(whole / divisor))
            self._exps[index] = argument.scaled(fmpq(1, divisor))
            self._basis.append((index, whole, divisor))
            return Quotient.of(self._ring.gen(index)) ** divisor
        product = self.of(ONE)
        for position, weight in enumerate(weights):
            index, whole, divisor = self._basis[position]
            power = weight * divisor
            if max(divisor * int(power.q), abs(int(power.p))) > _MAX_ATOM_POWER:
                product *= self._opaque(Exp.of(whole * weight))
            elif power.q != 1:
                self._plan.exp_divisor[position] = divisor * int(power.q)
                raise _Restart
            elif power:
                product *= Quotient.of(self._ring.gen(index)) ** int(power.p)
        return product
