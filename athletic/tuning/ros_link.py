"""A ROS node through which a study calls services and records topics, from whichever thread."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String
from std_srvs.srv import Trigger

from athletic.errors import UserError
from athletic.recording.writer import BagWriter
from athletic.ros.node import BACKLOG, message_type

PATIENCE = 5.0
"""[s] for a service or topic to be discovered, and again for a service to answer."""


class Link:
    def __init__(self, node: Any) -> None:
        self.node = node
        self._clients: dict[str, Any] = {}
        self._subscriptions: dict[str, str] = {}
        self._bag: BagWriter | None = None
        self._writing = Lock()

    def client(self, kind: Any, name: str) -> Any:
        """Waits for the service. Call it early for one that must answer at once when it is needed."""
        if name not in self._clients:
            self._clients[name] = self.node.create_client(kind, name)
        if not self._clients[name].wait_for_service(PATIENCE):
            raise UserError(f"nothing offers the service {name}{_ADVICE}")
        return self._clients[name]

    def call(self, kind: Any, name: str, **fields: Any) -> Any:
        answered = Event()
        future = self.client(kind, name).call_async(kind.Request(**fields))
        future.add_done_callback(lambda _: answered.set())
        if not answered.wait(PATIENCE):
            raise UserError(f"the service {name} did not answer within {PATIENCE:g} s")
        return future.result()

    def trigger(self, name: str) -> None:
        response = self.call(Trigger, name)
        if not response.success:
            raise UserError(f"{name} refused: {response.message}")

    def listen(self, topics: Sequence[str]) -> None:
        """Subscribe to what `recording` will write, so that discovery is over before a trial begins."""
        for name in map(self.node.resolve_topic_name, topics):
            if name not in self._subscriptions:
                kind = self._subscriptions[name] = self._publisher(name).topic_type
                qos = QoSProfile(depth=BACKLOG, reliability=ReliabilityPolicy.BEST_EFFORT)
                try:
                    self.node.create_subscription(message_type(kind), name, partial(self._write, name), qos, raw=True)
                except ImportError:
                    raise UserError(f"cannot record {name}: its type {kind} is not installed") from None

    def follow(self, topic: str, heard: Callable[[str], None]) -> None:
        """Pass on each text of a std_msgs/String topic, beginning with the last one if the topic is latched."""
        publisher = self._publisher(name := self.node.resolve_topic_name(topic))
        if publisher.topic_type != "std_msgs/msg/String":
            raise UserError(f"the topic {name} carries {publisher.topic_type}, not std_msgs/msg/String")
        offered = publisher.qos_profile
        qos = QoSProfile(depth=1, reliability=offered.reliability, durability=offered.durability)
        self.node.create_subscription(String, name, lambda text: heard(text.data), qos)

    @contextmanager
    def recording(self, folder: Path, parameters: dict[str, Any]) -> Iterator[None]:
        """Write the topics listened to, if there are any, to a new bag."""
        if not self._subscriptions:
            yield
            return
        with BagWriter(folder, parameters) as bag:
            for name, kind in self._subscriptions.items():
                bag.add_topic(name, kind)
            self._bag = bag
            try:
                yield
            finally:
                with self._writing:
                    self._bag = None

    def _publisher(self, topic: str) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (publishers := self.node.get_publishers_info_by_topic(topic)):
            if time.monotonic() > deadline:
                raise UserError(f"nothing publishes the topic {topic}{_ADVICE}")
            time.sleep(0.05)
        return publishers[0]

    def _write(self, topic: str, payload: bytes) -> None:
        # A full disk must not end the thread that also carries the stop button's calls.
        with self._writing, suppress(OSError):
            if self._bag:
                self._bag.write(topic, time.time_ns(), payload)


_ADVICE = "; is the graph running, and has this shell its environment (a simulation prints an export line)?"


@contextmanager
def connected(namespace: str = "") -> Iterator[Link]:
    """Join the graph that the environment names. Signals are left to Python, so that a trial can still be stopped."""
    context, leaving = rclpy.Context(), Event()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node(f"tuner_{os.getpid()}", namespace=namespace, context=context, enable_rosout=False)
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)

    def spin() -> None:
        while not leaving.is_set():
            executor.spin_once(timeout_sec=0.05)

    thread = Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield Link(node)
    finally:
        leaving.set()
        thread.join()
        executor.shutdown()
        node.destroy_node()
        context.try_shutdown()
