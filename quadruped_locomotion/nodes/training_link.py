"""What `controller:=learner` adds to the leg controller's node: `weights` in, `decisions` and `training` out."""

from collections.abc import Callable

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import String, UInt8MultiArray
from std_srvs.srv import Trigger

from athletic.errors import UserError
from athletic.ros.node import LATCHED
from quadruped_locomotion.learned.trainee import Explorer, Trainee
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.nodes.step_messages import RETAINED, write_step


class TrainingLink:
    def __init__(self, node: QuadrupedNode, armed: Callable[[], bool], say: Callable[[str], object]) -> None:
        self._node, self._armed, self._say = node, armed, say
        decisions = node.create_publisher(JointState, "decisions", RETAINED)
        self._explorer = Explorer(node.robot, node.config.seed, lambda step: decisions.publish(write_step(step)))
        self.controller = Trainee(node.robot, self._explorer, node.config.walk)
        if self._explorer.needs_odometry:
            node.follow_odometry(self._explorer.moved)
        self._statuses, self._status = node.create_publisher(String, "training", LATCHED), ""
        node.listen("weights", UInt8MultiArray, self._swap, LATCHED)
        node.create_service(Trigger, "resume", self._resume)
        node.create_service(Trigger, "pause", self._pause)
        node.every(0.05, self._announce)

    def _swap(self, payload: bytes) -> None:
        try:
            self._explorer.adopt(bytes(deserialize_message(payload, UInt8MultiArray).data))
        except UserError as error:
            self._node.ignore("weights", error)

    def _resume(self, _: object, response: Trigger.Response) -> Trigger.Response:
        try:
            if not self._armed():
                raise UserError("the motors are not armed")
            self.controller.resume()
            response.success = True
        except UserError as error:
            response.message = str(error)
        self._announce()
        return response

    def _pause(self, _: object, response: Trigger.Response) -> Trigger.Response:
        self.controller.pause()
        response.success = True
        return response

    def _announce(self) -> None:
        if (status := self.controller.status) != self._status:
            self._status = status
            self._statuses.publish(String(data=status))
            self._say(f"training is {status}")
