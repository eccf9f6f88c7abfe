"""Standard messages whose text and lengths never change, packed and unpacked as arrays of numbers.

rclpy's conversion of messages to and from Python objects costs more than the controllers do. A stream's messages all
share one layout, so their numbers can be copied straight into the CDR bytes. What is sent is the standard message.
"""

import struct
from collections.abc import Sequence

import numpy as np

from athletic.arrays import Array
from athletic.ros.graph import JOINT_STATE, JOINT_TRAJECTORY, ODOMETRY

_HEAD = 4
"""The bytes before the message, from whose end CDR counts its alignment."""
_STAMPED = struct.Struct("<4siI")
_FRAME = _STAMPED.size + 4


def time_payload(stamp: int) -> bytes:
    """A `rosgraph_msgs/Clock` message, in little-endian CDR."""
    return _STAMPED.pack(b"\0\1\0\0", *divmod(stamp, 10**9))


def stamp_of(payload: bytes) -> int:
    """The stamp of any message that starts with a header."""
    _, seconds, nanoseconds = _STAMPED.unpack_from(payload)
    return seconds * 10**9 + nanoseconds


def frame_of(payload: bytes) -> bytes:
    """The `frame_id` of any message that starts with a header."""
    return payload[_FRAME : payload.find(0, _FRAME)]


class FixedLayout:
    """A message that starts with a header. A subclass lists the other fields in order, and then calls `_seal`."""

    type: str

    def __init__(self, frame: str) -> None:
        self._template = bytearray(time_payload(0))
        self._fixed, self._fixed_end = ["xs"], 2
        """The `struct` format that picks out the bytes which never change, and the length that it covers."""
        self._numbers: list[int] = []
        self._times: list[int] = []
        self._text(frame)

    def _count(self, count: int) -> None:
        self._constant(struct.pack("<I", count))

    def _text(self, text: str) -> None:
        self._constant(struct.pack("<I", len(text.encode()) + 1) + text.encode() + b"\0")

    def _texts(self, texts: Sequence[str]) -> None:
        self._count(len(texts))
        for text in texts:
            self._text(text)

    def _arrays(self, length: int, all_fields: Sequence[str], filled: Sequence[str]) -> None:
        for field in all_fields:
            self._count(length * (field in filled))
            self._floats(length * (field in filled))

    def _floats(self, count: int, used: Sequence[int] | None = None) -> None:
        """`used` picks those that are carried, in the order in which they are passed; the others stay zero."""
        if count:
            first = self._align(8)
            self._numbers += [first + index for index in (range(count) if used is None else used)]
            self._template += bytes(8 * count)

    def _duration(self) -> None:
        self._times.append(self._align(4))
        self._template += bytes(8)

    def _constant(self, data: bytes) -> None:
        self._align(4)
        self._fixed.append(f"{len(self._template) - self._fixed_end}x{len(data)}s")
        self._template += data
        self._fixed_end = len(self._template)

    def _align(self, size: int) -> int:
        self._template += bytes(-(len(self._template) - _HEAD) % size)
        return (len(self._template) - _HEAD) // size

    def _seal(self) -> None:
        self._length = (len(self._template) - _HEAD) // 8
        self._slots, self._seconds = np.array(self._numbers, int), np.array(self._times, int)
        self._fixed_parts = struct.Struct("".join(self._fixed)).unpack_from
        self._expected = self._fixed_parts(self._template)
        self._as_floats = np.frombuffer(self._template, "<f8", self._length, _HEAD)
        self._as_integers = np.frombuffer(self._template, "<i4", offset=_HEAD)

    def encode(self, stamp: int, numbers: Array, times: Array | None = None) -> bytes:
        """`times` are the durations, in seconds."""
        self._as_integers[0], self._as_integers[1] = divmod(stamp, 10**9)
        self._as_floats[self._slots] = numbers
        if times is not None:
            whole = np.rint(times * 1e9).astype(np.int64)
            self._as_integers[self._seconds], self._as_integers[self._seconds + 1] = np.divmod(whole, 10**9)
        return bytes(self._template)

    def decode(self, payload: bytes) -> tuple[int, Array]:
        """The stamp and the numbers. Raises ValueError for a message with other frames, names or lengths."""
        if len(payload) < len(self._template) or self._fixed_parts(payload) != self._expected:
            raise ValueError("its frames, names or lengths are not the documented ones")
        return stamp_of(payload), np.frombuffer(payload, "<f8", self._length, _HEAD)[self._slots]

    def times(self, payload: bytes) -> Array:
        """The durations in a message that `decode` has accepted."""
        integers = np.frombuffer(payload, "<i4", len(self._as_integers), _HEAD)
        return integers[self._seconds] + integers[self._seconds + 1] * 1e-9


class ImuLayout(FixedLayout):
    """Numbers: orientation (w, x, y, z), angular velocity, acceleration. The covariances say "unknown"."""

    type = "sensor_msgs/msg/Imu"

    def __init__(self, frame: str) -> None:
        super().__init__(frame)
        self._floats(4 + 9, [3, 0, 1, 2])
        self._floats(3 + 9, range(3))
        self._floats(3 + 9, range(3))
        self._seal()


class OdometryLayout(FixedLayout):
    """Numbers: position, orientation (w, x, y, z), 3 variances of position; twist, 3 variances of linear velocity."""

    type = ODOMETRY

    def __init__(self, frame: str, child: str) -> None:
        super().__init__(frame)
        self._text(child)
        self._floats(7 + 36, [0, 1, 2, 6, 3, 4, 5, 7, 14, 21])
        self._floats(6 + 36, [*range(6), 6, 13, 20])
        self._seal()


class StateLayout(FixedLayout):
    """Numbers: the arrays named in `fields`, in the message's order."""

    type = JOINT_STATE

    def __init__(self, frame: str, names: Sequence[str], fields: Sequence[str]) -> None:
        super().__init__(frame)
        self._texts(names)
        self._arrays(len(names), ("position", "velocity", "effort"), fields)
        self._seal()


class TrajectoryLayout(FixedLayout):
    """Numbers: point by point, the arrays named in `fields`, in the message's order. Durations: `time_from_start`."""

    type = JOINT_TRAJECTORY

    def __init__(self, frame: str, names: Sequence[str], points: int, fields: Sequence[str]) -> None:
        super().__init__(frame)
        self._texts(names)
        self._count(points)
        for _ in range(points):
            self._arrays(len(names), ("positions", "velocities", "accelerations", "effort"), fields)
            self._duration()
        self._seal()
