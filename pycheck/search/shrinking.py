"""Makes a counterexample easier to read, one accepted change at a time."""

from collections.abc import Callable, Iterator
from math import isfinite

from flint import fmpq

from pycheck.checker.problem import Point, Problem
from pycheck.checker.values import Domain, Numbers, Value
from pycheck.numbers.arithmetic import NoValue
from pycheck.numbers.terms import Real, Var
from pycheck.search.floats import to_float
from pycheck.search.fractions import complexity, roundings
from pycheck.search.sketch import sketch

_FAVOURITES = [*map(fmpq, (0, 1, -1, 2, -2, 3, 4, 5, 10, 100, 1000)), fmpq(1, 2), fmpq(-1, 2)]
_FAVOURITES += [fmpq(1, denominator) for denominator in (3, 4, 10, 100)]
_TRIALS = 400
_TRIALS_FOR_A_NUMBER = 40


def shrink(problem: Problem, point: Point, fails: Callable[[Point], bool]) -> Point:
    def unknown(name: str, domain: Domain) -> Value:
        numeric = isinstance(domain, Numbers) and isinstance(point.get(name), Real)
        return (
            Var(name, domain.integer)
            if numeric and isinstance(domain, Numbers)
            else point.get(name)
        )

    if len(point) < len(problem.binders):
        return point
    outline = sketch(problem, unknown)
    if not all(
        isinstance(value, Var) or value is point[name] for name, value in outline.point.items()
    ):
        return point
    values: dict[Var, Real] = {variable: point[variable.name] for variable in outline.unknowns}
    trials, changed = 0, True
    while changed and trials < _TRIALS:
        changed = False
        for variable in values:
            for value in simpler(values[variable], variable.integer):
                trials += 1
                try:
                    candidate = outline.at(values | {variable: value})
                except NoValue:
                    continue
                if fails(candidate):
                    point, values[variable], changed = candidate, value, True
                    break
    return point


def simpler(value: Real, integer: bool) -> Iterator[fmpq]:
    """Numbers that are simpler than this one, the simplest first."""
    number = to_float(value)
    nearby = [*roundings(number), *roundings(number / 2)] if isfinite(number) else []
    if isinstance(value, fmpq):
        nearby += [-value, value - 1, value + 1]
    options = sorted({*_FAVOURITES, *nearby}, key=complexity)
    if isinstance(value, fmpq):
        options = [option for option in options if complexity(option) < complexity(value)]
    return iter(
        [option for option in options if option.q == 1 or not integer][:_TRIALS_FOR_A_NUMBER]
    )
