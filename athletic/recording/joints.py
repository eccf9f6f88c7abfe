"""Turning JointState and JointTrajectory messages into arrays, many at a time.

Messages with the same joint names and array lengths have their numbers at the same offsets. So one message of each
such layout is parsed, and the numbers of all the others are sliced out of a byte matrix.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.recording.reader import Bag
from athletic.recording.storage import Batch, Integers
from athletic.recording.topics import STANDBY, Topic

JOINT_STATE = "sensor_msgs/msg/JointState"
JOINT_TRAJECTORY = "trajectory_msgs/msg/JointTrajectory"
FIELDS = ("position", "velocity", "effort")
MAX_JOINTS = 1000
Bytes = NDArray[np.uint8]


@dataclass(frozen=True)
class Series:
    """The messages of one topic, a row each. A JointTrajectory is represented by its first point."""

    joints: tuple[str, ...]
    stamp: Integers
    """(n,) nanoseconds, from the header."""
    received: Integers
    standby: NDArray[np.bool_]
    values: dict[str, Array]
    """(n, joints) for each of `FIELDS` that some message has; NaN where a message lacks the joint or the field."""

    def rows(self, which: NDArray[np.integer] | NDArray[np.bool_]) -> "Series":
        """A selection, by a mask or by row numbers. Selecting everything in order copies nothing."""
        if len(which) == len(self.stamp) and (which.all() if which.dtype == bool else np.all(which[1:] > which[:-1])):
            return self
        values = {field: table[which] for field, table in self.values.items()}
        return Series(self.joints, self.stamp[which], self.received[which], self.standby[which], values)

    def columns(self, field: str, joints: tuple[str, ...]) -> Array:
        """(n, len(joints)), matched by name."""
        if joints == self.joints and field in self.values:
            return self.values[field]
        table = np.full((len(self.stamp), len(joints)), np.nan)
        for column, joint in enumerate(joints):
            if field in self.values and joint in self.joints:
                table[:, column] = self.values[field][:, self.joints.index(joint)]
        return table


def read_series(bag: Bag) -> dict[str, Series]:
    """Every joint topic that has messages, in stored order."""
    piles: dict[str, list[_Pile]] = defaultdict(list)
    for batch in bag.batches(_has_joints):
        for topic, messages in batch.by_topic():
            if _has_joints(topic):
                try:
                    part = _decode(messages.uncompressed(), topic.type)
                except ValueError as error:
                    raise UserError(f"{bag.path}: {topic.name} has a bad {topic.type} message: {error}") from None
                if not piles[topic.name] or not piles[topic.name][-1].takes(part):
                    piles[topic.name].append(_Pile(part))
                piles[topic.name][-1].add(part)
    try:
        return {name: _concatenate([pile.series() for pile in piles.pop(name)]) for name in list(piles)}
    except ValueError as error:
        raise UserError(f"{bag.path}: {error}") from None


def _has_joints(topic: Topic) -> bool:
    return topic.type in (JOINT_STATE, JOINT_TRAJECTORY) and topic.encoding == "cdr"


class _Pile:
    """Successive parts with the same joints and fields, in buffers that grow in place, so that none is held twice."""

    def __init__(self, first: Series) -> None:
        self._joints, self._fields = first.joints, list(first.values)
        self._buffers = [bytearray() for _ in range(3 + len(self._fields))]

    def takes(self, part: Series) -> bool:
        return (part.joints, list(part.values)) == (self._joints, self._fields)

    def add(self, part: Series) -> None:
        arrays: list[NDArray] = [part.stamp, part.received, part.standby, *part.values.values()]
        for buffer, array in zip(self._buffers, arrays, strict=True):
            buffer += array.tobytes()

    def series(self) -> Series:
        stamp, received, standby, *tables = self._buffers
        arrays = (np.frombuffer(table).reshape(-1, len(self._joints)) for table in tables)
        times = np.frombuffer(stamp, np.int64), np.frombuffer(received, np.int64)
        return Series(self._joints, *times, np.frombuffer(standby, bool), dict(zip(self._fields, arrays, strict=True)))


class _Layout:
    """Where the parts of one CDR message lie."""

    def __init__(self, message: bytes, kind: str) -> None:
        if message[:2] not in (b"\0\0", b"\0\1"):
            raise ValueError("it is not plain CDR")
        self.order = "<" if message[1] else ">"
        self.fixed = [0, 1]
        """The bytes that another message must share to have this layout."""
        self.numbers: dict[str, slice] = {}
        self._message, self._position = message, 12
        self.frame = self._take(self._count())
        self.joints = tuple(self._name() for _ in range(self._count()))
        if len(set(self.joints)) < len(self.joints):
            raise ValueError("it names a joint twice")
        if kind == JOINT_STATE:
            fields: tuple[str, ...] = FIELDS
        else:
            fields = ("position", "velocity", "acceleration", "effort") if self._count() else ()
        for field in fields:
            if count := self._count():
                if count != len(self.joints):
                    raise ValueError(f"it has {count} values of {field} for {len(self.joints)} joint names")
                self.numbers[field] = self._take(8 * count, align=8)

    def _take(self, size: int, align: int = 1) -> slice:
        start = self._position + (4 - self._position) % align  # alignment counts from the end of the 4-byte header
        self._position = start + size
        if self._position > len(self._message):
            raise ValueError("it is cut short")
        return slice(start, self._position)

    def _fixed(self, size: int, align: int = 1) -> bytes:
        where = self._take(size, align)
        self.fixed.extend(range(where.start, where.stop))
        return self._message[where]

    def _count(self) -> int:
        return struct.unpack(f"{self.order}I", self._fixed(4, align=4))[0]

    def _name(self) -> str:
        return self._fixed(self._count()).removesuffix(b"\0").decode(errors="replace")

    def extract(self, matrix: Bytes, received: Integers) -> Series:
        def numbers(where: slice, kind: str) -> NDArray:
            return np.ascontiguousarray(matrix[:, where]).view(self.order + kind)

        seconds, nanoseconds = numbers(slice(4, 8), "i4")[:, 0], numbers(slice(8, 12), "u4")[:, 0]
        frames, mark = matrix[:, self.frame], np.frombuffer(STANDBY.encode() + b"\0", np.uint8)
        standby = np.all(frames == mark, axis=1) if frames.shape[1] == len(mark) else np.zeros(len(matrix), bool)
        values = {field: numbers(where, "f8").astype(float) for field, where in self.numbers.items() if field in FIELDS}
        return Series(self.joints, seconds.astype(np.int64) * 10**9 + nanoseconds, received, standby, values)


def _decode(messages: Batch, kind: str) -> Series:
    data, sizes = np.frombuffer(messages.data, np.uint8), messages.ends - messages.starts
    parts, places = [], []
    pending = list(_groups(sizes))
    while pending:
        rows = pending.pop()
        matrix = sliding_window_view(data, sizes[rows[0]])[messages.starts[rows]]
        layout = _Layout(matrix[0].tobytes(), kind)
        fixed = np.ascontiguousarray(matrix[:, layout.fixed])
        if (fixed == fixed[0]).all():
            parts.append(layout.extract(matrix, messages.times[rows]))
            places.append(rows)
        else:
            pending.extend(rows[group] for group in _groups(fixed.view(f"V{fixed.shape[1]}")[:, 0]))
    by_arrival = sorted(range(len(parts)), key=lambda part: places[part][0])
    return _concatenate([parts[i] for i in by_arrival]).rows(
        np.argsort(np.concatenate([places[i] for i in by_arrival]))
    )


def _groups(keys: NDArray) -> Iterator[Integers]:
    """The indices of equal keys, each group in rising order."""
    order = np.argsort(keys, kind="stable")
    yield from np.split(order, np.flatnonzero(keys[order][1:] != keys[order][:-1]) + 1)


def _concatenate(parts: list[Series]) -> Series:
    if len(parts) == 1:
        return parts[0]
    joints = tuple(dict.fromkeys(joint for part in parts for joint in part.joints))
    if len(joints) > MAX_JOINTS:
        raise ValueError(f"one topic names more than the limit of {MAX_JOINTS} joints")
    fields = [field for field in FIELDS if any(field in part.values for part in parts)]
    return Series(
        joints,
        np.concatenate([part.stamp for part in parts]),
        np.concatenate([part.received for part in parts]),
        np.concatenate([part.standby for part in parts]),
        {field: np.concatenate([part.columns(field, joints) for part in parts]) for field in fields},
    )
