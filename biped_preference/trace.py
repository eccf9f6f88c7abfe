"""The true course of a simulated walk, and the figures taken from it."""

from dataclasses import dataclass

import numpy as np

from athletic.arrays import Array
from biped_preference.chain import TO_LINKS, TOP, chain, locate

TIME, POSE, RATE, TORQUE, FOOT_X, FOOT_Z, FOOT_FORCE, WIDTH = 0, 1, 8, 15, 19, 21, 23, 25
"""The first column of each quantity in a trace. Poses are (x, z, pitch, joints); the left leg always comes first."""
STROKES = ((1, 4, 5), (0, 1), (1, 2, 3))
"""The lines through an `outline`'s points that draw the right leg, the torso and the left leg."""
COLOURS = ((1.0, 0.5, 0.05), (0.35, 0.35, 0.38), (0.12, 0.47, 0.71))
"""Of the `STROKES`."""
FOOT_POINTS = (3, 5)
"""The left and the right foot in an `outline`."""


@dataclass(frozen=True)
class Summary:
    """Means are over the second half of the steps, when the start has died away; they are zero below two steps."""

    steps: int
    fell: bool
    reason: str
    speed: float
    """m/s"""
    step_length: float
    """m"""
    impact_speed: float
    """The root mean square of a foot's speed as it lands, in m/s: how loud the walk is."""
    peak_torque: float
    """N m, over the whole walk."""
    duration: float
    """s"""


def outline(pose: Array) -> Array:
    """(..., 6, 2): x and z of the torso's top, the hip, the left knee and foot, and the right knee and foot."""
    links, weights = TO_LINKS @ pose[..., 2:, None], chain().points - chain().points[TOP]
    return np.concatenate(locate(weights, np.sin(links), np.cos(links)), axis=-1) + pose[..., None, :2]


@dataclass(frozen=True)
class Walk:
    trace: Array
    """(control cycles, `WIDTH`)"""
    touchdowns: np.ndarray
    """The row of each step's end. The left foot makes the first."""
    reason: str
    """Why the robot fell; empty if it did not."""

    @property
    def time(self) -> Array:
        return self.trace[:, TIME]

    @property
    def pose(self) -> Array:
        return self.trace[:, POSE:RATE]

    @property
    def rate(self) -> Array:
        return self.trace[:, RATE:TORQUE]

    @property
    def impact_speeds(self) -> Array:
        """Of the landing foot in each step, in m/s, over the last cycle before it touches."""
        rows, feet = self.touchdowns - 1, np.arange(len(self.touchdowns)) % 2
        moves = [self.trace[rows, axis + feet] - self.trace[rows - 1, axis + feet] for axis in (FOOT_X, FOOT_Z)]
        return np.hypot(*moves) / (self.time[rows] - self.time[rows - 1])

    @property
    def summary(self) -> Summary:
        steps = len(self.touchdowns)
        speed = length = impact = 0.0
        if steps >= 2:
            first, last = steps // 2 - 1, steps - 1
            begin, end = (self.trace[self.touchdowns[step]] for step in (first, last))
            distance = end[FOOT_X + last % 2] - begin[FOOT_X + first % 2]
            speed, length = distance / (end[TIME] - begin[TIME]), distance / (last - first)
            impact = np.sqrt(np.mean(self.impact_speeds[first + 1 :] ** 2))
        figures = speed, length, impact, np.abs(self.trace[:, TORQUE:FOOT_X]).max(), self.time[-1]
        return Summary(steps, bool(self.reason), self.reason, *map(float, figures))

    def frames(self, rate: float = 25.0) -> Array:
        """(n, 6, 2): the `outline` at `rate` frames a second, with the feet where they truly are."""
        rows = np.searchsorted(self.time, np.arange(0, self.time[-1], 1 / rate))
        points = outline(self.pose[rows])
        for foot, point in enumerate(FOOT_POINTS):
            points[:, point] = self.trace[rows][:, [FOOT_X + foot, FOOT_Z + foot]]
        return points
