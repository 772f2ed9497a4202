"""Models from files, from arrays and from live environments."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

from pycheck.errors import InputError
from pycheck.formats.assembly import assembled, with_horizon
from pycheck.formats.table import Contents, Options
from pycheck.mdp.model import Model
lazy from pycheck.formats.arrays import array_tables, pair_table
lazy from pycheck.formats.nested import gymnasium_table

_READERS = {
    "json_file": ".json",
    "npz": ".npz",
    "spreadsheet": ".csv .tsv .txt",
    "drn": ".drn",
    "prism": ".tra .srew .trew .sta .lab",
}
_READER_OF = {suffix: name for name, suffixes in _READERS.items() for suffix in suffixes.split()}
_HARMLESS_WRAPPERS = {"OrderEnforcing", "PassiveEnvChecker"}


def load_model(
    path: str | os.PathLike[str],
    *,
    horizon: int | None = None,
    reward: str | None = None,
    layout: str | None = None,
    normalize: bool = False,
    absorbing: bool = False,
) -> Model:
    """The model in a file, whose suffix tells its format. Raises `InputError`."""
    file, options = Path(path), Options(reward, layout, normalize, absorbing)
    try:
        if (reader := _READER_OF.get(file.suffix.lower())) is None:
            raise InputError(f"a model file ends in one of {', '.join(_READER_OF)}")
        contents = import_module(f"pycheck.formats.{reader}").read(file, options)
        return with_horizon(assembled(file.name, contents, options), horizon)
    except InputError as error:
        if error.place or str(file) in error.message:
            raise
        raise InputError(f"{file}: {error.message}") from None


def from_arrays(
    P: Any,
    R: Any,
    *,
    horizon: int | None = None,
    layout: str | None = None,
    s_indices: Any = None,
    a_indices: Any = None,
    normalize: bool = False,
    absorbing: bool = False,
) -> Model:
    """From numpy arrays, nested lists, or a sparse matrix for each action.

    With `s_indices` and `a_indices`, `P` and `R` have a row for each such pair, as in QuantEcon.
    """
    options = Options(None, layout, normalize, absorbing)
    if s_indices is None and a_indices is None:
        contents = array_tables(Contents([]), P, R, layout)
    else:
        contents = Contents([pair_table(P, R, s_indices, a_indices)])
    return with_horizon(assembled("the arrays", contents, options), horizon)


def from_gymnasium(
    env: Any, *, horizon: int | None = None, normalize: bool = False, absorbing: bool = False
) -> Model:
    """From a toy-text environment, or from its table `env.unwrapped.P`."""
    core = getattr(env, "unwrapped", env)
    if hasattr(core, "step") and not hasattr(core, "P"):
        raise InputError(f"{type(core).__name__} has no table `P` of transitions")
    contents = Contents([gymnasium_table(getattr(core, "P", core))])
    wrappers = []
    while env is not core:
        wrappers.append(type(env).__name__)
        env = env.env
    contents.note_unused("wrapper", (name for name in wrappers if name not in _HARMLESS_WRAPPERS))
    # Taxi's passenger changes destination in `step`, of which the table says nothing.
    contents.note_unused("option", ["fickle_passenger"] * getattr(core, "fickle_passenger", False))
    options = Options(normalize=normalize, absorbing=absorbing)
    return with_horizon(assembled(type(core).__name__, contents, options), horizon)
