"""`state` to `policy_commands`."""

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.policy import Policy


class PolicyNode(Node):
    """A command's positions and velocities are the state that it was computed for."""

    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run)
        self._policy = Policy(run.settings)
        self._running = False
        self._publish = self.joint_publisher("policy_commands", "command")
        self.joint_subscription("state", "state", self._estimated)

    def _estimated(self, sample: Sample) -> None:
        running, values = sample.label != STANDBY, sample.values
        if self._running and not running:
            self._policy.reset()
        self._running = running
        values[4:] = self._policy.torque(sample.stamp, values[:4]) if running else 0.0
        self._publish(sample.stamp, "" if running else STANDBY, values)
