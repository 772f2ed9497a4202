"""Antiderivatives and closed forms, as sympy proposes them. Whoever uses one checks it.

Expressions are built node by node: no text is ever parsed.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import fmpq
lazy import sympy
lazy from sympy.concrete.gosper import gosper_term
lazy from sympy.integrals.manualintegrate import manualintegrate

from pycheck.checker.rules.measure import size
from pycheck.checker.rules.scope import Scope
from pycheck.numbers import arithmetic
from pycheck.numbers.calculus import depends
from pycheck.numbers.logic import compare
from pycheck.numbers.polynomials import together
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Add, Exp, Log, Mul, Power, Real, Term, Var

_MAX_SIZE = 40
_MAX_CALLS = 1_500_000
_STEPS, _STEPS_IN_VAIN = 2000, 4000


class _Untranslatable(Exception):
    """The expression has a function that the other side lacks."""


class _TooLong(BaseException):
    """Not an `Exception`, so that it passes the handlers inside sympy."""


def antiderivative(body: Real, index: Var, scope: Scope) -> Real | None:
    def integrated(expression: Any, symbol: Any) -> Any:
        if expression.is_rational_function(symbol):
            expression = sympy.apart(expression, symbol)
        by_table = manualintegrate(expression, symbol)
        if by_table.has(sympy.Integral):
            return sympy.integrate(expression, symbol, conds="none", meijerg=False)
        return by_table

    return _proposal(integrated, body, index, scope)


def antidifference(body: Real, index: Var, scope: Scope) -> Real | None:
    """A term whose value at `index + 1`, less that at `index`, should be the body."""

    def summed(expression: Any, symbol: Any) -> Any:
        if (ratio := gosper_term(expression, symbol)) is not None:
            return sympy.cancel(ratio) * expression
        parts = sympy.Add.make_args(sympy.expand(expression, power_exp=False))
        if len(parts) == 1:
            raise _Untranslatable
        return sum(summed(part, symbol) for part in parts)

    # Gosper's ratio may have a pole where the body vanishes.
    closed = _proposal(summed, body, index, scope)
    return None if closed is None else together(closed, scope.budget)


def _proposal(method: Callable[..., Any], body: Real, index: Var, scope: Scope) -> Real | None:
    def work() -> Real | None:
        if size(body) > _MAX_SIZE:
            return None
        scope.budget.spend(_STEPS)
        translator = _Translator(index, scope)
        # sympy reports what it cannot do by exceptions of many kinds.
        with suppress(_TooLong, Exception):
            arguments = translator.outward(body), translator.outward(index)
            return translator.inward(_limited(lambda: method(*arguments)))
        scope.budget.spend(_STEPS_IN_VAIN)
        return None

    return scope.with_facts([]).remember((method.__name__, body, index), work)


def _limited(work: Callable[[], Any]) -> Any:
    """Gives up after a number of function calls, since sympy has no limit of its own."""
    calls = 0

    def count(*_: object) -> None:
        nonlocal calls
        calls += 1
        if calls > _MAX_CALLS:
            raise _TooLong

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    finally:
        sys.settrace(before)


class _Translator:
    def __init__(self, index: Var, scope: Scope) -> None:
        self._index, self._scope = index, scope
        self._symbols: dict[Term, Any] = {}

    def outward(self, value: Real) -> Any:
        out = self.outward
        match value:
            case fmpq():
                return sympy.Rational(int(value.p), int(value.q))
            case Add(constant, terms):
                return sympy.Add(out(constant), *(out(part) * out(c) for part, c in terms))
            case Mul(factors):
                return sympy.Mul(*(out(base) ** exponent for base, exponent in factors))
            case _ if value is self._index or not depends(value, self._index):
                return self._symbol(value)
            case Exp(argument):
                return sympy.exp(out(argument))
            case Log(argument):
                return sympy.log(out(argument))
            case Power(base, exponent):
                return out(base) ** out(exponent)
        raise _Untranslatable

    def _symbol(self, term: Term) -> Any:
        if term not in self._symbols:
            positive = self._scope.facts.ranges.decide(compare(term, ">", ZERO)) is True
            kind = {"positive": True} if positive else {"real": True}
            self._symbols[term] = sympy.Symbol(f"x{len(self._symbols)}", **kind)
        return self._symbols[term]

    def inward(self, expression: Any) -> Real:
        if expression.is_Rational:
            return fmpq(int(expression.p), int(expression.q))
        if expression.is_Symbol:
            return next(term for term, symbol in self._symbols.items() if symbol == expression)
        if expression is sympy.E:
            return arithmetic.exp(ONE)
        if expression.is_Piecewise:
            general = (part for part, test in expression.args if not isinstance(test, sympy.Eq))
            return self.inward(next(general))
        builders: dict[Any, Callable[..., Real]] = {
            sympy.Add: arithmetic.add,
            sympy.Mul: arithmetic.multiply,
            sympy.Pow: arithmetic.power,
            sympy.exp: arithmetic.exp,
            sympy.Abs: arithmetic.absolute,
            # sympy's logarithm is complex. This one has the same derivative.
            sympy.log: lambda argument: arithmetic.log(arithmetic.absolute(argument)),
        }
        if expression.func not in builders:
            raise _Untranslatable
        return builders[expression.func](*map(self.inward, expression.args))
