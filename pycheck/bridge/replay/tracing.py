"""An evaluator that remembers how values arose, so that Lean is asked the same question.

The checker's evaluator returns a value of a model as a bare number when it is rational, and a
theorem about that number would say nothing about the model.
"""

from collections.abc import Mapping
from inspect import signature

from pycheck.bridge.replay.notation import Untranslatable
from pycheck.checker.context import Context
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.values import Builtin, Value
from pycheck.errors import Place
from pycheck.mdp.model import Model
from pycheck.mdp.policies import Policy
from pycheck.numbers.enclosure import enclose
from pycheck.numbers.terms import Quantity, Real

_SIMULATED = {"V", "Q", "Vstar", "Qstar", "gap", "advantage", "prob"}
_READ_OFF = {"horizon", "states", "actions", "reward", "transition"}
"""What stands in a model's definition needs no proof."""
_POLICIES = {"uniform", "optimal", "npg", "policy", "Policy"}


class Simulated(Quantity):
    """The result of a built-in that Lean's simulator has too."""

    def __init__(self, function: str, arguments: Mapping[str, Value], value: Real) -> None:
        super().__init__(
            function,
            lambda bits: enclose(value, bits),
            value.expand if isinstance(value, Quantity) else lambda: value,
        )
        self.function, self.arguments, self.value = function, arguments, value


class Trace:
    """What the evaluators of one file have seen."""

    def __init__(self) -> None:
        self.iterates: dict[Policy, tuple[Real, int]] = {}
        """The step size and the number of steps behind each policy of NPG."""
        self.simulated: dict[object, Simulated] = {}


class TracingEvaluator(Evaluator):
    def __init__(self, context: Context, trace: Trace) -> None:
        super().__init__(context)
        self._trace = trace

    def _call_builtin(
        self, function: Builtin, arguments: list[Value], keywords: Mapping[str, Value], place: Place
    ) -> Value:
        name, given = function.name, [*arguments, *keywords.values()]
        if name in _READ_OFF or not any(isinstance(value, Model | Policy) for value in given):
            return super()._call_builtin(function, arguments, keywords, place)
        if name not in _SIMULATED | _POLICIES:
            raise Untranslatable(f"Lean's simulator has no `{name}`")
        result = super()._call_builtin(function, arguments, keywords, place)
        site = self._site(place)
        bound = signature(function.implementation).bind(site, *arguments, **keywords).arguments
        del bound["site"]
        if name == "npg":
            if not isinstance(bound["eta"], Real):
                raise Untranslatable("Lean's NPG has one step size for all steps")
            self._trace.iterates[result] = bound["eta"], site.integer(bound["T"], "T", 0)
        if name in _POLICIES:
            return result
        for index in bound.keys() & {"h", "s", "a"}:
            bound[index] = site.integer(bound[index], index, 0)
        key = name, *bound.values()
        return self._trace.simulated.setdefault(key, Simulated(name, bound, result))
