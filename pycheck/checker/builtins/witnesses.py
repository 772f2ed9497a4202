"""Solutions that a certificate brings along, which are checked instead of being searched for.

For rational numbers `mdp.bellman` checks them. For any others the same conditions become
obligations, which the proof rules must settle.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from math import lcm
from typing import ClassVar

import numpy as np
from flint import fmpq

from pycheck.checker.builtins.packing import PackedFile
from pycheck.checker.site import Site
from pycheck.checker.values import Items, Value, written
from pycheck.mdp import bellman
from pycheck.mdp.induction import action_value
from pycheck.mdp.model import UNAVAILABLE, Layer, Model
from pycheck.mdp.rows import NotRational, rewarded, transitions
from pycheck.numbers.integers import Fractions, Integers, compact, integers, times
from pycheck.numbers.logic import all_of, any_of, compare
from pycheck.numbers.packed import PackedFractions, unpacked
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.runs import Indices
from pycheck.numbers.terms import Real

_CHECKED = "a witness that meets the Bellman conditions"


@dataclass(frozen=True, eq=False)
class Witness:
    noun: ClassVar[str] = "a witness"
    parts: dict[str, Value]
    denominator: int
    # What has passed outright. Obligations depend on their guards, so they are raised each time.
    _gains: dict[Model, Sequence[Real]] = field(default_factory=dict)
    _times: dict[tuple[Model, int], bellman.HittingTimes] = field(default_factory=dict)

    def gains(self, site: Site, model: Model) -> Sequence[Real]:
        site.context.note(_CHECKED)
        if model in self._gains:
            return self._gains[model]
        asked = len(site.context.obligations)
        gain, bias = (self._values(site, model, name) for name in ("gain", "bias"))
        policy, layer = self._policy(site, model), model.layer(1)
        try:
            common_gain, common_bias = _over_one_denominator(gain, bias)
            with _failing_as_undefined(site):
                bellman.check_gain(rewarded(layer), common_gain, common_bias, policy)
            if len(site.context.obligations) == asked:
                self._gains[model] = gain
        except NotRational:
            _oblige_gain(site, layer, gain, bias, policy)
        return gain

    def hitting_times(self, site: Site, model: Model, target: int) -> bellman.HittingTimes:
        site.context.note(_CHECKED)
        if (model, target) in self._times:
            return self._times[model, target]
        asked = len(site.context.obligations)
        proposed, layer = self._values(site, model, "times"), model.layer(1)
        try:
            (common,) = _over_one_denominator(proposed)
            with _failing_as_undefined(site):
                found = bellman.check_hitting_times(transitions(layer), target, common)
            if len(site.context.obligations) == asked:
                self._times[model, target] = found
        except NotRational:
            _oblige_times(site, layer, target, proposed)
            found = bellman.HittingTimes(proposed, np.ones(model.states, bool))
        return found

    def _values(self, site: Site, model: Model, name: str) -> Sequence[Real]:
        if name not in self.parts:
            raise site.error(f"the witness has no `{name}`")
        return _for_each_state(site, self.parts[name], name, model.states, self.denominator)

    def _policy(self, site: Site, model: Model) -> Indices:
        given = _for_each_state(site, self.parts["policy"], "policy", model.states, 1)
        if isinstance(given, Fractions) and given.numerators.dtype != object:
            policy = given.numerators
        else:
            policy = np.array([site.integer(a, "an action", 0, model.actions - 1) for a in given])
        rows = np.arange(model.states) * model.actions + policy.clip(0, model.actions - 1)
        missing = (rows % model.actions != policy) | (model.layer(1).reward[rows] == UNAVAILABLE)
        if missing.any():
            state = missing.argmax()
            raise site.undefined(f"state {state} does not have action {policy[state]}")
        return policy

    def __str__(self) -> str:
        parts = [f"{name} = {written(part)}" for name, part in self.parts.items()]
        return f"witness({', '.join(parts)}, denominator = {fmpq(self.denominator)})"


def witness(
    site: Site,
    *,
    gain: Value = None,
    bias: Value = None,
    policy: Value = None,
    times: Value = None,
    denominator: Value = ONE,
) -> Witness:
    named = {"gain": gain, "bias": bias, "policy": policy, "times": times}
    parts = {name: part for name, part in named.items() if part is not None}
    if set(parts) not in ({"gain", "bias", "policy"}, {"times"}):
        raise site.error("a witness has `gain`, `bias` and `policy`, or else `times`")
    return Witness(parts, site.integer(denominator, "the denominator", 1))


def _for_each_state(
    site: Site, part: Value, name: str, states: int, denominator: int
) -> Sequence[Real]:
    """A part is one number for all states, a list, a function, a string of integers, or packed."""
    values: Sequence[Real]
    if isinstance(part, PackedFile):
        if (numerators := part.split(states)) is None:
            size = f"{len(part.content):,} bytes"
            raise site.undefined(f"the witness's `{name}` has {size}, not {states} packed integers")
        values = PackedFractions(numerators, denominator)
    elif isinstance(part, str):
        try:
            values = Fractions(_spelt(part), denominator)
        except ValueError:
            raise site.error(f"the witness's `{name}` is not a string of integers") from None
    elif isinstance(part, fmpq) and part.q == 1:
        values = Fractions(integers([int(part.p)]).repeat(states), denominator)
    elif isinstance(part, Real):
        values = [part / denominator] * states
    elif isinstance(part, Items):
        values = [site.real(item) / denominator for item in part.values]
    else:
        at = site.function(part, f"the witness's `{name}`", "s")
        values = [site.real(at(fmpq(state))) / denominator for state in range(states)]
    if len(values) != states:
        raise site.undefined(f"the witness's `{name}` has {len(values)} values for {states} states")
    return values


def _spelt(text: str) -> Integers:
    """numpy reads short decimals several times faster than Python does."""
    if re.fullmatch("[-0-9][-0-9 ]*+", text):
        with suppress(ValueError):
            return compact(np.loadtxt([text], np.int64, ndmin=1))
    return integers([int(word, 0) for word in text.split()])


def _over_one_denominator(*parts: Sequence[Real]) -> list[bellman.Proposed]:
    each = [part if isinstance(part, bellman.Proposed) else _fractions(part) for part in parts]
    common = lcm(*{part.denominator for part in each})
    return [
        part
        if part.denominator == common
        else Fractions(times(unpacked(part.numerators), common // part.denominator), common)
        for part in each
    ]


def _fractions(values: Sequence[Real]) -> Fractions:
    rationals = [value for value in values if isinstance(value, fmpq)]
    if len(rationals) < len(values):
        raise NotRational
    common = lcm(*{int(value.q) for value in rationals})
    return Fractions(integers([int((value * common).p) for value in rationals]), common)


@contextmanager
def _failing_as_undefined(site: Site) -> Iterator[None]:
    try:
        yield
    except bellman.Violation as error:
        raise site.undefined(f"the witness fails: {error}") from None


def _oblige_gain(
    site: Site, layer: Layer, gain: Sequence[Real], bias: Sequence[Real], policy: Indices
) -> None:
    for s in range(layer.states):
        for a in layer.available(s):
            drift = _expected(layer, s, a, gain) - gain[s]
            surplus = action_value(layer, s, a, bias) - gain[s] - bias[s]
            if a == policy[s]:
                holds = all_of([compare(drift, "==", ZERO), compare(surplus, "==", ZERO)])
            else:
                no_better = any_of([compare(drift, "<", ZERO), compare(surplus, "<=", ZERO)])
                holds = all_of([compare(drift, "<=", ZERO), no_better])
            site.require(holds, f"the witness fails for action {a} in state {s}")


def _oblige_times(site: Site, layer: Layer, target: int, proposed: Sequence[Real]) -> None:
    site.require(compare(proposed[target], "==", ZERO), "the witness's time at the target is not 0")
    for s in range(layer.states):
        if s != target:
            options = [_expected(layer, s, a, proposed) + 1 for a in layer.available(s)]
            least = all_of(compare(proposed[s], "<=", option) for option in options)
            attained = any_of(compare(proposed[s], "==", option) for option in options)
            site.require(all_of([least, attained]), f"the witness fails in state {s}")


def _expected(layer: Layer, state: int, action: int, values: Sequence[Real]) -> Real:
    return sum((p * values[n] for n, p in layer.successors(state, action)), ZERO)


BUILTINS = {"witness": witness}
