"""The recorder node, which writes the robot's topics to a rosbag2 folder without decoding them."""

import time
from collections.abc import Callable
from pathlib import Path

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Header

from athletic.recording.writer import BagWriter
from athletic.ros.fixed_layout import stamp_of
from athletic.ros.graph import Topic
from athletic.ros.node import BACKLOG, Node, make_header, message_type
from athletic.ros.part import Run
from athletic.ros.settings import GraphSettings

_FLUSH_PERIOD = 0.04


class RecorderNode(Node):
    """A simulation is recorded in simulated time, so that it plays back at its true speed."""

    def __init__(self, run: Run[GraphSettings]) -> None:
        super().__init__(run)
        settings = run.settings
        self._bag = BagWriter(Path(settings.record), settings.model_dump(mode="json"))
        self._simulated_time = settings.simulated_time
        self._time = 0
        self._unheard = {topic.name for topic in run.robot.recorded if topic.kind == "stream"}
        self.ready = False
        qos = {
            "stream": QoSProfile(depth=BACKLOG, reliability=self.stream_qos.reliability),
            "latched": QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL),
            "event": QoSProfile(depth=100),
            # With a slow disk, a longer queue of images would fill the memory.
            "image": QoSProfile(depth=60, reliability=self.stream_qos.reliability),
        }
        qos["sparse"] = qos["stream"]
        further = [Topic(name, kind, "sparse") for name, kind in settings.also_recorded.items()]
        for topic in {self.resolve_topic_name(topic.name): topic for topic in (*further, *run.robot.recorded)}.values():
            kind = "image" if topic.type == "sensor_msgs/msg/Image" else topic.kind
            self.listen(topic.name, message_type(topic.type), self._writer(topic), qos[kind])
        self._progress = self.create_publisher(Header, "recorded", 1) if settings.clock == "lockstep" else None
        self.every(_FLUSH_PERIOD, self._flush)

    def close(self) -> None:
        self._bag.close()
        super().close()

    def _writer(self, topic: Topic) -> Callable[[bytes], None]:
        name = self.resolve_topic_name(topic.name)
        self._bag.add_topic(name, topic.type, latched=topic.kind == "latched")

        def write(payload: bytes) -> None:
            if not self._simulated_time:
                self._time = max(self._time, time.time_ns())
            elif topic.kind == "stream":
                self._time = max(self._time, stamp_of(payload))
            self._bag.write(name, self._time, payload)
            self._unheard.discard(topic.name)

        return write

    def _flush(self) -> None:
        self._bag.flush()
        self.ready = not self._unheard
        if self._progress:
            self._progress.publish(make_header(self._time))
