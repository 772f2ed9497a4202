"""Searches for the models and parameters at which an expression is largest, and certifies them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from copy import deepcopy
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Decimal
from fractions import Fraction
from functools import partial
from math import ceil, inf
from threading import Lock

from flint import fmpq
from numpy.random import default_rng

from pycheck.checker.constants import constant
from pycheck.checker.context import Context
from pycheck.checker.evaluator import Evaluator
from pycheck.checker.judge import Outcome, finding_at
from pycheck.checker.problem import POINT_STEPS, Point, Problem
from pycheck.checker.values import written
from pycheck.checker.verdicts import Verdict
from pycheck.display import Displayed, brief
from pycheck.errors import Source
from pycheck.evaluation import definitions_for
from pycheck.language import syntax
from pycheck.language.certificate import Definition, Statement
from pycheck.language.parser import parse_expression
from pycheck.numbers.digits import certified_digits
from pycheck.search.counterexamples import COSTLY_POINTS, SAMPLING_STEPS
from pycheck.search.expedition import Climb, Plan, Summit, expedition
from pycheck.search.landscape import Aim
from pycheck.search.sampling import Sampler
from pycheck.search.saving import example_certificate
from pycheck.search.shrinking import shrink
from pycheck.search.sketch import UNREADABLE
from pycheck.search.tables import MOST_ENTRIES
from pycheck.verification import DEFAULTS, PathLike, Settings
from pycheck.workers import Stopped, run_job, run_jobs

_PLAN = Plan(climbs=8, work=70_000, rounds=12, patience=3, gain=3e-3, quorum=7)
_AIM = Aim(relative=False, shuns_ties=False)
_DIGITS, _KEPT_DIGITS = 10, 4
_GIVEN_UP = Decimal("0.0002")
"""The share of the best value that may be traded for simpler numbers."""
_ONE_CLIMB_AT_A_TIME = Lock()
"""Terms and Arb's precision belong to the process, and an executor may run threads."""


@dataclass(frozen=True, repr=False)
class Optimum(Displayed):
    """The best case found. That it is attained is certified; that nothing is better is not."""

    value: str
    """Exact if it is a short fraction, and otherwise certified digits."""
    point: Mapping[str, str]
    certificate: str
    """Stands alone, and claims the value to four digits."""

    def __float__(self) -> float:
        return float(Fraction(self.value))

    def __repr__(self) -> str:
        values = ", ".join(f"{name} = {brief(text, 40)}" for name, text in self.point.items())
        return f"<Optimum: {self.value} at {values}>"


class NothingFound(Exception):
    """No point could be certified. The message says why."""


def maximize(
    expression: str,
    over: str,
    *,
    minimize: bool = False,
    imports: Iterable[PathLike] = (),
    values: Mapping[str, object] | None = None,
    settings: Settings = DEFAULTS,
    executor: Executor | None = None,
) -> Optimum:
    """`over` is what follows a `forall`, such as `eta in Real, T in 1..9 where eta > 0`.

    The climbs run in `settings.jobs` processes, or on `executor`; the result is the same.
    """
    goal = _Goal.read(expression, over, minimize, imports, values)
    problem = Problem(goal.bounded("<=", "0"), settings.effort)
    random = default_rng(abs(settings.seed))
    starts = list(Sampler(problem, random, daring=True).points(COSTLY_POINTS, SAMPLING_STEPS))
    plan = replace(
        _PLAN,
        rounds=ceil(_PLAN.rounds * settings.effort),
        patience=ceil(_PLAN.patience * settings.effort),
        quorum=_PLAN.quorum if settings.effort <= 1 else None,
    )
    run = partial(_run_climbs, problem, settings, executor)
    *_, summits = [], *expedition(problem, starts, [_AIM], plan, random, run)
    answer = run_job(partial(_certified, goal, problem, starts, summits), settings.time_limit)
    if isinstance(answer, Stopped):
        raise NothingFound(answer.reason)
    return answer


def _run_climbs(
    problem: Problem, settings: Settings, executor: Executor | None, climbs: Sequence[Climb]
) -> Iterator[Summit]:
    job = partial(_climb, problem, climbs)
    if executor:
        yield from executor.map(job, range(len(climbs)))
        return
    for answer in run_jobs(job, len(climbs), settings.jobs, settings.time_limit):
        yield Summit({}, -inf) if isinstance(answer, Stopped) else answer


