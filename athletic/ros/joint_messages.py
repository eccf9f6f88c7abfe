"""`JointState` and `JointTrajectory` messages, packed and unpacked straight from their CDR bytes.

rclpy's conversion of messages to and from Python objects costs more than the controllers do. A stream's messages all
share one layout, so a single `struct` call can do instead. What goes over the wire is the standard message.
"""

import struct
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.recording.topics import STANDBY

Kind = Literal["state", "command"]
TYPES: dict[Kind, str] = {"state": "sensor_msgs/msg/JointState", "command": "trajectory_msgs/msg/JointTrajectory"}


_LITTLE_ENDIAN_CDR = b"\0\1\0\0"
_STAMPED = struct.Struct("<4siI")
_MAX_LAYOUTS = 64


class Sample(NamedTuple):
    stamp: int
    """Nanoseconds."""
    label: str
    """The header's `frame_id`: `STANDBY`, the name of a set of gains, or empty."""
    values: Array
    """Positions, then velocities, then efforts."""


def time_payload(stamp: int) -> bytes:
    """A `rosgraph_msgs/Clock` message."""
    return _STAMPED.pack(_LITTLE_ENDIAN_CDR, *divmod(stamp, 10**9))


def stamp_of(payload: bytes) -> int:
    """The stamp of any message that starts with a header."""
    _, seconds, nanoseconds = _STAMPED.unpack_from(payload)
    return seconds * 10**9 + nanoseconds


class _Layout:
    """The bytes of a message with a given label: stamp, fixed text, and three runs of numbers between fixed gaps."""

    def __init__(self, kind: Kind, names: Sequence[str], label: str) -> None:
        count = struct.pack("<I", len(names))
        text = _string(label) + count + b"".join(map(_string, names))
        text += (struct.pack("<I", 1) if kind == "command" else b"") + count
        self.label, self.joints = label, len(names)
        self.text = text + bytes(len(text) % 8)
        # A trajectory point has empty accelerations before its efforts, and ends with a zero time_from_start.
        self.gaps = (count + bytes(4), bytes(4) + count if kind == "command" else count + bytes(4))
        numbers, end = f"{len(names)}d", "8x" if kind == "command" else ""
        self.whole = struct.Struct(f"<4siI{len(self.text)}s{numbers}8s{numbers}8s{numbers}{end}")
        self.numbers = struct.Struct(f"<{12 + len(self.text)}x{numbers}8x{numbers}8x{numbers}")

    def matches(self, payload: bytes) -> bool:
        first_gap = 12 + len(self.text) + 8 * self.joints
        return (
            len(payload) == self.whole.size
            and payload.startswith(self.text, 12)
            and payload.startswith(self.gaps[0], first_gap)
            and payload.startswith(self.gaps[1], first_gap + 8 + 8 * self.joints)
            and payload[1] == 1
        )


def _string(text: str) -> bytes:
    data = text.encode() + b"\0"
    return struct.pack("<I", len(data)) + data + bytes(-len(data) % 4)


class JointCodec:
    """For one kind of message and one list of joints."""

    def __init__(self, kind: Kind, names: Sequence[str]) -> None:
        self._kind, self._names = kind, list(names)
        self._layouts = {label: _Layout(kind, names, label) for label in ("", STANDBY)}

    def encode(self, stamp: int, label: str, values: Array) -> bytes:
        if label not in self._layouts:
            self._layouts[label] = _Layout(self._kind, self._names, label)
        layout, numbers = self._layouts[label], values.tolist()
        n, (first, second) = layout.joints, layout.gaps
        head = (_LITTLE_ENDIAN_CDR, *divmod(stamp, 10**9), layout.text)
        return layout.whole.pack(*head, *numbers[:n], first, *numbers[n : 2 * n], second, *numbers[2 * n :])

    def decode(self, payload: bytes) -> Sample | None:
        """None if the message is laid out otherwise; `convert` then takes the deserialised message."""
        for layout in self._layouts.values():
            if layout.matches(payload):
                return Sample(stamp_of(payload), layout.label, np.array(layout.numbers.unpack_from(payload)))
        return None

    def convert(self, message: Any) -> Sample:
        """Match joints by name. Raises ValueError, saying why, for a message that cannot be used."""
        label = message.header.frame_id
        required: tuple[int, ...]
        if self._kind == "state":
            names, fields, required = message.name, (message.position, message.velocity, message.effort), (0, 1)
        else:
            if len(message.points) != 1:
                raise ValueError(f"a command must have one point, not {len(message.points)}")
            point, names = message.points[0], message.joint_names
            fields, required = (point.positions, point.velocities, point.effort), (2 if label in ("", STANDBY) else 0,)
            if strangers := [name for name in names if name not in self._names]:
                raise ValueError(f"a command names the unknown joint {strangers[0]!r:.60}")
        for name in self._names:
            if names.count(name) != 1:
                raise ValueError(f"a {self._kind} must name the joint {name} once")
        values = np.zeros((3, len(self._names)))
        for row, field in enumerate(fields):
            if len(field) == len(names):
                values[row] = [field[names.index(name)] for name in self._names]
            elif len(field) or row in required:
                raise ValueError(f"a {self._kind} must have one {('position', 'velocity', 'effort')[row]} per joint")
        if len(self._layouts) < _MAX_LAYOUTS:
            self._layouts.setdefault(label, _Layout(self._kind, self._names, label))
        return Sample(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec, label, values.ravel())
