"""Real time, behind an interface that tests can replace with a clock they control."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> int:
        """Nanoseconds."""

    def sleep(self, seconds: float) -> None:
        """Let that much time pass."""


class SteadyClock:
    """The time of day when it was created, running on from there without jumps if the system's clock is set."""

    def __init__(self) -> None:
        self._offset = time.time_ns() - time.monotonic_ns()

    def now(self) -> int:
        return time.monotonic_ns() + self._offset

    def sleep(self, seconds: float) -> None:
        time.sleep(max(seconds, 0.0))
