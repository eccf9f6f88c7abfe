"""`state` to `policy_commands`."""

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.labels import DISPLACED
from double_pendulum_control.nodes.follower import FollowerNode
from double_pendulum_control.policy import Policy


def policy_node(run: Run[PendulumConfig]) -> Node:
    return FollowerNode(run) if run.settings.replans else PolicyNode(run)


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
        asked = running and sample.label != DISPLACED
        values[4:] = self._policy.torque(sample.stamp, values[:4]) if asked else 0.0
        self._publish(sample.stamp, "" if asked else sample.label, values)
