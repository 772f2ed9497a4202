"""Evaluates a statement whose models or step sizes are unknowns.

The checker's own built-ins turn everything but NPG into terms. What is asked of an NPG iterate
becomes a `Probe`, which the batched simulator answers.
"""

from collections.abc import Collection, Sequence

import numpy as np

from pycheck.checker.builtins.policies import step_sizes, with_horizon
from pycheck.checker.builtins.policy_values import q_value
from pycheck.checker.calls import BuiltinCall
from pycheck.checker.context import Intractable
from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.mdp.induction import Values
from pycheck.mdp.model import UNAVAILABLE, Model
from pycheck.mdp.policies import Choice, Policy, uniform
from pycheck.numbers import arithmetic
from pycheck.numbers.estimates import Batch, Floats, Probe
from pycheck.numbers.terms import Real, Var, variables
from pycheck.search.simulation import Simulation
from pycheck.search.tables import model_table

_MOST_WORK = 400_000


class TracedRun:
    """NPG on one model, for as many steps as the statement asks about."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.steps: list[Real] = []
        self.iterates: dict[int, Policy] = {}
        self._table = model_table(model, model.horizon)
        self._probes: dict[tuple[str, tuple[int, ...]], Probe] = {}

    @property
    def work(self) -> int:
        return len(self.steps) * self._table[..., 0].size

    @property
    def top(self) -> int:
        """The first layer that the statement asks about, counted from 0."""
        return min((at[1] for _, at in self._probes), default=0)

    def probe(self, quantity: str, t: int, layer: int, state: int, *action: int) -> Real:
        def compute(batch: Batch) -> Floats:
            return np.asarray(
                getattr(self._simulated(batch), quantity)[layer][*action, :, state, t]
            )

        key = quantity, (t, layer, state, *action)
        return self._probes.setdefault(key, Probe(quantity, compute))

    def _simulated(self, batch: Batch) -> Simulation:
        if self not in batch.shared:
            stack = batch.stacked(self._table.ravel()).T.reshape(-1, *self._table.shape)
            batch.shared[self] = Simulation(stack, self.step_sizes(batch))
        simulation: Simulation = batch.shared[self]
        return simulation

    def step_sizes(self, batch: Batch) -> Floats:
        """A row for each member of the batch."""
        if all(step is self.steps[0] for step in self.steps):
            return batch.array(self.steps[0])[:, None].repeat(len(self.steps), axis=1)
        return batch.stacked(self.steps).T


class _Iterate(Policy):
    def __init__(self, run: TracedRun, t: int) -> None:
        super().__init__(run.model)
        self._run, self._t = run, t

    def choice(self, h: int, s: int) -> Choice:
        actions = range(self.model.actions)
        return {a: self._run.probe("probabilities", self._t, h - 1, s, a) for a in actions}

    def values(self, model: Model, h: int) -> Values:
        if model is not self.model or h > self.horizon:
            return super().values(model, h)
        return [self._run.probe("values", self._t, h - 1, s) for s in range(model.states)]

    def gap(self, model: Model, h: int, s: int) -> Real:
        if model is not self.model or h > self.horizon:
            return super().gap(model, h, s)
        return self._run.probe("gaps", self._t, h - 1, s)


class Tracer:
    """An evaluator's hook."""

    def __init__(self, unknowns: Collection[Var]) -> None:
        """Only what depends on the unknowns is traced: the checker may remember anything else."""
        self.runs: list[TracedRun] = []
        self._unknowns = unknowns

    def __call__(self, call: BuiltinCall) -> Value:
        if call.function.name not in ("npg", "logit"):
            return call.result()
        M, eta, T, *choice = call.by_name().values()
        model, steps = _model_and_steps(call.site, M, eta, T)
        if not self._is_unknown(model, steps):
            return call.result()
        if call.function.name == "npg":
            return self._iterate(model, steps)
        iterates = [self._iterate(model, steps[:t]) for t in range(len(steps))]
        q_values = [q_value(call.site, M, iterate, *choice) for iterate in iterates]
        return arithmetic.add(*map(arithmetic.multiply, steps, q_values, strict=True))

    def _is_unknown(self, model: Model, steps: Sequence[Real]) -> bool:
        entries = [value for layer in model.layers for value in layer.values]
        return any(variable in self._unknowns for variable in variables(*steps, *entries))

    def _iterate(self, model: Model, steps: list[Real]) -> Policy:
        if not steps:
            return uniform(model)
        work = len(steps) * (model.horizon or 1) * model.states**2 * model.actions
        if work > _MOST_WORK or any(UNAVAILABLE in layer.reward for layer in model.layers):
            raise Intractable("the model is not small and dense")
        for run in self.runs:
            if run.model is model and run.steps[: len(steps)] == steps[: len(run.steps)]:
                break
        else:
            self.runs.append(run := TracedRun(model))
        run.steps = max(run.steps, steps, key=len)
        return run.iterates.setdefault(len(steps), _Iterate(run, len(steps)))


def _model_and_steps(site: Site, M: Value, eta: Value, T: Value) -> tuple[Model, list[Real]]:
    model, count = with_horizon(site, M)[0], site.integer(T, "the iterate", 0)
    site.context.budget.spend(count)
    steps = step_sizes(site, eta, count)
    return model, [steps] * count if isinstance(steps, Real) else list(steps)
