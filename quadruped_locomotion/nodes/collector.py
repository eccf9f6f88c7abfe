"""`decisions` and the odometry to `steps`, which it keeps for a learner that is away."""

import time

from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState

from athletic.ros.graph import JOINT_STATE, ODOMETRY
from athletic.ros.node import BACKLOG
from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.learned.steps import Joiner, Step
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.nodes.attendant import Attendant
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.nodes.step_messages import RETAINED, read_step, write_step
from quadruped_locomotion.wire import read_odometry


class CollectorNode(QuadrupedNode):
    """Each step is tagged with this launch and its number there, by which a learner knows those that it has."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._joiner, self._launch, self._count = Joiner(), time.time_ns() // 1000, 0
        self._steps = self.create_publisher(JointState, "steps", RETAINED)
        self.packed_subscription("decisions", JOINT_STATE, _read_decision, self._decided, RETAINED)
        queue = QoSProfile(depth=BACKLOG, reliability=self.stream_qos.reliability)
        self.packed_subscription(self.config.odometry_topic, ODOMETRY, read_odometry, self._moved, queue)
        if self.config.hardware == "sim":
            Attendant(self)

    def _decided(self, step: Step) -> None:
        self._joiner.decided(step)
        self._pass_on()

    def _moved(self, odometry: Estimate) -> None:
        self._joiner.moved(int(odometry.stamp), odometry.velocity)
        self._pass_on()

    def _pass_on(self) -> None:
        for step in self._joiner.joined():
            self._steps.publish(write_step(step, self._launch, self._count))
            self._count += 1


def _read_decision(payload: bytes) -> Step:
    return read_step(deserialize_message(payload, JointState))[0]
