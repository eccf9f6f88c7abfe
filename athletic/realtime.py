"""Keeping a control loop on time, and measuring how well that works."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np


def take_priority(priority: int) -> bool:
    """Move every thread of this process to `SCHED_FIFO`; say whether the system allows it."""
    try:
        for thread in Path("/proc/self/task").iterdir():
            with suppress(ProcessLookupError):
                os.sched_setscheduler(int(thread.name), os.SCHED_FIFO, os.sched_param(priority))
    except OSError:
        return False
    return True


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
