"""NPG's iterates as policies whose probabilities and values are lazy exact numbers."""

from collections.abc import Callable, Sequence
from itertools import islice, repeat

from flint import arb, ctx

from pycheck.mdp import number_systems
from pycheck.mdp.induction import Values
from pycheck.mdp.model import Model
from pycheck.mdp.policies import Choice, Policy, uniform
from pycheck.mdp.reference import Evaluated, Number, Reference
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.terms import Quantity, Real, Term

Steps = Real | Sequence[Real]
"""One step size, or that of each step: item t leads from iterate t to iterate t + 1."""

_MAX_EXPANDED_WORK = 20_000


class Run:
    def __init__(self, model: Model, steps: Steps) -> None:
        self.model, self.steps = model, steps
        numbers = [v for layer in model.layers for v in layer.values]
        numbers += [steps] if isinstance(steps, Real) else steps
        self.is_closed = not any(isinstance(v, Term) and v.free for v in numbers)
        self._iterates: dict[int, Iterate] = {}
        self._simulated: dict[int, list[Evaluated]] = {}
        self._quantities: dict[str, Real] = {}

    def iterate(self, t: int) -> Policy:
        return self._iterates.setdefault(t, Iterate(self, t)) if t else uniform(self.model)

    def _at(self, t: int, bits: int) -> Evaluated:
        if len(self._simulated.get(bits, ())) <= t:
            last = max(self._iterates) if bits else t
            sizes = repeat(self.steps) if isinstance(self.steps, Real) else self.steps
            work = sum(len(layer.successor) for layer in self.model.layers) * last
            if not bits and work > _MAX_EXPANDED_WORK:
                raise OutOfBudget("the run is too long to write out exactly")
            system = number_systems.arb_balls() if bits else number_systems.terms()
            with ctx.workprec(bits + 4 * last + 2):
                steps = map(system.number, islice(sizes, last))
                self._simulated[bits] = list(Reference(self.model, system).iterates(steps))
        return self._simulated[bits][t]

    def number(self, label: str, t: int, read: Callable[[Evaluated], Number]) -> Real:
        def expand() -> Real:
            value: Real = read(self._at(t, 0))
            return value

        if not self.is_closed:
            return expand()
        if label not in self._quantities:
            self._quantities[label] = Quantity(
                label, lambda bits: arb(read(self._at(t, bits))), expand
            )
        return self._quantities[label]


class Iterate(Policy):
    def __init__(self, run: Run, t: int) -> None:
        super().__init__(run.model)
        self._run, self._t = run, t

    def choice(self, h: int, s: int) -> Choice:
        return {a: self._probability(h, s, a) for a in self.model.layer(h).available(s)}

    def _probability(self, h: int, s: int, a: int) -> Real:
        label = f"prob(π_{self._t}, {h}, {s}, {a})"
        return self._run.number(label, self._t, lambda at: at.policy[h, s][a])

    def values(self, model: Model, h: int) -> Values:
        if model is not self.model or h > self.horizon:
            return super().values(model, h)
        return [self._value(h, s) for s in range(model.states)]

    def _value(self, h: int, s: int) -> Real:
        return self._run.number(f"V(π_{self._t}, {h}, {s})", self._t, lambda at: at.V[h, s])


def run(model: Model, steps: Steps) -> Run:
    key = (Run, steps if isinstance(steps, Real) else tuple(steps))
    found: Run = model.derived.get(key) or model.derived.setdefault(key, Run(model, steps))
    return found
