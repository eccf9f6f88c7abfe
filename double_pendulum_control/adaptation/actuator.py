"""What torque the commands would have made, for each candidate delay and response of the actuator."""

from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled

RESPONSES = np.array([1.0, 2.0, 1.8, 1.35, 0.75, 0.55, 0.42, 0.33, 0.26, 0.2, 0.16, 0.125, 0.1])
"""The share of the way to the command that the torque moves in one period. The ideal comes first; 2 is the most
that is stable."""
DELAYS = 28
"""Candidates, one period apart."""
_ROWS = 136
"""Periods that are remembered: the longest `sensors.delay`, the candidates beyond it, and one block."""

ACTUATOR = np.dtype([("sent", "i8"), ("torque", "f8", (_ROWS, 2, len(RESPONSES)))], align=True)


@compiled
def note_command(actuator: Any, command: Array, limits: Array) -> None:
    before, now = actuator.sent % _ROWS, (actuator.sent + 1) % _ROWS
    for j in range(2):
        for r in range(len(RESPONSES)):
            moved = RESPONSES[r] * command[j] + (1 - RESPONSES[r]) * actuator.torque[before, j, r]
            actuator.torque[now, j, r] = min(max(moved, -limits[j]), limits[j])
    actuator.sent += 1


@compiled
def past_torque(actuator: Any, age: int, response: int) -> tuple[float, float]:
    """Of both joints, after the command that is `age` periods older than the newest."""
    row = (actuator.sent - age) % _ROWS
    return actuator.torque[row, 0, response], actuator.torque[row, 1, response]


@compiled
def mean_torques(actuator: Any, joint: int, shortest: int, periods: int, means: Array) -> None:
    """Fill `means` with the torque over the last `periods`, for each delay from `shortest` up and each response."""
    count = len(RESPONSES)
    for r in range(count):
        means[r] = 0.0
        for age in range(shortest, shortest + periods):
            means[r] += actuator.torque[(actuator.sent - age) % _ROWS, joint, r] / periods
    for d in range(1, DELAYS):
        older, newer = (actuator.sent - shortest - d - periods + 1) % _ROWS, (actuator.sent - shortest - d + 1) % _ROWS
        for r in range(count):
            change = actuator.torque[older, joint, r] - actuator.torque[newer, joint, r]
            means[d * count + r] = means[(d - 1) * count + r] + change / periods
