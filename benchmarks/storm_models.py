"""The models of the Storm benchmark, written as DRN files that both tools read."""

import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

Action = tuple[Fraction, dict[int, Fraction]]
"""A reward, and the probability of each successor."""
Family = Callable[[int], Iterator[list[Action]]]
ZERO, ONE = Fraction(0), Fraction(1)


def random_sparse(states: int) -> Iterator[list[Action]]:
    """4 actions with 3 random successors each; probabilities and rewards are hundredths."""
    rng = random.Random(states)

    def action(state: int, joins_ring: bool) -> Action:
        successors = rng.sample(range(states), 3)
        if joins_ring and (state + 1) % states not in successors:
            successors[0] = (state + 1) % states
        low, high = sorted(rng.sample(range(1, 100), 2))
        weights = [Fraction(part, 100) for part in (low, high - low, 100 - high)]
        return Fraction(rng.randrange(101), 100), dict(zip(successors, weights, strict=True))

    for state in range(states):
        yield [action(state, joins_ring=index == 0) for index in range(4)]


def tree(states: int) -> Iterator[list[Action]]:
    """The hard instance of the regret bound, with 10 actions: nearly all of them are tied."""
    p, better, arity = Fraction(1, 15), Fraction(1, 14), 3
    for state in range(states):
        if state % 2:
            yield [(ONE, {state - 1: p, state: 1 - p})] * 10
            continue
        children = [arity * state + 2 * slot + 2 for slot in range(arity)]
        routes = [child if child < states else state for child in children]
        routes.append(2 * max(0, (state // 2 - 1) // arity))
        chances = [p] * 5 + [better if state == states - 2 else p]
        yield [(ZERO, {node: ONE}) for node in routes] + [
            (ZERO, {state: 1 - chance, state + 1: chance}) for chance in chances
        ]


def chain(states: int) -> Iterator[list[Action]]:
    """RiverSwim: drift left for a small reward, or swim right for a large one."""
    for state in range(states):
        left, right = max(state - 1, 0), min(state + 1, states - 1)
        swim = dict.fromkeys((left, state, right), ZERO)
        for successor, twentieths in ((left, 1), (state, 12), (right, 7)):
            swim[successor] += Fraction(twentieths, 20)
        yield [(Fraction(state == 0, 200), {left: ONE}), (Fraction(state == states - 1), swim)]


FAMILIES: dict[str, Family] = {"random": random_sparse, "tree": tree, "chain": chain}


def write_drn(family: str, states: int, path: Path) -> None:
    """The start is state 0, and the last state has the label `target`."""
    body, choices = [], 0
    for state, actions in enumerate(FAMILIES[family](states)):
        label = " init" if state == 0 else " target" if state == states - 1 else ""
        body.append(f"state {state} [1, 0]{label}")
        choices += len(actions)
        for index, (reward, successors) in enumerate(actions):
            body.append(f"\taction {index} [0, {reward}]")
            body += [f"\t\t{n} : {p}" for n, p in sorted(successors.items())]
    header = ["@type: MDP", "@value_type: rational", "@parameters", "", "@reward_models", "steps r"]
    header += ["@nr_states", str(states), "@nr_choices", str(choices), "@model"]
    path.write_text("\n".join([*header, *body, ""]), encoding="utf-8")
