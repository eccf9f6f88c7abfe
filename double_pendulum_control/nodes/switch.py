"""`policy_commands` to `joint_commands` and `active_controller`."""

import numpy as np
from std_msgs.msg import String

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import LATCHED, Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.labels import ADAPTED, DISPLACED
from double_pendulum_control.switch import LqrSwitch

_EXCUSED = np.ones(1, dtype=bool)


class SwitchNode(Node):
    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run)
        self._switch = LqrSwitch(run.settings)
        self._names = {False: String(data=run.settings.controller), True: String(data="lqr")}
        self._active = self.create_publisher(String, "active_controller", LATCHED)
        self._active.publish(self._names[False])
        self._publish = self.joint_publisher("joint_commands", "command")
        self.joint_subscription("policy_commands", "command", self._proposed)

    def _proposed(self, sample: Sample) -> None:
        was_balancing, (stamp, label, values) = self._switch.balancing, sample
        if label == STANDBY:
            self._switch.reset()
        elif label == ADAPTED:
            self._switch.torques(values[None, :4], values[None, 4:], _EXCUSED)
        elif label != DISPLACED:
            values[4:] = self._switch.torque(values[:4], values[4:])
        self._publish(stamp, "" if label in (ADAPTED, DISPLACED) else label, values)
        if self._switch.balancing != was_balancing:
            self._active.publish(self._names[self._switch.balancing])
