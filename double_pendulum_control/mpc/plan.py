"""A plan, and the torque that follows it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.plant import GOAL, State, goal_error, wrap

Stamps = NDArray[np.int64]
ACCELERATION, TORQUE, GAIN, COLUMNS = 4, 6, 7, 11
MOST_KNOTS = 256


@dataclass(frozen=True)
class Plan:
    """From its last knot on, that knot's gain holds the top."""

    stamps: Stamps
    """(n,) of the knots, in nanoseconds."""
    knots: Array
    """(n, 11): state, accelerations, the driven joint's torque, and its gain on the error in the state."""
    adapted: bool = False
    """Whether it is for a learned model, which the LQR switch does not know."""

    @classmethod
    def holding(cls, gain: Array, adapted: bool = False) -> "Plan":
        """Nothing but feedback about the top."""
        return cls(np.zeros(1, np.int64), np.array([[*GOAL, 0.0, 0.0, 0.0, *gain]]), adapted)

    def shifted(self, nanoseconds: int) -> "Plan":
        return replace(self, stamps=self.stamps + nanoseconds)

    def since(self, stamp: int) -> "Plan":
        """What matters from `stamp` on."""
        first = max(int(np.searchsorted(self.stamps, stamp, "right")) - 1, 0)
        return Plan(self.stamps[first:], self.knots[first:], self.adapted)


LIMP = Plan.holding(np.zeros(4))
"""What is followed until the first answer is due."""


@compiled
def follow(stamps: Stamps, knots: Array, stamp: int, x: State, hold: float) -> float:
    """The torque to hold for `hold` seconds from `stamp`, before any limit."""
    k, beyond = 0, len(stamps)
    while beyond - k > 1:
        middle = (k + beyond) // 2
        k, beyond = (middle, beyond) if stamps[middle] <= stamp else (k, middle)
    torque = 0.0
    if k == len(stamps) - 1:
        for j, error in enumerate(goal_error(x)):
            torque -= knots[k, GAIN + j] * error
        return torque
    dt = max(stamps[k + 1] - stamps[k], 1) / 1e9
    s = max((stamp - stamps[k]) / 1e9 / dt, -0.5)
    for j in range(4):
        # Each angle and each speed is cubic, with its rate two columns further on.
        bend = dt * s * (1 - s) * ((1 - s) * knots[k, j + 2] - s * knots[k + 1, j + 2])
        error = x[j] - knots[k, j] - s * s * (3 - 2 * s) * (knots[k + 1, j] - knots[k, j]) - bend
        torque -= ((1 - s) * knots[k, GAIN + j] + s * knots[k + 1, GAIN + j]) * (wrap(error) if j < 2 else error)
    return torque + knots[k, TORQUE] + (s + hold / 2 / dt) * (knots[k + 1, TORQUE] - knots[k, TORQUE])
