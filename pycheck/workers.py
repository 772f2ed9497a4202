"""Runs jobs in worker processes, which can be stopped even inside a library call that hangs."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from pycheck.process import prepare_process

_FORKS = sys.platform == "linux"
"""Forking costs milliseconds, but only on Linux is it safe beside the system's libraries."""


@dataclass(frozen=True)
class Stopped:
    """In place of the result of a job whose worker ran out of time or memory."""

    reason: str


def run_jobs[T](
    job: Callable[[int], T], count: int, workers: int, seconds: float
) -> Iterator[T | Stopped]:
    """`job(0)`, `job(1)`, ... in order, each within the time limit. An exception is passed on."""
    waiting = iter(range(count))
    busy: dict[Any, _Worker[T]] = {}
    finished: dict[int, T | Stopped | Exception] = {}

    def assign(worker: _Worker[T] | None) -> None:
        if (index := next(waiting, None)) is not None:
            worker = worker or _Worker(job, seconds)
            worker.start(index)
            busy[worker.connection] = worker
        elif worker:
            worker.stop()

    try:
        for _ in range(min(workers, count)):
            assign(None)
        for wanted in range(count):
            while wanted not in finished:
                for connection in wait(list(busy)):
                    worker = busy.pop(connection)
                    answer = finished[worker.index] = worker.answer()
                    assign(None if isinstance(answer, Stopped) else worker)
            if isinstance(answer := finished.pop(wanted), Exception):
                raise answer
            yield answer
    finally:
        for worker in busy.values():
            worker.stop()


def run_job[T](job: Callable[[], T], seconds: float) -> T | Stopped:
    (answer,) = run_jobs(partial(_only, job), 1, 1, seconds)
    return answer


def _only[T](job: Callable[[], T], _: int) -> T:
    return job()


class _Worker[T]:
    def __init__(self, job: Callable[[int], T], seconds: float) -> None:
        context: Any = multiprocessing.get_context("fork" if _FORKS else "spawn")
        self.connection, theirs = context.Pipe()
        self._seconds = seconds
        limit = partial(_alarm if _FORKS else _watchdog, seconds)
        self._process = context.Process(target=_serve, args=(job, theirs, self.connection, limit))
        # Python warns that a lock of another thread may block the child. The time limit ends that.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._process.start()
        theirs.close()

    def start(self, index: int) -> None:
        self.index, self._started = index, time.monotonic()
        self.connection.send(index)

    def answer(self) -> T | Stopped | Exception:
        try:
            answer: T | Exception = self.connection.recv()
        except EOFError, ConnectionError:
            answer = MemoryError()
        if not isinstance(answer, MemoryError):
            return answer
        self.stop()
        if time.monotonic() - self._started >= self._seconds:
            return Stopped(f"the time limit of {self._seconds:g} s is used up; raise --time-limit")
        return Stopped("the computation ran out of memory, or a library gave up; try smaller sizes")

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(
    job: Callable[[int], object],
    connection: Connection,
    parents_end: Connection,
    limit: Callable[[], AbstractContextManager[None]],
) -> None:
    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prepare_process()
    try:
        while True:
            index = connection.recv()
            try:
                with limit():
                    answer = job(index)
            except Exception as error:
                error.add_note("".join(traceback.format_tb(error.__traceback__, limit=-30)))
                answer = error
            connection.send(answer)
    except EOFError, ConnectionError:
        return


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Ends the process in time, and needs neither the interpreter nor a living parent for it."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def _watchdog(seconds: float) -> Iterator[None]:
    """The same where alarms may be missing. After a fork it would wait for the parent's thread."""
    with Path(os.devnull).open("w") as silence:
        faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
