"""Messages and foreign bags made by rosbags, which shares no code with athletic's reader."""

import numpy as np
import pytest
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from typer.testing import CliRunner

from athletic.recording.cli import app
from athletic.recording.writer import BagWriter

TYPES = get_typestore(Stores.ROS2_HUMBLE)
STATE, COMMAND = "sensor_msgs/msg/JointState", "trajectory_msgs/msg/JointTrajectory"
JOINTS = ("shoulder", "elbow")


def _header(stamp, frame):
    return TYPES.types["std_msgs/msg/Header"](TYPES.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9)), frame)


class Make:
    """A message is `(topic, type, receive time, payload)`."""

    @staticmethod
    def state(stamp, position, velocity=(), effort=(), *, names=JOINTS, frame="", topic="/joint_states", **options):
        numbers = (np.array(values, float) for values in (position, velocity, effort))
        message = TYPES.types[STATE](_header(stamp, frame), list(names), *numbers)
        payload = TYPES.serialize_cdr(message, STATE, little_endian=options.get("little_endian", True))
        return topic, STATE, options.get("received", stamp), bytes(payload)

    @staticmethod
    def command(stamp, effort, *, names=JOINTS, frame="", topic="/applied_commands", received=None):
        arrays = (np.array(values, float) for values in ((), (), (), effort))
        zero = TYPES.types["builtin_interfaces/msg/Duration"](0, 0)
        point = TYPES.types["trajectory_msgs/msg/JointTrajectoryPoint"](*arrays, zero)
        message = TYPES.types[COMMAND](_header(stamp, frame), list(names), [point])
        return topic, COMMAND, stamp if received is None else received, bytes(TYPES.serialize_cdr(message, COMMAND))

    @classmethod
    def run(cls, rows, start=0, namespace=""):
        """Row k is measured at (k, -k, 2k, -2k) and answered with the torque (k + 0.5, 0)."""
        messages = []
        for k in range(rows):
            stamp = start + 2_000_000 * k
            messages.append(cls.state(stamp, (k, -k), (2 * k, -2 * k), (k - 0.5, 0), topic=f"{namespace}/joint_states"))
            messages.append(cls.command(stamp, (k + 0.5, 0), topic=f"{namespace}/applied_commands"))
        return messages

    @staticmethod
    def own(folder, messages, parameters=None):
        with BagWriter(folder, parameters or {"robot": "pendubot"}) as writer:
            for topic, kind in dict.fromkeys(message[:2] for message in messages):
                writer.add_topic(topic, kind, latched=False)
            for topic, _, time, payload in messages:
                writer.write(topic, time, payload)
        return folder

    @staticmethod
    def foreign(folder, messages, storage="SQLITE3", compression="NONE", version=9):
        writer = Writer(folder, version=version, storage_plugin=StoragePlugin[storage])
        if compression != "NONE":
            writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
        with writer:
            topics = dict.fromkeys(message[:2] for message in messages)
            connections = {topic: writer.add_connection(topic, kind, typestore=TYPES) for topic, kind in topics}
            for topic, _, time, payload in messages:
                writer.write(connections[topic], time, payload)
        return folder


@pytest.fixture(scope="session")
def make():
    return Make


@pytest.fixture(scope="session")
def bag_command():
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))
