"""A policy's decisions, and how the odometry is joined to them by time stamp."""

from collections import deque
from collections.abc import Iterator
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.learning.network import Floats
from quadruped_locomotion.learned.odometry import MAX_ODOMETRY_AGE

_KEPT_SAMPLES = 20_000
_SHARES = (np.arange(10) + 0.5) / 10


class Event(IntEnum):
    BEGINS = 0
    """Nothing leads from the step before to this one."""
    FOLLOWS = 1
    FELL = 2


class Step(NamedTuple):
    stamp: int
    """[ns] of the measurement that was observed."""
    event: Event
    observation: Floats
    action: Array
    velocity: Array = np.zeros(3)
    """The odometry's mean since the step before, in the base's frame. `Joiner` fills it in."""


class Joiner:
    """Holds each step back until the odometry has passed its stamp, however late or slow that is."""

    def __init__(self) -> None:
        self._waiting: deque[Step] = deque()
        self._samples: deque[tuple[int, Array]] = deque(maxlen=_KEPT_SAMPLES)
        self._previous = 0

    def decided(self, step: Step) -> None:
        self._waiting.append(step)

    def moved(self, stamp: int, velocity: Array) -> None:
        """A sample that comes a little late is dropped. One that is much older shows that the later ones were wrong."""
        samples = self._samples
        if samples and 0 <= samples[-1][0] - stamp <= MAX_ODOMETRY_AGE * 1e9:
            return
        while samples and samples[-1][0] >= stamp:
            samples.pop()
        samples.append((stamp, velocity))

    def joined(self) -> Iterator[Step]:
        """A step that follows a gap in the odometry counts as a beginning."""
        while self._waiting and self._samples and self._samples[-1][0] >= self._waiting[0].stamp:
            step = self._waiting.popleft()
            velocity = None if step.event == Event.BEGINS else self._mean(self._previous, step.stamp)
            self._previous = step.stamp
            yield step._replace(event=Event.BEGINS) if velocity is None else step._replace(velocity=velocity)

    def _mean(self, start: int, end: int) -> Array | None:
        samples = self._samples
        while len(samples) > 1 and samples[1][0] <= start:
            samples.popleft()
        within = list(takewhile(lambda sample: sample[0] < end, samples))
        stamps, velocities = zip(*within, samples[len(within)], strict=True)
        times = (np.array(stamps) - start) / 1e9
        if times[0] > 0 or np.diff(times, prepend=times[0]).max() > MAX_ODOMETRY_AGE:
            return None
        grid = _SHARES * (end - start) / 1e9
        return np.array([np.interp(grid, times, column).mean() for column in np.transpose(velocities)])
