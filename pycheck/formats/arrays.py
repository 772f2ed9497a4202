"""Dense and sparse arrays, as pymdptoolbox and QuantEcon hold them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from scipy.sparse import vstack

from pycheck.errors import InputError
from pycheck.formats.numerals import DOUBLE, FloatFormat, Numerals
from pycheck.formats.table import (
    LAYOUTS,
    Complaint,
    Contents,
    Options,
    Table,
    converted,
    index,
    listed,
    require_few_rows,
)
from pycheck.numbers.runs import Indices

Array = NDArray[Any]

TRANSITION_KEYS = ("transitions", "transition", "p", "q", "t", "probabilities")
REWARD_KEYS = ("rewards", "reward", "r")
_PAIR_KEYS = ("s_indices", "a_indices")


class Entries(NamedTuple):
    """The entries of an array that are not 0."""

    shape: tuple[int, ...]
    at: tuple[Indices, ...]
    values: Array


class _Stack:
    """Sparse matrices, one for each action, read like one array without being made dense."""

    def __init__(self, matrices: Sequence[Any]) -> None:
        if len({np.shape(matrix) for matrix in matrices}) > 1:
            raise InputError("the matrices of R differ in shape")
        self.shape = len(matrices), *matrices[0].shape
        self._rows = vstack(matrices, "csr")

    def __getitem__(self, places: tuple[Indices, ...]) -> Array:
        which, row, column = places
        return np.asarray(self._rows[which * self.shape[1] + row, column]).ravel()


def named_arrays(keys: Sequence[str], get: Callable[[str], Any], options: Options) -> Contents:
    """The model in a file with these keys. Only the arrays that it needs are fetched."""
    contents = Contents([])
    transitions = only_key(keys, TRANSITION_KEYS, "transitions")
    pairs = [key for wanted in _PAIR_KEYS for key in keys if key.lower() == wanted]
    rewards = reward_key(keys, options)
    contents.note_unused("key", (key for key in keys if key not in (transitions, rewards, *pairs)))
    if len(pairs) == 2:
        contents.tables.append(pair_table(get(transitions), get(rewards), *map(get, pairs)))
        return contents
    # QuantEcon calls its transitions Q. Other names are in use for either order.
    hint = "state-first" if transitions.lower() == "q" else None
    return array_tables(contents, get(transitions), get(rewards), options.layout, hint)


def only_key(keys: Sequence[str], spellings: Sequence[str], role: str) -> str:
    found = [key for key in keys if key.lower() in spellings]
    if len(found) != 1:
        among = f"there is {listed(found or keys)}" if keys else "there is none"
        raise InputError(f"expected one key for the {role}, such as `{spellings[0]}`, but {among}")
    return found[0]


def reward_key(keys: Sequence[str], options: Options) -> str:
    if options.reward is None:
        return only_key(keys, REWARD_KEYS, 'rewards (`reward = "name"` chooses any other)')
    Contents([]).choose_reward(keys, options.reward)
    return options.reward


def array_tables(
    contents: Contents, P: Any, R: Any, layout: str | None, hint: str | None = None
) -> Contents:
    """With four indices, the first of both arrays is the layer."""
    P, R = _unboxed(P), _unboxed(R)
    rewards = _Stack(R) if _is_stack(R) else _dense(R, "R")
    if _is_sparse(P) or _is_stack(P):
        contents.tables.append(_table(_sparse_entries(P), rewards, layout, "action-first", ""))
    elif (dense := _dense(P, "P")).ndim != 4:
        contents.tables.append(_table(_entries(dense), rewards, layout, hint, ""))
    elif isinstance(rewards, _Stack) or rewards.ndim < 3 or len(rewards) != len(dense):
        raise InputError(f"P has {len(dense)} layers, so R needs the indices [h][s][a]")
    else:
        contents.layered = True
        for h, (moves, pays) in enumerate(zip(dense, rewards, strict=True)):
            table = _table(_entries(moves), pays, layout, hint, f"layer {h + 1}: ")
            require_few_rows(table.states, table.actions, len(dense))
            contents.tables.append(table)
    return contents


def pair_table(Q: Any, R: Any, s_indices: Any, a_indices: Any) -> Table:
    """QuantEcon's form with one row for each available pair of a state and an action."""
    entries = _sparse_entries(Q) if _is_sparse(Q) else _entries(_dense(Q, "Q"))
    state, action, paid = (
        _dense(s_indices, "s_indices"),
        _dense(a_indices, "a_indices"),
        _dense(R, "R"),
    )
    if len(entries.shape) != 2 or {state.shape, action.shape, paid.shape} != {entries.shape[:1]}:
        raise InputError("Q, R, s_indices and a_indices need one row for each pair")
    state, action = (_positions(part, index, _plainly("an index: ")) for part in (state, action))
    pair, successor = entries.at
    if len(empty := np.setdiff1d(np.arange(len(state)), pair)):
        raise InputError(f"row {empty[0]} of Q sums to 0, not 1")
    probabilities, probability = _numerals(entries.values, _plainly("Q: "))
    rewards, reward = _numerals(paid, _plainly("R: "))
    columns = state[pair], action[pair], successor, probability
    sizes = entries.shape[1], int(action.max()) + 1
    return Table(*sizes, *columns, probabilities, rewards, _plainly(""), [], reward[pair])


