"""NPG's iterates as policies. Their gaps and probabilities are lazy numbers.

The engine encloses such a number, and the reference simulator writes it out exactly.
"""

from collections.abc import Sequence
from functools import partial
from weakref import WeakValueDictionary

from pycheck.mdp.exact_run import ExactRun
from pycheck.mdp.induction import Values, optimal_values
from pycheck.mdp.model import Model
from pycheck.mdp.policies import Choice, Policy, uniform
from pycheck.mdp.record import Question
from pycheck.mdp.simulation import Simulation, Steps
from pycheck.numbers.lazy import Lazy
from pycheck.numbers.rationals import ZERO, key_of
from pycheck.numbers.terms import Quantity, Real, Term


def run(model: Model, steps: Steps) -> Run:
    """The model's one run with these step sizes, or with a schedule that agrees with them."""
    # A run is kept only while a term or a policy refers to it: a search tries many step sizes.
    runs: WeakValueDictionary[object, Run] = model.derived.setdefault(Run, WeakValueDictionary())
    if isinstance(steps, Real):
        return runs.get(key := key_of(steps)) or runs.setdefault(key, Run(model, steps))
    if not steps or (steps[-1] == steps[0] and steps.count(steps[0]) == len(steps)):
        return run(model, steps[0] if steps else ZERO)
    schedule = list(steps)
    shared = next((known for known in runs.values() if known.take_on(schedule)), None)
    return shared or runs.setdefault(object(), Run(model, schedule))


def _has_variables(numbers: Sequence[Real]) -> bool:
    return any(isinstance(number, Term) and number.free for number in numbers)


class Run:
    def __init__(self, model: Model, steps: Steps) -> None:
        self.model = model
        self._simulation = Simulation(model, steps)
        tables = {id(layer.values): layer.values for layer in model.layers}.values()
        self._is_symbolic = any(
            map(_has_variables, [*tables, [steps] if isinstance(steps, Real) else steps])
        )
        self._iterates: dict[int, Iterate] = {}
        self._numbers: dict[Question, Real] = {}
        self._exact: dict[int, ExactRun] = {}

    @property
    def steps(self) -> Steps:
        return self._simulation.steps

    def take_on(self, steps: list[Real]) -> bool:
        """Make this the run of another schedule too, if one of the two begins with the other."""
        own = self.steps
        if isinstance(own, Real) or own[: len(steps)] != steps[: len(own)]:
            return False
        if _has_variables(steps[len(own) :]):
            return False
        if len(steps) > len(own):
            self._simulation.lengthen(steps)
            self._exact = {}
        return True

    def iterate(self, t: int) -> Policy:
        return self._iterates.get(t) or self._iterates.setdefault(t, Iterate(self, t))

    def number(self, question: Question) -> Real:
        """With variables it is written out at once, which may raise `TooLongToWriteOut`."""
        if question not in self._numbers:
            self._numbers[question] = (
                self._written_out(question) if self._is_symbolic else self._quantity(question)
            )
        return self._numbers[question]

    def _quantity(self, question: Question) -> Quantity:
        t, h, s, action = question
        label = f"gap(π_{t}, {h}, {s})" if action is None else f"prob(π_{t}, {h}, {s}, {action})"
        self._simulation.expect(question)
        enclose = partial(self._simulation.enclose, question)
        return Quantity(label, enclose, partial(self._written_out, question))

    def _written_out(self, question: Question) -> Real:
        t, h, s, action = question
        # NPG plays every action, so a gap of 0 means that all within reach are equally good.
        idle = not self._is_symbolic and self._simulation.enclose(Question(t, h, s)).is_zero()
        if idle and action is None:
            return ZERO
        if idle or not t or self.steps == 0:
            start = uniform(self.model)
            return start.gap(self.model, h, s) if action is None else start.choice(h, s)[action]
        if h not in self._exact:
            self._exact[h] = ExactRun(self.model, self.steps, h)
        if action is None:
            return optimal_values(self.model, h)[s] - self._exact[h].value(t, s)
        return self._exact[h].probability(t, s, action)


class Iterate(Policy):
    def __init__(self, run: Run, t: int) -> None:
        super().__init__(run.model)
        self._run, self._t = run, t
        self._values: dict[int, Values] = {}

    def choice(self, h: int, s: int) -> Choice:
        actions = self.model.layer(h).available(s)
        if not self._t or len(actions) == 1:
            return uniform(self.model).choice(h, s)
        return {a: self._run.number(Question(self._t, h, s, a)) for a in actions}

    def gap(self, model: Model, h: int, s: int) -> Real:
        if model is not self.model or h > self.horizon:
            return super().gap(model, h, s)
        return self._run.number(Question(self._t, h, s))

    def values(self, model: Model, h: int) -> Values:
        if model is not self.model or h > self.horizon:
            return super().values(model, h)
        if h not in self._values:
            self._values[h] = Lazy(
                model.states, lambda s: optimal_values(model, h)[s] - self.gap(model, h, s)
            )
        return self._values[h]
