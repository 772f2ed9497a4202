"""Learners in stationary models with Bernoulli rewards, and expectations over all histories.

A learner is `fun (h, a) => E`: the probability of action `a` after the history `h`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from flint import fmpq

from pycheck.checker.builtins.distributions import require_distribution
from pycheck.checker.builtins.long_run import stationary
from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.mdp.model import Layer
from pycheck.numbers import arithmetic
from pycheck.numbers.domains import has_value
from pycheck.numbers.logic import all_of, compare
from pycheck.numbers.rationals import ONE, ZERO
from pycheck.numbers.terms import Real


class Step(NamedTuple):
    action: int
    reward: int
    successor: int


@dataclass(frozen=True)
class History:
    noun: ClassVar[str] = "a history"
    start: int
    steps: tuple[Step, ...] = ()

    def state(self, t: int) -> int:
        return self.steps[t - 1].successor if t else self.start


class _Interaction:
    """A learner acting in a model."""

    def __init__(self, site: Site, M: Value, learner: Value) -> None:
        self._site = site
        self.layer: Layer = stationary(site, M).layer(1)
        self._learner: Callable[..., Value] = site.function(learner, "the learner", "h", "a")

    def next_steps(self, history: History) -> Iterator[tuple[Step, Real]]:
        """Each step that may follow, with its conditional probability."""
        site, state = self._site, history.state(len(history.steps))
        actions = self.layer.available(state)
        chances = [site.real(self._learner(history, fmpq(a)), "a probability") for a in actions]
        require_distribution(site, chances, [f"the learner's step {len(history.steps)}"])
        for action, chance in zip(actions, chances, strict=True):
            if chance == 0:
                continue
            mean = self.layer.reward_of(state, action)
            is_chance = all_of([compare(ZERO, "<=", mean), compare(mean, "<=", ONE)])
            site.require(is_chance, f"the mean reward of ({state}, {action}) is outside [0, 1]")
            for reward, luck in ((0, ONE - mean), (1, mean)):
                for successor, move in self.layer.successors(state, action) if luck != 0 else ():
                    yield Step(action, reward, successor), chance * luck * move

    def histories(self, start: int, length: int) -> Iterator[tuple[History, Real]]:
        pending: list[tuple[History, Real]] = [(History(start), ONE)]
        while pending:
            history, probability = pending.pop()
            self._site.context.budget.spend(1 + len(history.steps))
            if len(history.steps) == length:
                yield history, probability
                continue
            possible = compare(probability, "!=", ZERO)
            with self._site.context.assuming(possible):
                for step, chance in self.next_steps(history):
                    # Unguarded, p * (q/p) would cancel to q, also where p is 0.
                    if not isinstance(chance, fmpq) and has_value(chance) is not True:
                        chance = arithmetic.conditional(possible, chance, ZERO)
                    pending.append((History(start, (*history.steps, step)), probability * chance))


def expectation(site: Site, M: Value, learner: Value, s: Value, T: Value, f: Value) -> Real:
    """Of `f` over the histories of `T` steps from `s`. It is not read where these cannot occur."""
    interaction = _Interaction(site, M, learner)
    start = site.integer(s, "the state", 0, interaction.layer.states - 1)
    quantity = site.function(f, "the quantity", "h")
    terms = []
    for history, probability in interaction.histories(start, site.integer(T, "the length", 0)):
        possible = site.context.resolve(compare(probability, "!=", ZERO))
        if possible is not False:
            with site.context.assuming(possible):
                value = site.real(quantity(history), "the quantity")
                if not isinstance(value, fmpq):
                    value = arithmetic.conditional(possible, value, ZERO)
                terms.append(probability * value)
    return arithmetic.add(*terms)


def likelihood(site: Site, M: Value, learner: Value, h: Value) -> Real:
    """The probability of a history, given its start."""
    interaction, history = _Interaction(site, M, learner), site.expect(h, History)
    site.integer(fmpq(history.start), "the state", 0, interaction.layer.states - 1)
    probability: Real = ONE
    for t, step in enumerate(history.steps):
        possible = dict(interaction.next_steps(History(history.start, history.steps[:t])))
        if step not in possible:
            return ZERO
        probability *= possible[step]
    return probability


def steps(site: Site, h: Value) -> fmpq:
    return fmpq(len(site.expect(h, History).steps))


def state_at(site: Site, h: Value, t: Value) -> fmpq:
    history = site.expect(h, History)
    return fmpq(history.state(site.integer(t, "the time", 0, len(history.steps))))


def action_at(site: Site, h: Value, t: Value) -> fmpq:
    return fmpq(_step(site, h, t).action)


def reward_at(site: Site, h: Value, t: Value) -> fmpq:
    return fmpq(_step(site, h, t).reward)


def _step(site: Site, h: Value, t: Value) -> Step:
    taken = site.expect(h, History).steps
    return taken[site.integer(t, "the time", 0, len(taken) - 1)]


BUILTINS = {
    "expectation": expectation,
    "likelihood": likelihood,
    "steps": steps,
    "state_at": state_at,
    "action_at": action_at,
    "reward_at": reward_at,
}
