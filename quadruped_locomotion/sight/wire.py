"""What the nodes of walking by sight agree on. `docs/sight-nodes.md` gives the layouts."""

from collections.abc import Sequence

import numpy as np

from athletic.arrays import Array
from quadruped_locomotion.sight.interface import PERIOD, Decision

RISING, STOPPING = "rising", "stopping"
"""The labels of the phases of a robot that is about to stand, and about to lie down. Otherwise see `STANDBY`."""
VELOCITY_ONLY = "velocity"
"""The label of a decision whose footholds are not to be used."""
NANOSECONDS = round(PERIOD * 1e9)


class Beat:
    """Strikes once in each period of the policy. It counts from arming, so that runs in lock-step repeat."""

    def __init__(self, early: float = 0.0) -> None:
        self._early, self._armed, self._origin, self._count = round(early * 1e9), False, 0, -1

    def strikes(self, stamp: int, armed: bool) -> bool:
        if armed != self._armed:
            self._armed, self._origin, self._count = armed, stamp, -1
        before, self._count = self._count, (stamp - self._origin + self._early) // NANOSECONDS
        return self._count != before


def decision_names(feet: Sequence[str]) -> list[str]:
    return ["forward", "left", "turn", *(f"{foot}/{part}" for foot in feet for part in ("x", "y", "z", "swing"))]


def write_decision(decision: Decision) -> Array:
    """As the values of a command: the feet's numbers are positions, and the body's are velocities."""
    values = np.zeros((3, 19))
    values[1, :3], values[0, 3:] = decision.velocity, np.column_stack((decision.footholds, decision.swing_heights)).flat
    return values.ravel()


def read_decision(values: Array) -> Decision:
    positions, velocities, _ = values.reshape(3, -1)
    feet = positions[3:].reshape(4, 4)
    return Decision(velocity=velocities[:3], footholds=feet[:, :3], swing_heights=feet[:, 3])
