"""Proves a case's goal by way of the steps after `by`, which are read from left to right.

- `earlier_claim(a, b)` adds that claim's conclusion at these values, where its hypotheses hold.
- `cases(F, G)` goes on three times: if F; if G but not F; if neither.
- `substitute(u = E)` names E, and writes the goal in terms of `u` if it can.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pycheck.checker.context import Context, Intractable, Undefined
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.problem import EVALUATION_STEPS, Case, Problem
from pycheck.checker.rules import cases
from pycheck.checker.rules.proof import Proof
from pycheck.checker.rules.prover import Prover
from pycheck.checker.rules.scope import Scope, attempted
from pycheck.checker.rules.substitution import in_terms_of
from pycheck.checker.values import Arbitrary, Environment, Value, written
from pycheck.errors import InputError, Place, suggestion
from pycheck.language import syntax
from pycheck.language.certificate import Statement, step_name
from pycheck.numbers import logic
from pycheck.numbers.binding import substitute
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.printing import show
from pycheck.numbers.terms import Formula, Real, Var


def prove_goal(
    problem: Problem,
    case: Case,
    facts: Sequence[Formula],
    prover: Prover,
    is_proved: Callable[[Statement], bool],
) -> Proof | None:
    """Raises `Intractable` to say which step could not be carried out."""
    statement = problem.statement
    for name, premise in statement.premises.items():
        if not is_proved(premise):
            raise Intractable(f"the premise `{name}` is not proved")
    script = _Script(problem)
    start = _State(case.goal, problem.names(case.point), statement.assertion.steps)
    try:
        proof = prover.deepening(
            lambda scope: attempted(script.prove, start, scope), case.goal, facts
        )
    except OutOfBudget:
        if not script.trouble:
            raise
        proof = None
    if proof is None and script.trouble:
        raise Intractable(script.trouble)
    return proof


@dataclass(frozen=True)
class _State:
    goal: Formula
    names: Environment
    steps: Sequence[syntax.Call]
    replaced: tuple[tuple[Var, Real], ...] = ()
    """The variables that substitutions have removed from the goal, and what stands for them."""
    skipped: str = ""
    """Why a premise could not be used on the way here."""

    def current(self, formula: Formula) -> Formula:
        for variable, value in self.replaced:
            formula = substitute(formula, {variable: value})
        return formula


class _Script:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._named: dict[tuple[str, Place], Var] = {}
        self.trouble = ""
        """What went wrong with a step in the latest attempt."""

    def prove(self, state: _State, scope: Scope) -> Proof | None:
        if not state.steps:
            self.trouble = state.skipped
            return scope.prove(state.goal)
        step, later = state.steps[0], replace(state, steps=state.steps[1:])
        moves = {"cases": self._cases, "substitute": self._substitute}
        try:
            return moves.get(step_name(step), self._premise)(step, later, scope)
        except Undefined as error:
            self.trouble = f"the step at {step.place} may have no value: {error}"
            return None

    def _evaluated[T](
        self,
        meaning: Callable[[Evaluator, syntax.Expression, Environment], T],
        node: syntax.Expression,
        state: _State,
        scope: Scope,
    ) -> T:
        """The value of an argument, once it is shown to have one."""
        context = Context(self._problem.budget("evaluation", EVALUATION_STEPS))
        value = meaning(Evaluator(context), node, state.names)
        for obligation in context.obligations:
            condition = logic.implies(logic.all_of(obligation.guards), obligation.condition)
            if not scope.prove(state.current(condition)):
                raise Undefined(obligation.reason, obligation.place)
        return value

    def _cases(self, step: syntax.Call, state: _State, scope: Scope) -> Proof | None:
        if step.keywords or not step.arguments:
            raise InputError("`cases` takes conditions, as in `cases(x <= 1)`", step.place)

        def branches(rest: Scope) -> Iterator[tuple[str, Scope]]:
            for argument in step.arguments:
                test = state.current(self._evaluated(Evaluator.formula, argument, state, rest))
                yield f"if {show(test, 30)}", rest.assuming(test)
                rest = rest.assuming(logic.negate(test))
                if rest.facts.plainly_false:
                    return
            yield "otherwise", rest

        proofs = []
        for heading, inner in branches(scope):
            proof = inner.prove(False) if inner.facts.plainly_false else self.prove(state, inner)
            if proof is None:
                self.trouble = self.trouble or f"no rule proves the case `{heading}`"
                return None
            proofs.append(proof.headed(heading))
        return Proof(cases.RULE, f"{show(state.goal, 60)}, by cases:", tuple(proofs))

    def _substitute(self, step: syntax.Call, state: _State, scope: Scope) -> Proof | None:
        if step.arguments or not step.keywords:
            raise InputError("`substitute` names terms, as in `substitute(u = exp(x))`", step.place)
        goal, headings = state.goal, []
        for name, node in step.keywords:
            value = self._evaluated(Evaluator.real, node, state, scope)
            for old, new in state.replaced:
                value = substitute(value, {old: new})
            variable = self._named.setdefault((name, node.place), Var(name))
            headings.append(f"{name} = {show(value, 30)}")
            state = replace(state, names={**state.names, name: variable})
            if change := attempted(in_terms_of, variable, value, state.goal, scope):
                scope = change.scope
                state = replace(
                    state, goal=change.goal, replaced=(*state.replaced, scope.trail[-1])
                )
            else:
                scope = scope.assuming(logic.compare(variable, "==", value))
        proof = self.prove(state, scope)
        reason = f"{show(goal, 60)}, with {', '.join(headings)}:"
        return proof and Proof("substitution", reason, (proof,))

    def _premise(self, step: syntax.Call, state: _State, scope: Scope) -> Proof | None:
        name = step_name(step)
        premise = Problem(self._problem.statement.premises[name], self._problem.effort)
        arguments = self._arguments(step, premise, state, scope)
        if any(isinstance(value, Arbitrary) for value in arguments.values()):
            raise Intractable(f"`{name}` cannot be used at an arbitrary model or policy")
        instance = premise.case(lambda binder, _: arguments[binder])
        call = f"{name}({', '.join(written(value) for value in arguments.values())})"
        if instance.obstacle:
            raise Intractable(f"`{call}` cannot be used: {instance.obstacle}")
        given = state.current(logic.all_of(instance.hypotheses))
        if (applies := scope.prove(given)) is None:
            skipped = f"`{call}` at {step.place} needs {show(given, 30)}, which no rule proves"
            return self.prove(replace(state, skipped=skipped), scope)
        conclusion = state.current(instance.goal)
        if (proof := self.prove(state, scope.assuming(conclusion))) is None:
            return None
        needs = () if given is True else (applies.headed("its hypotheses"),)
        cited = Proof(f"`{name}`", f"{call} gives {show(conclusion, 60)}", needs)
        return Proof("", f"{show(state.goal, 60)}, using {name}:", (cited, proof))

    def _arguments(
        self, step: syntax.Call, premise: Problem, state: _State, scope: Scope
    ) -> dict[str, Value]:
        """By position, or by name. One that is left out is the variable of the same name."""
        binders = [binder.name for binder in premise.binders]
        usage = f"`{step_name(step)}` takes ({', '.join(binders)})"
        nodes = dict(zip(binders, step.arguments, strict=False))
        if len(step.arguments) > len(nodes) or len(set(binders)) < len(binders):
            raise InputError(usage, step.place)
        for keyword, node in step.keywords:
            if keyword not in binders or keyword in nodes:
                raise InputError(usage + suggestion(keyword, set(binders) - set(nodes)), node.place)
            nodes[keyword] = node
        for binder in binders:
            if binder not in nodes and binder not in state.names:
                raise InputError(f"{usage}, and no value is given for `{binder}`", step.place)
            nodes.setdefault(binder, syntax.Name(step.place, binder))
        return {b: self._evaluated(Evaluator.evaluate, nodes[b], state, scope) for b in binders}
