"""What `controller:=learner` adds to the leg controller's node: `weights` in, `decisions` and `training` out."""

from collections.abc import Callable

from sensor_msgs.msg import JointState
from std_msgs.msg import UInt8MultiArray

from athletic.ros.node import LATCHED
from quadruped_locomotion.learned.trainee import Explorer, Trainee
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.nodes.step_messages import RETAINED, write_step


class TrainingLink:
    def __init__(self, node: QuadrupedNode, if_armed: Callable[[Callable[[], None]], None]) -> None:
        self._node, self._if_armed = node, if_armed
        decisions = node.create_publisher(JointState, "decisions", RETAINED)
        self._explorer = Explorer(node.robot, node.config.seed, lambda step: decisions.publish(write_step(step)))
        self.controller = Trainee(node.robot, self._explorer, node.config.walk)
        if self._explorer.needs_odometry:
            node.follow_odometry(self._explorer.moved)
        self._statuses = node.status_publisher("training")
        node.follow("weights", UInt8MultiArray, lambda weights: self._explorer.adopt(bytes(weights.data)), LATCHED)
        node.offer("resume", self._resume)
        node.offer("pause", self.controller.pause)
        node.every(0.05, self._announce)

    def _resume(self) -> None:
        self._if_armed(self.controller.resume)
        self._announce()

    def _announce(self) -> None:
        if self._statuses(status := self.controller.status):
            self._node.tell(f"training is {status}")
