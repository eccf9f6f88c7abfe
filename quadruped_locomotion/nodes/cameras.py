"""The simulator's depth cameras, on the topics that a real camera's driver would use."""

import array

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from athletic.ros.node import LATCHED
from hardware_interface.camera import Lens
from hardware_interface.mujoco_backend import MujocoBackend
from hardware_interface.mujoco_camera import SimulatedCamera
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.sight.interface import CAMERAS
from quadruped_locomotion.sight.settings import SightSettings
from quadruped_locomotion.sight.wire import Beat


class CameraPublisher:
    def __init__(self, node: QuadrupedNode, world: MujocoBackend) -> None:
        config = node.config
        self._beat, self._armed = Beat(config.sight.latency), False
        self._random = np.random.default_rng([config.seed, 2])
        self._first_state = self._random.bit_generator.state
        self._cameras = []
        for name in CAMERAS:
            camera = SimulatedCamera(config.cameras[name], world.model, world.data, self._random)
            # Reliable, which suits every subscriber. Only the newest image matters.
            images, infos = map(node.create_publisher, (Image, CameraInfo), SightSettings().topics(name), (1, LATCHED))
            self._cameras.append((camera, images, infos, *_messages(f"{name}_camera_optical_frame", camera.lens)))

    def measured(self, stamp: int, armed: bool) -> None:
        """Call in each cycle."""
        if armed and not self._armed:
            # So that a run's noise does not depend on how long the nodes took to start.
            self._armed, self._random.bit_generator.state = True, self._first_state
        if self._beat.strikes(stamp, armed):
            for camera, images, infos, image, info in self._cameras:
                image.header.stamp.sec, image.header.stamp.nanosec = divmod(stamp, 10**9)
                image.data = array.array("B", camera.take().astype("<f4").tobytes())
                infos.publish(info)
                images.publish(image)


def _messages(frame: str, lens: Lens) -> tuple[Image, CameraInfo]:
    """They share their header."""
    header, (width, height) = Header(frame_id=frame), map(int, lens.camera.resolution)
    (fx, fy), (cx, cy) = lens.focal.tolist(), lens.centre.tolist()
    info = CameraInfo(header=header, width=width, height=height, distortion_model="plumb_bob", d=[0.0] * 5)
    info.k, info.r = [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0], np.eye(3).ravel().tolist()
    info.p = [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0]
    return Image(header=header, width=width, height=height, encoding="32FC1", step=4 * width), info
