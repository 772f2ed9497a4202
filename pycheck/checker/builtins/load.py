"""Models from files."""

from functools import lru_cache
from pathlib import Path

from pycheck.checker.site import Site
from pycheck.checker.values import Value
from pycheck.errors import InputError, Source
from pycheck.files import locate
from pycheck.formats.assembly import with_horizon
from pycheck.formats.loading import load_model
from pycheck.mdp.model import Model


def load(
    site: Site,
    file: Value,
    *,
    horizon: Value = None,
    reward: Value = None,
    layout: Value = None,
    normalize: Value = False,
    absorbing: Value = False,
) -> Model:
    path = locate(site.expect(file, str).replace("\\", "/"), site.place.source.folder)
    steps = None if horizon is None else site.integer(horizon, "the horizon", 1)
    names = [None if name is None else site.expect(name, str) for name in (reward, layout)]
    switches = [site.expect(switch, bool) for switch in (normalize, absorbing)]
    try:
        model = _over(_read(site.place.source, path, *names, *switches), steps)
    except InputError as error:
        raise InputError(error.message, error.place or site.place) from None
    for note in model.notes:
        site.context.note(note)
    return model


# A certificate reads each file once, and solves its model once. The certificate's text is part of
# the key, so that the next run reads the file afresh.
@lru_cache(maxsize=8)
def _read(
    _: Source, path: Path, reward: str | None, layout: str | None, normalize: bool, absorbing: bool
) -> Model:
    return load_model(path, reward=reward, layout=layout, normalize=normalize, absorbing=absorbing)


_over = lru_cache(maxsize=8)(with_horizon)

BUILTINS = {"load": load}
