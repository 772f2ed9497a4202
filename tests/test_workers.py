import os
import subprocess
import sys
import time
from functools import partial

import pytest
from flint import fmpz

from pycheck import workers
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


CALLERS = {
    "another thread": "threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
    "a fault timer": "faulthandler.dump_traceback_later(60)",
    "an ignored alarm": "signal.signal(signal.SIGALRM, signal.SIG_IGN)",
    "a blocked alarm": "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])",
}


@pytest.mark.parametrize("setup", CALLERS.values(), ids=CALLERS)
def test_the_state_of_the_caller_does_not_disturb_a_worker(setup):
    script = f"""
import faulthandler, signal, threading, time
from pycheck.workers import run_jobs
{setup}
print(*run_jobs(lambda index: time.sleep(20 * index), 2, 1, 0.5))
"""
    command = [sys.executable, "-W", "error", "-c", script]
    printed = subprocess.check_output(command, text=True, timeout=30)
    assert printed.startswith("None Stopped(reason='the time limit")


def test_a_spawned_worker_is_stopped_too(monkeypatch):
    monkeypatch.setattr(workers, "_FORKS", False)
    first, stopped = run_jobs(time.sleep, 2, workers=1, seconds=0.5)
    assert first is None
    assert "time limit" in stopped.reason
