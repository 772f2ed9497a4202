"""The values of a sketch's unknowns that meet its hypotheses, as rows of floats."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pycheck.numbers.arithmetic import NoValue
from pycheck.numbers.binding import substitute
from pycheck.numbers.budget import OutOfBudget
from pycheck.numbers.estimates import Batch, Floats, to_float
from pycheck.numbers.sign import Effort, resolve
from pycheck.numbers.terms import Compare, Formula, Real, Var, variables, walk
from pycheck.search.fractions import FLOAT_NOISE, near
from pycheck.search.margins import margin
from pycheck.search.sketch import Sketch
from pycheck.search.solving import zeros

_TRIES = 12
_REPAIRS = 6
_MOST_EDGES = 12
_AT_AN_EDGE = 1e-12


class Region:
    def __init__(self, sketch: Sketch, menus: Mapping[Var, Floats], daring: bool) -> None:
        """Each unknown takes values from its menu, or near where a comparison changes.

        A `daring` region also comes very close to those edges, and goes far beyond them.
        """
        self.sketch, self.unknowns, self._menus = sketch, sketch.unknowns, menus
        self.hypotheses = list(filter(sketch.is_numeric, sketch.hypotheses))
        self._steps = np.array([1 / 2, 1, 1, 2, *[1e-9, 1e-3, 1 / 10, 1 / 4, 10, 1000] * daring])
        self._edges = {unknown: sketch.edges(unknown)[:_MOST_EDGES] for unknown in self.unknowns}

    def batch(self, rows: Floats, others: Iterable[Var] = ()) -> Batch:
        """The last axis of `rows` runs over the unknowns, and then over the other variables."""
        values = dict(zip([*self.unknowns, *others], np.moveaxis(rows, -1, 0), strict=True))
        free = Batch(values, rows.shape[:-1])
        values |= {variable: free.array(term) for variable, term in self.sketch.solved.items()}
        return Batch(values, free.shape)

    def unmet(self, rows: Floats) -> NDArray[np.bool_]:
        return shortfall(self.batch(rows), self.hypotheses) > 0

    def draw(self, random: Generator, count: int) -> Floats:
        """Rows that mostly meet the hypotheses: each unknown in turn takes a value that fits."""
        rows = np.zeros((count, len(self.unknowns)))
        for column, unknown in enumerate(self.unknowns):
            rows[:, column] = random.choice(self._menus[unknown], count)
        for column in range(len(self.unknowns)):
            known = set(self.unknowns[: column + 1])
            readable = [given for given in self.hypotheses if set(variables(given)) <= known]
            rows = self._refitted(random, rows, column, readable)
        for _ in range(_REPAIRS):
            unmet = self.unmet(rows)
            for column in random.permutation(len(self.unknowns)).tolist() if unmet.any() else ():
                rows[unmet] = self._refitted(random, rows[unmet], column, self.hypotheses)
        return rows

    def _refitted(
        self, random: Generator, rows: Floats, column: int, hypotheses: list[Formula]
    ) -> Floats:
        options = self._options(random, rows, self.unknowns[column])
        trials = np.repeat(rows[None], len(options), axis=0)
        trials[..., column] = np.where(np.isfinite(options), options, rows[:, column])
        # Noise breaks the ties, and lets a row leave a corner where no one change helps.
        cost = shortfall(self.batch(trials), hypotheses) + random.random(options.shape) / 2
        cost[_TRIES:] += random.random(len(rows)) / 3
        return np.asarray(trials[cost.argmin(axis=0), np.arange(len(rows))])

    def _options(self, random: Generator, rows: Floats, unknown: Var) -> Floats:
        """Values from the menu, then values at, beside and between the edges."""
        options = [random.choice(self._menus[unknown], (_TRIES, len(rows)))]
        if self._edges[unknown]:
            batch = self.batch(rows)
            edges = np.array([batch.array(edge) for edge in self._edges[unknown]])
            step = random.choice(self._steps, edges.shape)
            with np.errstate(all="ignore"):
                beside = [np.floor(edges - step), np.ceil(edges + step)]
                if unknown.integer:
                    options += [
                        *beside,
                        np.floor(edges + _AT_AN_EDGE),
                        np.ceil(edges - _AT_AN_EDGE),
                    ]
                else:
                    ordered = np.sort(edges, axis=0)
                    share = random.choice([1 / 2, 1 / 2, 1 / 3, 1 / 10, 9 / 10], len(rows))
                    between = ordered[:-1] + share * np.diff(ordered, axis=0)
                    options += [*beside, edges, edges - step, edges + step, between]
        return np.concatenate(options)

    def exact(self, row: Floats, tolerance: float = FLOAT_NOISE) -> dict[str, Real] | None:
        """The numbers that a row stands for. On an irrational edge, a value is a closed term."""
        values: dict[Var, Real] = {
            unknown: near(number, FLOAT_NOISE if unknown.integer else tolerance)
            for unknown, number in zip(self.unknowns, row.tolist(), strict=True)
        }
        try:
            self._settle_on_edges(row, values)
            return self.sketch.at(values)
        except NoValue, OutOfBudget:
            return None

    def _settle_on_edges(self, row: Floats, values: dict[Var, Real]) -> None:
        movable = [unknown for unknown in reversed(self.unknowns) if not unknown.integer]
        batch = self.batch(row)
        for node in walk(*self.sketch.hypotheses, self.sketch.definedness) if movable else ():
            if not isinstance(node, Compare) or not node.free <= values.keys():
                continue
            if not abs(margin(batch, node)) < _AT_AN_EDGE:
                continue
            if (
                resolve(substitute(Compare.of("==", node.left, node.right), values), Effort.TEST)
                is True
            ):
                continue
            for unknown in movable:
                if (edge := self._edge_at(node, unknown, values)) is not None:
                    values[unknown] = edge
                    movable = [other for other in movable if other not in node.free]
                    break

    def _edge_at(self, comparison: Compare, unknown: Var, values: dict[Var, Real]) -> Real | None:
        for edge in zeros(comparison.slack, unknown):
            with suppress(NoValue):
                closed = substitute(edge, values)
                if np.isclose(to_float(closed), to_float(values[unknown]), rtol=1e-9, atol=0):
                    return closed
        return None


def shortfall(batch: Batch, hypotheses: Iterable[Formula]) -> Floats:
    """0 where the hypotheses are met, and more the further they are from it."""
    total = np.zeros(batch.shape)
    for given in hypotheses:
        room = margin(batch, given)
        total += np.where(room >= 0, 0, 1 - np.fmax(room, -1))
    return total