def _table(
    entries: Entries, R: Array | _Stack, layout: str | None, hint: str | None, where: str
) -> Table:
    order = LAYOUTS[_layout(entries.shape, layout, hint)]
    states, actions = (entries.shape[order.index(axis)] for axis in "sa")
    require_few_rows(states, actions)
    at = dict(zip(order, entries.at, strict=True))
    # A row of zeros is listed with one 0, so that it is refused and not taken for a missing one.
    empty = np.ones((states, actions), bool)
    empty[at["s"], at["a"]] = False
    state, action = np.nonzero(empty)
    added = {"s": state, "a": action, "n": state}
    at = {axis: np.concatenate([at[axis], added[axis]]) for axis in order}
    values = np.concatenate([entries.values, np.zeros(len(state), entries.values.dtype)])
    places = tuple(at[axis] for axis in order)
    probabilities, probability = _numerals(values, _at_index(f"{where}P", places))

    if per_transition := R.shape == entries.shape:
        paid = R[places]
    else:
        by_choice = _by_choice(R, states, actions)
        paid, places = (
            by_choice.ravel(),
            np.unravel_index(np.arange(by_choice.size), by_choice.shape),
        )
    rewards, reward = _numerals(paid, _at_index(f"{where}R", places))
    columns = at["s"], at["a"], at["n"], probability
    table = Table(states, actions, *columns, probabilities, rewards, _plainly(where))
    if per_transition:
        table.transition_reward = reward
    else:
        table.choice_rewards.append(reward.reshape(by_choice.shape))
    return table


def _layout(shape: tuple[int, ...], asked: str | None, hint: str | None) -> str:
    if len(shape) != 3:
        raise InputError(f"P needs three indices, or four with layers, but has the shape {shape}")
    tried = [asked] if asked else list(LAYOUTS)
    square = {name: {shape[LAYOUTS[name].index(axis)] for axis in "sn"} for name in tried}
    if not (fitting := [name for name in tried if len(square[name]) == 1]):
        raise InputError(f"P has the shape {shape}, which does not fit the layout {listed(tried)}")
    if hint in fitting:
        return hint
    # With the action last, the shape leaves open which of the two states comes first.
    if asked or fitting in (["state-first"], ["action-first"]) or shape == (1, 1, 1):
        return fitting[0]
    choices = [f'`layout = "{name}"` for P[{", ".join(LAYOUTS[name])}]' for name in fitting]
    raise InputError(
        f"the shape {shape} does not settle the order of P's indices; give {' or '.join(choices)}"
    )


def _by_choice(R: Array | _Stack, states: int, actions: int) -> Array:
    """As a column for the states, or a matrix. It is `R[s, a]` wherever that fits."""
    if isinstance(R, np.ndarray):
        if R.shape in ((states,), (states, 1), (states, actions)):
            return R.reshape(states, -1)
        if R.shape == (actions, states):
            return R.T
        if R.shape == (actions,):
            return np.broadcast_to(R, (states, actions))
    raise InputError(f"R has the shape {R.shape}, but P has {states} states and {actions} actions")


def _is_sparse(array: Any) -> bool:
    return hasattr(array, "tocoo")


def _is_stack(given: Any) -> bool:
    return isinstance(given, list | tuple) and bool(given) and _is_sparse(given[0])


def _unboxed(given: Any) -> Any:
    """pymdptoolbox may hold its matrices in an array of objects."""
    is_box = isinstance(given, np.ndarray) and given.dtype == object and given.ndim == 1
    return list(given) if is_box else given


def _dense(given: Any, name: str) -> Array:
    if _is_sparse(given):
        given = given.toarray()
    try:
        array = given if isinstance(given, np.ndarray) else np.array(given, object)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if array.dtype.kind not in "biufOU" or not array.size:
        raise InputError(f"{name} does not hold real numbers")
    return np.asarray(array)


def _entries(P: Array) -> Entries:
    present = (P != 0) & (P != "0") & (P != "0.0") if P.dtype.kind in "OU" else P
    at = np.nonzero(present) if P.ndim else ()
    return Entries(P.shape, at, P[at])


def _sparse_entries(P: Any) -> Entries:
    """Of one sparse matrix, or of a list of them."""
    if _is_sparse(P):
        listing = P.tocoo()
        return Entries(P.shape, tuple(at.astype(np.int64) for at in listing.coords), listing.data)
    parts = [_sparse_entries(m) if _is_sparse(m) else _entries(_dense(m, "P")) for m in P]
    if len({part.shape for part in parts}) > 1:
        raise InputError("the matrices of P differ in shape")
    which = np.repeat(np.arange(len(parts)), [len(part.values) for part in parts])
    at = map(np.concatenate, zip(*(part.at for part in parts), strict=True))
    values = np.concatenate([part.values for part in parts])
    return Entries((len(parts), *parts[0].shape), (which, *at), values)


def _numerals(values: Array, complain: Complaint) -> tuple[Numerals, Indices]:
    numerals = Numerals(FloatFormat.of(values.dtype.type) if values.dtype.kind == "f" else DOUBLE)
    return numerals, _positions(values, numerals.__getitem__, complain)


def _positions(values: Array, convert: Callable[[str], int], complain: Complaint) -> Indices:
    if values.dtype.kind in "OU":
        return converted(list(map(str, values)), convert, complain)
    distinct, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    texts = list(map(str, distinct.astype(int) if values.dtype == bool else distinct))
    return converted(texts, convert, lambda at, text: complain(int(first[at]), text))[inverse]


def _plainly(where: str) -> Complaint:
    return lambda _, message: InputError(where + message)


def _at_index(name: str, places: Sequence[Indices]) -> Complaint:
    return lambda item, message: InputError(f"{name}{[int(at[item]) for at in places]}: {message}")
