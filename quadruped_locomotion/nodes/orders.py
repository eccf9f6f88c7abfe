"""The topics and services through which an operator or a higher level commands the leg controller."""

import math
from collections.abc import Callable
from functools import partial

from geometry_msgs.msg import PoseStamped, Twist
from rclpy.qos import QoSProfile, ReliabilityPolicy
from trajectory_msgs.msg import MultiDOFJointTrajectory

from athletic.errors import UserError, unknown
from athletic.ros.node import NEWEST_ONLY
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.wire import ODOM

_ONE_PER_LEG = QoSProfile(depth=4, reliability=ReliabilityPolicy.BEST_EFFORT)


class Orders:
    """The subscriptions are best-effort, so they hear any publisher. A message that makes no sense is logged."""

    def __init__(self, node: QuadrupedNode, controller: LegController) -> None:
        self._node, self._controller = node, controller
        self.armed = False
        node.follow_velocity(self._velocity)
        node.follow("body_pose", PoseStamped, self._body_pose, NEWEST_ONLY)
        node.follow("footholds", MultiDOFJointTrajectory, self._footholds, _ONE_PER_LEG)
        node.offer("stand_up", partial(self.if_armed, controller.stand_up))
        node.offer("lie_down", partial(self.if_armed, controller.lie_down))

    def if_armed(self, action: Callable[[], None]) -> None:
        if not self.armed:
            raise UserError("the motors are not armed")
        action()

    def _velocity(self, twist: Twist) -> None:
        self._controller.set_velocity(twist.linear.x, twist.linear.y, twist.angular.z)

    def _body_pose(self, message: PoseStamped) -> None:
        q = message.pose.orientation
        up = 2 * (q.x * q.z - q.w * q.y), 2 * (q.y * q.z + q.w * q.x), q.w * q.w - q.x * q.x - q.y * q.y + q.z * q.z
        if message.pose.position.z <= 0:
            raise UserError("position.z must be the height above the ground")
        roll, pitch = math.atan2(up[1], up[2]), math.atan2(-up[0], math.hypot(up[1], up[2]))
        self._controller.set_body_pose(message.pose.position.z, roll, pitch)

    def _footholds(self, message: MultiDOFJointTrajectory) -> None:
        """The last point holds the footholds. One before it gives the tops of the swings, of which only z counts."""
        feet, names, points = self._node.config.feet, message.joint_names, message.points
        if message.header.frame_id != ODOM:
            raise UserError(f"its frame must be {ODOM}, not {message.header.frame_id!r:.60}")
        if len(points) not in (1, 2) or any(len(point.transforms) != len(names) for point in points):
            raise UserError("it needs one or two points, each with a transform per foot that it names")
        if strangers := [name for name in names if name not in feet]:
            raise unknown("foot", strangers[0], feet)
        for name, top, end in zip(names, points[0].transforms, points[-1].transforms, strict=True):
            place = end.translation
            height = top.translation.z - place.z if len(points) == 2 else None
            self._controller.set_foothold(feet.index(name), (place.x, place.y, place.z), height)
