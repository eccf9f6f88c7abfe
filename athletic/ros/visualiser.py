"""The base of the visualiser nodes, which publish what RViz needs: description, markers and transforms."""

import importlib.util
from collections.abc import Callable, Sequence
from typing import NamedTuple

from geometry_msgs.msg import Point, TransformStamped
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node, make_header, message_type
from athletic.ros.part import Run
from athletic.ros.settings import GraphSettings

_FRAME_RATE = 30


class Transform(NamedTuple):
    parent: str
    child: str
    translation: Sequence[float]
    rotation: Sequence[float]
    """x, y, z, w"""


def points_marker(
    name: str, frame: str, shape: int, points: Sequence[Sequence[float]], size: float, colour: Sequence[float]
) -> Marker:
    """Lines or spheres, in `frame` as it is now. With no points, it removes the last one of its name."""
    marker = Marker(header=make_header(0, frame), ns=name, type=shape, action=Marker.ADD if points else Marker.DELETE)
    marker.pose.orientation.w = 1.0
    marker.scale.x = marker.scale.y = marker.scale.z = float(size)
    marker.color = ColorRGBA(**dict(zip("rgba", map(float, colour), strict=True)))
    marker.points = [Point(**dict(zip("xyz", map(float, point), strict=True))) for point in points]
    return marker


class VisualiserNode(Node):
    """Markers are in the fixed frame, so they show the robot even where `tf2_msgs` is not installed."""

    def __init__(self, run: Run[GraphSettings], urdf: str) -> None:
        super().__init__(run)
        self._sample: Sample | None = None
        self.status_publisher("robot_description")(urdf)
        self._markers = self.create_publisher(MarkerArray, "markers", 1)
        self._tf = transform_publisher(self)
        # It repeats the last measurement, and sending it here delays no command, as sending joint_states would.
        self.joint_subscription("applied_commands", "command", lambda sample: setattr(self, "_sample", sample))
        self.every(1 / _FRAME_RATE, self._draw)

    def markers(self, joints: Sample) -> list[Marker]:
        raise NotImplementedError

    def transforms(self, joints: Sample) -> list[Transform]:
        raise NotImplementedError

    def _draw(self) -> None:
        sample, self._sample = self._sample, None
        if sample is None:
            return
        if self._markers.get_subscription_count():
            self._markers.publish(MarkerArray(markers=self.markers(sample)))
        if self._tf:
            self._tf(sample.stamp, self.transforms(sample))


def transform_publisher(node: Node) -> Callable[[int, Sequence[Transform]], None] | None:
    """A function that publishes transforms with a stamp, or None where `tf2_msgs` is not installed."""
    if not importlib.util.find_spec("tf2_msgs"):
        return None
    tf = node.create_publisher(message_type("tf2_msgs/msg/TFMessage"), "tf", 10)
    return lambda stamp, transforms: tf.publish(tf.msg_type(transforms=[_stamped(one, stamp) for one in transforms]))


def _stamped(transform: Transform, stamp: int) -> TransformStamped:
    message = TransformStamped(header=make_header(stamp, transform.parent), child_frame_id=transform.child)
    shift, turn = message.transform.translation, message.transform.rotation
    shift.x, shift.y, shift.z = map(float, transform.translation)
    turn.x, turn.y, turn.z, turn.w = map(float, transform.rotation)
    return message
