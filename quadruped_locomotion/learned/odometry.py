"""Policies that see the base's velocity."""

import numpy as np

from athletic.arrays import Array
from athletic.learning.policy_file import PolicyFile
from quadruped_locomotion.learned.controller import Reactive
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.model import Quadruped

MAX_ODOMETRY_AGE = 0.2
"""[s]"""


class Tracked(Reactive):
    """It takes the velocity from `odometry_topic`, and does not walk without it."""

    def __init__(self, file: PolicyFile, robot: Quadruped) -> None:
        super().__init__(file, robot)
        self._topic = robot.settings.odometry_topic
        self.needs_odometry = self._topic != "odom"
        self._odometry: tuple[int, Array] = -(2**62), np.zeros(3)

    def moved(self, odometry: Estimate) -> None:
        self._odometry = int(odometry.stamp), odometry.velocity.copy()

    def hindrance(self, stamp: int) -> str:
        if self.needs_odometry and abs(stamp - self._odometry[0]) > MAX_ODOMETRY_AGE * 1e9:
            return f"{self._topic} has no Odometry with a stamp within {MAX_ODOMETRY_AGE:g} s of the robot's"
        return ""

    def velocity(self, estimate: Estimate) -> Array:
        """The newest, in the root link's frame."""
        return self._odometry[1] if self.needs_odometry else estimate.velocity
