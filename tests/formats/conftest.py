import pytest

from pycheck import load_model


def rows_of(model, h=1):
    """`{(state, action): (reward, {successor: probability})}`, with numbers as text."""
    layer = model.layer(h)
    return {
        (s, a): (str(layer.reward_of(s, a)), {n: str(p) for n, p in layer.successors(s, a)})
        for s in range(layer.states)
        for a in layer.available(s)
    }


@pytest.fixture(scope="session")
def rows():
    return rows_of


@pytest.fixture
def load(tmp_path):
    """Writes a file, and any others given by name, and loads the first."""

    def written(name, text, beside=None, **options):
        for file, content in {name: text, **(beside or {})}.items():
            (tmp_path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_model(tmp_path / name, **options)

    return written
