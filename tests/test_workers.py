import os
from functools import partial

import pytest
from flint import fmpz

from pycheck.errors import InputError
from pycheck.workers import Stopped, run_jobs


def second_does(trouble, index):
    return trouble() if index == 1 else index


def hang():
    """Factoring this takes years, inside C code that ignores signals."""
    return fmpz(2**4096 + 1).factor()


def refuse():
    raise InputError("no")


@pytest.mark.parametrize(
    ("trouble", "reason"), [(hang, "time limit"), (partial(os._exit, 1), "gave up")]
)
def test_one_job_is_stopped_and_the_next_runs(trouble, reason):
    first, stopped, last = run_jobs(partial(second_does, trouble), 3, workers=1, seconds=2)
    assert (first, last) == (0, 2)
    assert isinstance(stopped, Stopped)
    assert reason in stopped.reason


def test_an_error_is_passed_on():
    with pytest.raises(InputError):
        list(run_jobs(partial(second_does, refuse), 3, workers=2, seconds=60))
