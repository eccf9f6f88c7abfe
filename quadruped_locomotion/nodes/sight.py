"""Depth images, `odom`, `joint_states` and `gait_phases` to `guidance`, and to `depth_points` for RViz."""

import array
from collections import deque
from functools import partial

import numpy as np
from geometry_msgs.msg import PoseStamped
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from rclpy.subscription import SubscriptionEventCallbacks
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.recording.topics import STANDBY
from athletic.ros.fixed_layout import stamp_of
from athletic.ros.joint_messages import Sample
from athletic.ros.node import LATCHED, NEWEST_ONLY, make_header
from athletic.ros.part import Run
from hardware_interface.depth_images import camera_matrix, decode, resample
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.rooms import goal_of
from quadruped_locomotion.sight.guide import Guide
from quadruped_locomotion.sight.interface import CAMERAS, Decision
from quadruped_locomotion.sight.policy_files import load_policy
from quadruped_locomotion.sight.wire import NANOSECONDS, RISING, STOPPING, VELOCITY_ONLY, decision_names, write_decision
from quadruped_locomotion.wire import ODOM

_NEAR = 10_000_000
"""[ns] within which a measurement counts as being of an image's time."""
_FURTHEST_GOAL = 1000.0


class SightNode(QuadrupedNode):
    """It decides whenever the phases come. Nothing is armed until both cameras have been heard."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        config, self.ready = self.config, False
        policy = load_policy(config.method, self.robot, config.sight.task)
        self._guide = Guide(policy, config.sight.timeout, config.controller.command_timeout, self.say)
        if config.walk and not policy.navigates:
            self._guide.set_off()
        elif config.walk and config.terrain.kind == "navigation" and config.simulated:
            self._guide.set_off(np.array(goal_of(config.terrain, config.seed)))
        self._lockstep, length = config.clock == "lockstep", round(config.sight.timeout / config.period)
        self._odometry: deque[tuple[int, bytes]] = deque(maxlen=length)
        self._angles: deque[Sample] = deque(maxlen=length)
        self._images: dict[str, bytes] = {}
        self._infos: dict[str, bytes] = {}
        self._phases: Sample | None = None
        self._unheard = set(CAMERAS)

        self._publish = self.joint_publisher("guidance", "command", decision_names(config.feet))
        self._points = self.create_publisher(PointCloud2, "depth_points", 1)
        for name in CAMERAS:
            images, infos = config.sight.topics(name)
            # Some drivers send it with every image, and some latch it once.
            for qos in (NEWEST_ONLY, LATCHED):
                keep, quiet = (
                    partial(self._infos.__setitem__, name),
                    SubscriptionEventCallbacks(use_default_callbacks=False),
                )
                self.create_subscription(CameraInfo, infos, keep, qos, event_callbacks=quiet, raw=True)
            self.listen(images, Image, partial(self._pictured, name), self.stream_qos)
        if not self._lockstep:
            # A late turn must not leave a gap in the measurements, among which each image's is looked up.
            self.stream_qos = QoSProfile(depth=length, reliability=NEWEST_ONLY.reliability)
        odom = self.wire.odom
        self.packed_subscription("odom", odom.type, lambda payload: (odom.decode(payload)[0], payload), self._moved)
        self.joint_subscription("joint_states", "state", self._measured)
        self.joint_subscription("gait_phases", "state", self._asked, names=config.feet)
        self.follow_velocity(lambda twist: self._guide.order(twist.linear.x))
        self.follow("goal_pose", PoseStamped, self._sent_to, NEWEST_ONLY)
        self.every(5.0, self._say_what_is_missing)

    def _sent_to(self, pose: PoseStamped) -> None:
        goal = np.array([pose.pose.position.x, pose.pose.position.y])
        if not self._guide.policy.navigates:
            raise UserError("this policy does not navigate; launch with task:=navigation")
        if pose.header.frame_id != ODOM:
            raise UserError(f"its frame must be {ODOM}, not {pose.header.frame_id!r:.60}")
        if not (np.abs(goal) < _FURTHEST_GOAL).all():
            raise UserError(f"its position must be within {_FURTHEST_GOAL:g} m of the origin")
        if not self._guide.up:
            raise UserError("the robot is not standing")
        self._guide.set_off(goal)

    def _pictured(self, camera: str, payload: bytes) -> None:
        self._images[camera] = payload
        self._answer()

    def _moved(self, odometry: tuple[int, bytes]) -> None:
        self._odometry.append(odometry)
        self._answer()

    def _measured(self, joints: Sample) -> None:
        self._angles.append(joints)
        self._answer()

    def _asked(self, phases: Sample) -> None:
        self._phases = phases
        self._answer()

    def _answer(self) -> None:
        """Once the measurements behind the phases have come too, and in lock-step the images."""
        phases, guide = self._phases, self._guide
        if not (phases and self._odometry and self._angles):
            return
        if min(self._odometry[-1][0], self._angles[-1].stamp) < phases.stamp:
            return
        fresh = [stamp_of(image) > phases.stamp - NANOSECONDS for image in self._images.values()]
        up = phases.label not in (STANDBY, RISING)
        if self._lockstep and up and sum(fresh) < len(CAMERAS):
            return
        self._phases = None
        for camera in CAMERAS:
            try:
                self._look(camera)
            except ValueError as error:
                self.ignore(self.config.sight.topics(camera)[0], error)
        self.ready = not self._unheard
        if not up:
            guide.rest(rising=phases.label == RISING)
            self._publish(phases.stamp, STANDBY, write_decision(Decision()))
        elif state := self._state_at(phases.stamp):
            decision = guide.decide(*state, phases.values[:4], may_walk=phases.label != STOPPING)
            self._publish(phases.stamp, VELOCITY_ONLY if guide.policy.navigates else "", write_decision(decision))
        if self._points.get_subscription_count():
            self._points.publish(_cloud(phases.stamp, np.concatenate(list(guide.points.values()))))

    def _look(self, camera: str) -> None:
        if camera not in self._infos or not (payload := self._images.pop(camera, None)):
            return
        if not (state := self._state_at(stamp := stamp_of(payload))):
            age = (self._angles[-1].stamp - stamp) / 1e9
            raise ValueError(f"no odometry is kept for a stamp that is {age:.3f} s old; are the clocks in step?")
        image, info = deserialize_message(payload, Image), deserialize_message(self._infos[camera], CameraInfo)
        if (image.width, image.height) != (info.width, info.height):
            raise ValueError(f"it is {image.width} by {image.height}, and its CameraInfo {info.width} by {info.height}")
        depths = decode(image.encoding, image.height, image.width, image.step, image.is_bigendian, image.data)
        self._guide.see(camera, resample(depths, camera_matrix(info), self._guide.policy.cameras[camera]), *state)
        self._unheard.discard(camera)

    def _state_at(self, stamp: int) -> tuple[Estimate, Array] | None:
        moved, payload = min(self._odometry, key=lambda one: abs(one[0] - stamp))
        joints = min(self._angles, key=lambda one: abs(one.stamp - stamp))
        if max(abs(moved - stamp), abs(joints.stamp - stamp)) > _NEAR:
            return None
        return self.wire.read_estimate(payload), joints.values[:12]

    def _say_what_is_missing(self) -> None:
        for camera in sorted(self._unheard) if len(self._angles) == self._angles.maxlen else ():
            self.say(f"waiting for {self.config.sight.topics(camera)[camera not in self._infos]}")


def _cloud(stamp: int, points: Array) -> PointCloud2:
    cloud = PointCloud2(height=1, width=len(points), point_step=12, row_step=12 * len(points), is_dense=True)
    cloud.header = make_header(stamp, ODOM)
    cloud.fields = [PointField(name=x, offset=4 * i, datatype=PointField.FLOAT32, count=1) for i, x in enumerate("xyz")]
    cloud.data = array.array("B", points.astype("<f4").tobytes())
    return cloud
