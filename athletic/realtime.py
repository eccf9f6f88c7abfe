"""Keeping a control loop on time, and measuring how well that works."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np


def threads() -> list[int]:
    """Those of this process, whichever library started them."""
    return [int(thread.name) for thread in Path("/proc/self/task").iterdir()]


def pin_to_core(number: int, background: bool = False) -> None:
    """Keep every thread of this process on one of the allowed cores, counted from the last.

    The nodes of a loop take turns, so one core serves them all, and they never wait for an idle one to wake.
    With `background`, for a process that only listens to the loop, just the middleware's threads move there: a
    publisher then does not have to wake another core either. That pays only if the loop has the higher priority.
    """
    cores = sorted(os.sched_getaffinity(0), reverse=True)
    for thread in set(threads()) - ({os.getpid()} if background else set()):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(thread, {cores[number % len(cores)]})


def _schedule(thread: int, priority: int) -> None:
    # Round robin: under SCHED_FIFO, a thread that spins while waiting for an equal on its core would never let it run.
    os.sched_setscheduler(thread, os.SCHED_RR if priority else os.SCHED_OTHER, os.sched_param(priority))


def take_priority(priority: int) -> None:
    """Move every thread of this process to `SCHED_RR`, or with 0 back, where the system allows it."""
    for thread in threads():
        with suppress(OSError):
            _schedule(thread, priority)


@contextmanager
def thread_priority(priority: int) -> Iterator[None]:
    """Run this thread at a `SCHED_RR` priority for a while, or with 0 at none. Raises OSError if not allowed."""
    policy, parameters = os.sched_getscheduler(0), os.sched_getparam(0)
    _schedule(0, priority)
    try:
        yield
    finally:
        os.sched_setscheduler(0, policy, parameters)


def may_take_priority(priority: int) -> bool:
    """Whether the system allows that `SCHED_RR` priority."""
    try:
        with thread_priority(priority):
            return priority > 0
    except OSError:
        return False


class Histogram:
    """Durations to the microsecond, in constant memory. Those over 20 ms count as 20 ms."""

    def __init__(self) -> None:
        self._counts = np.zeros(20_001, dtype=np.int64)

    def add(self, nanoseconds: int) -> None:
        self._counts[min(max(nanoseconds // 1000, 0), 20_000)] += 1

    def percentiles(self) -> tuple[int, int]:
        """The median and the 99th percentile, in microseconds."""
        total = self._counts.cumsum()
        median, tail = np.searchsorted(total, total[-1] * np.array([0.5, 0.99]))
        return int(median), int(tail)
