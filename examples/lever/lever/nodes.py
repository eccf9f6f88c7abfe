"""The lever's nodes."""

import numpy as np

from athletic.arrays import Array
from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node
from athletic.ros.part import Run
from hardware_interface.backend import Backend
from hardware_interface.node import HardwareNode
from hardware_interface.settings import HardwareSettings
from hardware_interface.simulated import SimulatedBackend
from lever.config import INERTIA, WEIGHT, LeverConfig


def step(state: Array, torque: Array, dt: float) -> Array:
    speed = state[1] + dt * (torque[0] - WEIGHT * np.sin(state[0])) / INERTIA
    return np.array([state[0] + dt * speed, speed])


class LeverHardware(HardwareNode):
    def simulator(self, settings: HardwareSettings) -> Backend:
        return SimulatedBackend(settings, step)


class Holder(Node):
    """Answers every measurement, in standby too: nothing is armed until commands come back in time."""

    def __init__(self, run: Run[LeverConfig]) -> None:
        super().__init__(run)
        self._goal = run.settings.goal
        self._publish = self.joint_publisher("joint_commands", "command")
        self.joint_subscription("joint_states", "state", self._measured)

    def _measured(self, sample: Sample) -> None:
        position, velocity, effort = self._goal, 0.0, WEIGHT * np.sin(sample.values[0])
        gains = STANDBY if sample.label == STANDBY else "hold"
        self._publish(sample.stamp, gains, np.array([position, velocity, effort]))
