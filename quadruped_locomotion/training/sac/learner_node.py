"""The learner as a process of its own, anywhere in the robot's ROS domain: `steps` in, `weights` out."""

import os
import sys
import time
from array import array
from contextlib import ExitStack, closing
from typing import Any

import rclpy.node
from sensor_msgs.msg import JointState
from std_msgs.msg import UInt8MultiArray

from athletic.learning.device import computing
from athletic.ros.node import LATCHED
from athletic.ros.process import start_ros
from quadruped_locomotion.nodes.step_messages import RETAINED, read_step
from quadruped_locomotion.training.sac.learner import Learner
from quadruped_locomotion.training.sac.request import SacRequest

WEIGHTS_INTERVAL = 0.5
"""[s]"""
_IDLE = 0.01


class LearnerNode(rclpy.node.Node):
    """Nothing spins it: it looks for steps between updates."""

    def __init__(self, learner: Learner, namespace: str) -> None:
        super().__init__("learner", namespace=namespace, start_parameter_services=False)
        self._learner = learner
        self._weights = self.create_publisher(UInt8MultiArray, "weights", LATCHED)
        self._steps = self.create_subscription(JointState, "steps", lambda _: None, RETAINED)

    def take_steps(self) -> None:
        while taken := self._steps.handle.take_message(JointState, False):
            try:
                step, (launch, number) = read_step(taken[0])
                self._learner.add(step, launch, number)
            except ValueError as error:
                self.get_logger().error(f"ignoring steps: {error}", throttle_duration_sec=1.0)

    def send_weights(self) -> None:
        self._weights.publish(UInt8MultiArray(data=array("B", self._learner.weights())))

    def note(self) -> str:
        learner = self._learner
        if not self.count_publishers("steps"):
            return f"step {learner.steps:,}; waiting for a robot with controller:=learner"
        return f"step {learner.steps:,}, {learner.falls} falls, {learner.speed:.2f} m/s by the odometry"


def learn(request: SacRequest, namespace: str) -> dict[str, Any]:
    """Train, or resume, on the steps of a robot that has been launched with `controller:=learner`."""
    if "FASTDDS_DEFAULT_PROFILES_FILE" not in os.environ:
        # Without shared memory, in which a killed process can leave a lock that stalls the robot's publishers.
        os.environ.setdefault("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")
    # ROS would take name:=value words for remappings.
    del sys.argv[1:]
    with request.run() as run, ExitStack() as stack:
        learner = Learner(request, run)
        stack.enter_context(closing(learner.journal))
        start_ros(stack)
        node, due = LearnerNode(learner, namespace), 0.0
        stack.callback(node.destroy_node)
        with computing(request.settings.threads):
            while not learner.finished:
                if time.monotonic() >= due:
                    due = time.monotonic() + WEIGHTS_INTERVAL
                    node.send_weights()
                    run.show(learner.steps / request.settings.steps, node.note())
                if not learner.learn():
                    time.sleep(_IDLE)
                node.take_steps()
                run.checkpoint(learner.saved)
        node.send_weights()
        run.checkpoint(learner.saved, now=True)
        own = {"updates": learner.agent.updates, "training_falls": learner.falls, "lost_steps": learner.lost}
        return request.report(run, learner.agent.policy(), learner.steps, odometry_speed=learner.speed, **own)