def _climb(problem: Problem, climbs: Sequence[Climb], index: int) -> Summit:
    # A copy has no remembered values, so a climb's cost does not depend on which ran before it.
    with _ONE_CLIMB_AT_A_TIME:
        return climbs[index].run(deepcopy(problem))


@dataclass(frozen=True)
class _Goal:
    objective: syntax.Expression
    variables: syntax.Quantifier
    uses: Mapping[str, Definition]
    minimize: bool
    over: str

    @classmethod
    def read(
        cls,
        expression: str,
        over: str,
        minimize: bool,
        imports: Iterable[PathLike],
        values: Mapping[str, object] | None,
    ) -> _Goal:
        objective = parse_expression(Source("<expression>", expression))
        variables = parse_expression(Source("<variables>", f"forall {over}: 0"))
        assert isinstance(variables, syntax.Quantifier)
        uses = definitions_for(replace(variables, body=objective), imports, values)
        return cls(objective, variables, uses, minimize, over)

    def bounded(self, relation: str, limit: str) -> Statement:
        """That the objective is below or above a limit, where above means better."""
        if self.minimize:
            relation = relation.translate(str.maketrans("<>", "><"))
        sides = self.objective, parse_expression(Source("<limit>", limit))
        place = self.objective.place
        formula = replace(self.variables, body=syntax.Comparison(place, sides, (relation,)))
        return Statement(
            syntax.Assertion(place, "claim", "best_case", formula, (), "", ""), self.uses, {}
        )

    def nearly(self, value: str) -> str:
        """A short decimal that is a little worse than a value."""
        sign = -1 if self.minimize else 1
        above, _, below = value.partition("/")
        number = sign * Decimal(above) / Decimal(below or 1)
        number -= abs(number) * _GIVEN_UP
        unit = Decimal(1).scaleb(number.adjusted() + 1 - _KEPT_DIGITS)
        return f"{(sign * number.quantize(unit, ROUND_FLOOR) + 0).normalize():g}"


def _certified(
    goal: _Goal, problem: Problem, starts: Sequence[Point], summits: Sequence[Summit]
) -> Optimum:
    def value_at(point: Point) -> str | None:
        evaluator = Evaluator(Context(problem.budget("evaluation", POINT_STEPS)))
        try:
            value = evaluator.real(goal.objective, problem.names(point))
        except UNREADABLE:
            return None
        if isinstance(value, fmpq) and value.height_bits() < 64:
            return str(value)
        # No enclosure settles the digits of a short decimal in disguise; that takes algebra.
        if digits := certified_digits(value, _DIGITS):
            return digits
        exact = constant(goal.objective, problem.names(point), _DIGITS, problem.effort)
        return exact.text if exact.verdict is Verdict.PROVED else None

    for summit in summits:
        for point in summit.points(problem, (1e-14, 1e-9, 1e-4)):
            if (value := value_at(point)) is None:
                continue
            limit = goal.nearly(value)
            worse = Problem(goal.bounded("<", limit), problem.effort)
            reaches = partial(_is_false, worse)
            if reaches(point):
                if simpler_value := value_at(simpler := shrink(worse, point, reaches)):
                    point, value = simpler, simpler_value
                texts = {name: written(each) for name, each in point.items()}
                word = "least" if goal.minimize else "greatest"
                heading = f"The {word} value that a search found, over\n{goal.over}"
                certificate = example_certificate(goal.bounded(">=", limit), texts, heading)
                return Optimum(value, texts, certificate)
    raise NothingFound(_obstacle(problem, starts))


def _obstacle(problem: Problem, starts: Sequence[Point]) -> str:
    if not starts:
        limit = f"a model may have {MOST_ENTRIES:,} transition probabilities"
        return f"no point was found that meets the hypotheses ({limit})"
    case = problem.at(starts[0])
    reasons = [f"{asked.reason} at {asked.place}" for asked in case.obligations]
    return "no point was found at which the expression has a value" + "".join(
        f": {reason}" for reason in reasons[-1:]
    )


def _is_false(problem: Problem, point: Point) -> bool:
    finding = finding_at(problem, point, lambda _: False, testing=True)
    return finding is not None and finding.outcome is Outcome.FALSE
