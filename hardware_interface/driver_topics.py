"""The ROS side of the `ros2_control` backend."""

import numpy as np
import rclpy
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from athletic.arrays import Array
from athletic.ros.node import NEWEST_ONLY
from hardware_interface.backend import HardwareFault
from hardware_interface.settings import HardwareSettings


class DriverTopics:
    """A node with an executor of its own, so that the safe stop can read states after the graph has stopped."""

    def __init__(self, settings: HardwareSettings, joints: list[str]) -> None:
        self._joints, topics = joints, settings.ros2_control
        self._node = rclpy.create_node("driver_link", namespace=settings.namespace, start_parameter_services=False)
        self._node.create_subscription(JointState, topics.state_topic, self._receive, NEWEST_ONLY)
        # Reliable, which suits both a reliable and a best-effort controller.
        self._efforts = self._node.create_publisher(Float64MultiArray, topics.command_topic, 1)
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._message: JointState | None = None
        self._stamp = (0, 0)

    def newest_state(self) -> Array | None:
        # The executor spends one call on finishing each batch of callbacks.
        for _ in range(2):
            if self._message is None:
                self._executor.spin_once(timeout_sec=0)
        message, self._message = self._message, None
        if message is None:
            return None
        if missing := [name for name in self._joints if name not in message.name]:
            raise HardwareFault(f"the driver has no joint {missing[0]!r}, only {message.name}; set ros2_control.joints")
        places = [message.name.index(name) for name in self._joints]
        fields = (message.position, message.velocity, message.effort)
        return np.array([f[place] if len(f) == len(message.name) else np.nan for f in fields for place in places])

    def send(self, effort: Array) -> None:
        self._efforts.publish(Float64MultiArray(data=effort.tolist()))

    def listening(self) -> bool:
        return bool(self._efforts.get_subscription_count())

    def close(self) -> None:
        self._efforts.wait_for_all_acked(Duration(seconds=0.5))
        self._executor.shutdown()
        self._node.destroy_node()

    def _receive(self, message: JointState) -> None:
        if not set(message.name) & set(self._joints):
            return  # Another device's joints, on the same topic.
        # A stamp that stands still is an old state sent again.
        stamp = (message.header.stamp.sec, message.header.stamp.nanosec)
        if stamp != self._stamp or stamp == (0, 0):
            self._message, self._stamp = message, stamp
