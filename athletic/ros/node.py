"""The base of all nodes."""

import importlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import rclpy.node
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.ros.executor import Listener, ServedDirectly, Timer
from athletic.ros.joint_messages import TYPES, JointCodec, Kind, Sample
from athletic.ros.part import Part, Run
from athletic.ros.settings import GraphSettings
from athletic.settings import flatten

NEWEST_ONLY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
BACKLOG = 4000
"""Messages that may wait for a subscriber who must miss none."""


def message_type(name: str) -> Any:
    """The class of a type such as `std_msgs/msg/String`."""
    package, _, kind = name.rpartition("/")
    return getattr(importlib.import_module(package.replace("/", ".")), kind)


def make_header(stamp: int, frame: str = "") -> Header:
    header = Header(frame_id=frame)
    header.stamp.sec, header.stamp.nanosec = divmod(stamp, 10**9)
    return header


def _as_row(value: Any) -> Any:
    """A parameter cannot be a table, so its rows are joined."""
    return [item for row in value for item in row] if isinstance(value, list) and isinstance(value[0], list) else value


class Node(Part, rclpy.node.Node):
    """Declares the run's settings as read-only parameters, and carries joint samples on control topics.

    Control nodes take their time from the stamps of their messages, so none subscribes to `/clock`.
    """

    def __init__(self, run: Run[GraphSettings]) -> None:
        Part.__init__(self, run)
        rclpy.node.Node.__init__(self, run.member, namespace=run.settings.namespace)
        self.listeners: list[Listener] = []
        self.periodic: list[Timer] = []
        self._served_directly = ServedDirectly()
        self._log = ThreadPoolExecutor(max_workers=1)
        self._joints = run.settings.joint_names
        # In lock-step a lost message would stall the simulation.
        self.stream_qos = QoSProfile(depth=BACKLOG) if run.settings.clock == "lockstep" else NEWEST_ONLY
        values = flatten(run.settings.model_dump(mode="json"))
        self.declare_parameters(
            "",
            [
                (name, _as_row(value), self.descriptor_for(name))
                for name, value in values.items()
                if value not in ([], None)
            ],
        )

    def descriptor_for(self, setting: str) -> ParameterDescriptor:
        """A node overrides this for the settings that it can change while it runs."""
        return ParameterDescriptor(read_only=True)

    def say(self, text: str, error: bool = False) -> None:
        # rclpy wants each severity logged from a line of its own.
        if error:
            self.get_logger().error(text)
        else:
            self.get_logger().info(text)

    def tell(self, text: str, error: bool = False) -> Future[None]:
        """`say` from another thread, since a terminal can block. The first line is slow: await one while starting."""
        return self._log.submit(self.say, text, error)

    def close(self) -> None:
        self._log.shutdown()

    def offer(self, service: str, action: Callable[[], object]) -> None:
        """A `Trigger` service. The action refuses by raising UserError."""

        def serve(_: object, response: Trigger.Response) -> Trigger.Response:
            try:
                action()
                response.success = True
            except UserError as refusal:
                response.message = str(refusal)
            return response

        self.create_service(Trigger, service, serve)

    def status_publisher(self, topic: str) -> Callable[[str], bool]:
        """A function that latches a text if it differs from the last one, and says whether it did."""
        publisher, last = self.create_publisher(String, topic, LATCHED), None

        def publish(text: str) -> bool:
            nonlocal last
            if changed := text != last:
                publisher.publish(String(data=(last := text)))
            return changed

        return publish

    def every(self, seconds: float, callback: Callable[[], None], offset: float = 0.0) -> None:
        """A timer on the steady clock. Timers fire together at multiples of their periods, unless given an `offset`."""
        self.periodic.append(Timer(self.member, round(seconds * 1e9), callback, round(offset * 1e9)))

    def listen(self, topic: str, message_class: Any, callback: Callable[[bytes], None], qos: QoSProfile | int) -> None:
        """Subscribe to a busy topic, whose messages come as CDR bytes. Call it in the constructor, like `every`."""
        subscription = self.create_subscription(
            message_class, topic, callback, qos, callback_group=self._served_directly, raw=True
        )
        self.listeners.append(Listener(self.member, subscription, callback))

    def follow(self, topic: str, message_class: Any, obey: Callable[[Any], None], qos: QoSProfile) -> None:
        """`listen`, with each message deserialised. One for which `obey` raises UserError is ignored."""

        def unpack(payload: bytes) -> None:
            try:
                obey(deserialize_message(payload, message_class))
            except UserError as error:
                self.ignore(topic, error)

        self.listen(topic, message_class, unpack, qos)

    def packed_publisher(self, topic: str, type_name: str) -> Callable[[bytes], None]:
        """A function that publishes messages which are already packed."""
        return self.create_publisher(message_type(type_name), topic, self.stream_qos).handle.publish_raw

    def packed_subscription(
        self, topic: str, type_name: str, read: Callable[[bytes], Any], use: Callable[[Any], None], qos: Any = None
    ) -> None:
        """Pass `use` what `read` makes of each message. One for which `read` raises ValueError is ignored."""

        def unpack(payload: bytes) -> None:
            try:
                content = read(payload)
            except ValueError as error:
                self.ignore(topic, error)
            else:
                use(content)

        self.listen(topic, message_type(type_name), unpack, qos or self.stream_qos)

    def ignore(self, topic: str, reason: object) -> None:
        self.get_logger().error(f"ignoring {topic}: {reason}", throttle_duration_sec=1.0)

    def joint_publisher(self, topic: str, kind: Kind, names: Sequence[str] = ()) -> Callable[[int, str, Array], None]:
        """A function that publishes the fields of a `Sample`, for `names` or else for the robot's joints."""
        publish = self.packed_publisher(topic, TYPES[kind])
        encode = JointCodec(kind, names or self._joints).encode
        return lambda stamp, label, values: publish(encode(stamp, label, values))

    def joint_subscription(
        self,
        topic: str,
        kind: Kind,
        callback: Callable[[Sample], None],
        refuse: Callable[[str], None] | None = None,
        names: Sequence[str] = (),
    ) -> None:
        """`refuse` is told what is wrong with a message that cannot be used; by default that is logged."""
        codec, message_class = JointCodec(kind, names or self._joints), message_type(TYPES[kind])

        def receive(payload: bytes) -> None:
            try:
                sample = codec.decode(payload) or codec.convert(deserialize_message(payload, message_class))
            except ValueError as error:
                if refuse:
                    refuse(str(error))
                else:
                    self.ignore(topic, error)
                return
            callback(sample)

        self.listen(topic, message_class, receive, self.stream_qos)
