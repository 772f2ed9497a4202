"""Inequalities rearranged: by their factors, or by an inequality that is known."""

from collections.abc import Iterator
from typing import TypeGuard

from flint import fmpq

from pycheck.checker.rules.cases import by_cases, signs_of
from pycheck.checker.rules.measure import size
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.scope import Scope, Subgoal, conclude, first
from pycheck.numbers import arithmetic
from pycheck.numbers.domains import implied_by_value
from pycheck.numbers.logic import compare
from pycheck.numbers.polynomials import atoms, coefficients, factored, is_rational, together
from pycheck.numbers.printing import show
from pycheck.numbers.rationals import ZERO
from pycheck.numbers.sign import IDENTITY
from pycheck.numbers.terms import Accumulation, Add, Compare, Exp, Formula, Log, Power, Real, Var


def is_inequality(goal: Formula) -> TypeGuard[Compare]:
    return isinstance(goal, Compare) and goal.relation in ("<", "<=")


def by_factors(goal: Compare, scope: Scope) -> Proof | None:
    """Brings the difference into normal form, and finds the sign of each factor."""
    if is_reduced(goal, scope):
        return None
    constant, factors = factored(scope.simplify(goal.slack), scope.budget)
    inner = _with_normal_facts(goal, scope).noting(implied_by_value(goal))
    sign, subgoals, changing = (constant > 0) - (constant < 0), [], []
    for factor, exponent in factors:
        # A denominator is not 0, since the quotient has a value.
        relation = goal.relation if exponent > 0 else "<="
        if exponent % 2 == 0:
            subgoals.append(Subgoal(inner, relation == "<=" or compare(factor, "!=", ZERO)))
        elif (own := scope.likely_sign(factor)) is None:
            changing.append(factor)
        else:
            sign *= own
            subgoals.append(Subgoal(inner, compare(ZERO, relation, factor * own)))
    if len(changing) > 1:
        return by_cases(goal, scope, signs_of(min(changing, key=size)))
    if changing or sign <= 0:
        return None
    needed = [
        subgoal._replace(scope=inner.marked(("reduced", subgoal.goal)))
        for subgoal in subgoals
        if not scope.evident(subgoal.goal)
    ]
    if len(needed) == 1 and _same(needed[0].goal, goal):
        return needed[0].scope.prove(needed[0].goal)
    return conclude(goal, IDENTITY, "by the signs of the factors of the difference:", needed)


def is_reduced(goal: Compare, scope: Scope) -> bool:
    """Whether the goal is one factor of a normal form, and the facts are in its terms."""
    if ("reduced", goal) in scope.used:
        return True
    normal = scope.simplify(goal.slack)
    return (
        normal == goal.slack
        and [exponent for _, exponent in factored(normal, scope.budget)[1]] == [1]
        and _with_normal_facts(goal, scope).facts is scope.facts
    )


def _same(first: Formula, second: Compare) -> bool:
    return isinstance(first, Compare) and isinstance(first.slack / second.slack, fmpq)


def _with_normal_facts(goal: Compare, scope: Scope) -> Scope:
    """The facts again in the atoms of normal forms, and as logarithms where those are of use."""
    normal = {
        fact: scope.simplify(fact.slack)
        for fact in scope.facts.comparisons
        if has_function(fact.slack, Exp, Log, Power)
    }
    more = [
        compare(ZERO, fact.relation, slack)
        for fact, slack in normal.items()
        if not set(atoms(slack)) <= set(atoms(fact))
    ]
    present = atoms(scope.simplify(goal.slack), *normal.values())
    for fact in scope.facts.comparisons if has_function(goal.slack, Log) else ():
        if _compares_positive_products(fact, scope):
            ratio = scope.simplify(arithmetic.log(fact.right) - arithmetic.log(fact.left))
            if all(atom in present for atom in atoms(ratio) if isinstance(atom, Log) and atom.free):
                more.append(compare(ZERO, fact.relation, ratio))
    return scope.assuming(*more)


def _compares_positive_products(fact: Compare, scope: Scope) -> bool:
    cores = [arithmetic.split_scale(side)[1] for side in (fact.left, fact.right)]
    return (
        not has_function(fact.slack, Log)
        and not any(isinstance(core, Add) for core in cores)
        and not all(core is None or isinstance(core, Var) for core in cores)
        and all(scope.evident(compare(side, ">", ZERO)) for side in (fact.left, fact.right))
    )


def has_function(value: Real, *kinds: type) -> bool:
    return any(isinstance(atom, kinds) and atom.free for atom in atoms(value))


def by_known_bound(goal: Formula, scope: Scope) -> Proof | None:
    """Eliminates an atom, such as a sum or a logarithm, by a fact that is linear in it."""
    if not isinstance(goal, Compare) or goal.relation == "!=":
        return None

    def attempts() -> Iterator[Proof | None]:
        for fact in reversed(scope.facts.comparisons):
            usable = fact.relation in (("==",) if goal.relation == "==" else ("==", "<", "<="))
            if not usable or is_rational(fact):
                continue
            forms = [
                (goal.slack, fact.slack),
                (scope.simplify(goal.slack), scope.simplify(fact.slack)),
            ]
            for wanted, known in dict.fromkeys(forms):
                for weight in dict.fromkeys(_eliminating_weights(wanted, known, scope)):
                    yield _by_combination(goal, fact, wanted - known * weight, weight, scope)

    return first(attempts())


def _eliminating_weights(wanted: Real, known: Real, scope: Scope) -> Iterator[Real]:
    for atom in sorted(set(atoms(wanted)) & set(atoms(known)), key=lambda a: (-size(a), a.rank)):
        if not isinstance(atom, Var) and atom.free:
            lines = [coefficients(value, atom, scope.budget) for value in (wanted, known)]
            if len(lines[0]) == len(lines[1]) == 2 and scope.holds(
                compare(lines[1][1], "!=", ZERO)
            ):
                yield lines[0][1] / lines[1][1]


def _has_sums(value: Real, scope: Scope) -> bool:
    return has_function(together(value, scope.budget), Accumulation)


def _by_combination(
    goal: Compare, fact: Compare, rest: Real, weight: Real, scope: Scope
) -> Proof | None:
    """The goal's slack is `rest + weight * fact.slack`."""
    strict = goal.relation == fact.relation == "<" and scope.holds(compare(weight, ">", ZERO))
    others = scope.with_facts(other for other in scope.facts.props if other is not fact)
    others = others.noting(implied_by_value(goal, fact))
    # Getting rid of the sums is progress, not a guess.
    levels = int(_has_sums(rest, scope) or not _has_sums(goal.slack, scope))
    subgoals = [
        Subgoal(scope.deeper(), fact.relation == "==" or compare(ZERO, "<=", weight)),
        Subgoal(
            others.deeper(levels),
            compare(ZERO, "<=" if strict else goal.relation, together(rest, scope.budget)),
        ),
    ]
    return conclude(goal, "", f"from {show(fact, 40)} and", subgoals)
