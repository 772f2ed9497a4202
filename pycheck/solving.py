"""Solves a model file exactly, and writes the answer with its witness as a certificate."""

import operator
import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import fmpq

from pycheck.display import Displayed, brief
from pycheck.errors import InputError
from pycheck.formats.assembly import with_horizon
from pycheck.formats.loading import load_model
from pycheck.mdp import hitting
from pycheck.mdp.gain import optimal_gain
from pycheck.mdp.induction import optimal_values
from pycheck.mdp.model import Model
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.integers import Fractions, Integers
from pycheck.numbers.packed import shortened, unpacked
from pycheck.numbers.terms import Quantity
lazy from pycheck.formats.solution import write_solution


@dataclass(frozen=True, repr=False)
class Solution(Displayed):
    """`function(M, *arguments)` is `value`, where M is the model in `file`."""

    file: Path | None
    options: dict[str, Any]
    notes: tuple[str, ...]
    function: str
    arguments: tuple[int, ...]
    value: fmpq
    witness: dict[str, Integers]
    """By part, integers for all states. A finite horizon has no witness."""
    denominator: int = 1

    @property
    def exact(self) -> Fraction:
        return Fraction(int(self.value.p), int(self.value.q))

    def __repr__(self) -> str:
        return f"<Solution: {self.term()} == {brief(str(self.value))}>"

    def term(self, *more: str) -> str:
        return f"{self.function}({', '.join(['M', *map(str, self.arguments), *more])})"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a certificate that `verify` checks without solving. It refers to the model file.

        Long parts of the witness go into files beside it.
        """
        if self.file is None:
            raise InputError("a certificate needs a model file, but this model came from Python")
        if (path := Path(path)).suffix.lower() != ".cert":
            raise InputError(f"{path}: a certificate's name ends in .cert")
        term = self.term("witness = W") if self.witness else self.term()
        claim = f"{term} == {self.value}"
        write_solution(path, self.file, self.options, self.witness, self.denominator, claim)


def solve(
    file: str | os.PathLike[str] | Model,
    *,
    state: int = 0,
    target: int | None = None,
    **options: Any,
) -> Solution:
    """The gain from `state`; or the time to a `target`; or V* at layer 1, if there is a horizon.

    `file` may also be a model. `options` are those of `load_model`, or for a model only `horizon`.
    Raises `InputError`, and `hitting.NotCommunicating` if the time is infinite.
    """
    if isinstance(file, Model):
        path, model = None, with_horizon(file, **options)
    else:
        path, model = Path(file), load_model(file, **options)
    for role, number in (("state", state), ("target", target)):
        if number is not None and not 0 <= operator.index(number) < model.states:
            raise InputError(f"the {role} is {number}, outside 0..{model.states - 1}")
    if target is not None and model.horizon is not None:
        raise InputError("a hitting time needs a stationary model, but this has a horizon")
    try:
        return Solution(path, options, model.notes, *_answer(model, state, target))
    except OutOfBudget as error:
        raise InputError(str(error)) from None


def _answer(
    model: Model, state: int, target: int | None
) -> tuple[str, tuple[int, ...], fmpq, dict[str, Integers], int]:
    if model.horizon is not None:
        value = optimal_values(model, 1)[state]
        value = value.expand() if isinstance(value, Quantity) else value
        assert isinstance(value, fmpq)
        return "Vstar", (1, state), value, {}, 1
    if target is None:
        found = optimal_gain(model)
        parts = {
            "gain": unpacked(shortened(found.gain.numerators)),
            "bias": found.bias.numerators,
            "policy": found.policy,
        }
        return "gain", (state,), found.gain[state], parts, found.gain.denominator
    reaching = hitting.hitting_times(model, target)
    if not reaching.finite[state]:
        raise hitting.NotCommunicating(hitting.unreachable(state, target))
    times = reaching.times
    assert isinstance(times, Fractions)
    parts = {"times": times.numerators}
    return "hitting_time", (state, target), times[state], parts, times.denominator
