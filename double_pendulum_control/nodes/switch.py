"""`policy_commands` to `joint_commands` and `active_controller`."""

import numpy as np

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.labels import ADAPTED, DISPLACED
from double_pendulum_control.switch import LqrSwitch

_EXCUSED = np.ones(1, dtype=bool)


class SwitchNode(Node):
    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run)
        self._switch = LqrSwitch(run.settings)
        self._policy, self._announce = run.settings.controller, self.status_publisher("active_controller")
        self._announce(self._policy)
        self._publish = self.joint_publisher("joint_commands", "command")
        self.joint_subscription("policy_commands", "command", self._proposed)

    def _proposed(self, sample: Sample) -> None:
        stamp, label, values = sample
        if label == STANDBY:
            self._switch.reset()
        elif label == ADAPTED:
            self._switch.torques(values[None, :4], values[None, 4:], _EXCUSED)
        elif label != DISPLACED:
            values[4:] = self._switch.torque(values[:4], values[4:])
        self._publish(stamp, "" if label in (ADAPTED, DISPLACED) else label, values)
        self._announce("lqr" if self._switch.balancing else self._policy)
