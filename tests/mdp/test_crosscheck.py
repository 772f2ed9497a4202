import inspect
import textwrap

import pytest

from pycheck.mdp.crosscheck import cross_check
from pycheck.mdp.reference import Reference
from pycheck.numbers import arb_balls, float_balls


def test_the_simulators_agree():
    count, disagreements = cross_check()
    assert count > 1000
    assert disagreements == []


@pytest.mark.parametrize(
    ("owner", "name", "right", "wrong"),
    [
        (Reference, "_update", "eta * q[a]", "-eta * q[a]"),
        (float_balls, "running_totals", "*= steps.sizes", "*= -steps.sizes"),
        (arb_balls, "softmin_mean", "totals[0] - totals[1:]", "totals[1:] - totals[0]"),
    ],
)
def test_a_sign_error_in_any_update_is_caught(monkeypatch, owner, name, right, wrong):
    function = getattr(owner, name)
    source, defined = textwrap.dedent(inspect.getsource(function)), {}
    assert right in source
    exec(source.replace(right, wrong), function.__globals__, defined)
    monkeypatch.setattr(owner, name, defined[name])
    assert cross_check()[1]
