"""Work spread over the cores that this process may use."""

import ctypes
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_PR_SET_PDEATHSIG = 1
_work: Callable[[Any], Any]


def cores() -> int:
    """As many as `taskset` or the container allows."""
    return len(os.sched_getaffinity(0))


@contextmanager
def workers(work: Callable[[Job], Result]) -> Iterator[Callable[[Iterable[Job]], Iterator[Result]]]:
    """Yield a function that maps `work` over jobs, in order.

    The workers are forks, so they share whatever has been planned or compiled so far, and only jobs and results are
    pickled. They leave Ctrl-C to this process, and die with it.
    """
    if cores() == 1:
        yield lambda jobs: map(work, jobs)
        return
    pool = ProcessPoolExecutor(cores(), multiprocessing.get_context("fork"), _adopt, (work,))
    try:
        yield lambda jobs: pool.map(_do, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


def die_with_parent(number: int) -> None:
    """Have this process sent that signal when its parent ends."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    die_with_parent(signal.SIGKILL)


def _do(job: Any) -> Any:
    return _work(job)
