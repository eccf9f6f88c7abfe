"""`JointState` and `JointTrajectory` messages as samples of a robot's joints, whoever has sent them."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.recording.topics import STANDBY
from athletic.ros.fixed_layout import FixedLayout, StateLayout, TrajectoryLayout, frame_of

Kind = Literal["state", "command"]
TYPES: dict[Kind, str] = {"state": StateLayout.type, "command": TrajectoryLayout.type}
_MAX_LAYOUTS = 64


class Sample(NamedTuple):
    stamp: int
    """Nanoseconds."""
    label: str
    """The header's `frame_id`: `STANDBY`, the name of a set of gains, or empty."""
    values: Array
    """Positions, then velocities, then efforts."""


def nanoseconds(header: Any) -> int:
    """The stamp of a deserialised `Header`."""
    return header.stamp.sec * 10**9 + header.stamp.nanosec


class JointCodec:
    """For one kind of message and one list of joints. It keeps a layout for each label that it has met."""

    def __init__(self, kind: Kind, names: Sequence[str]) -> None:
        self._kind, self._names = kind, list(names)
        self._layouts: dict[bytes, FixedLayout] = {}
        for label in ("", STANDBY):
            self._layout(label)

    def _layout(self, label: str) -> FixedLayout:
        if (key := label.encode()) not in self._layouts:
            self._layouts[key] = (
                StateLayout(label, self._names, ("position", "velocity", "effort"))
                if self._kind == "state"
                else TrajectoryLayout(label, self._names, 1, ("positions", "velocities", "effort"))
            )
        return self._layouts[key]

    def encode(self, stamp: int, label: str, values: Array) -> bytes:
        return self._layout(label).encode(stamp, values)

    def decode(self, payload: bytes) -> Sample | None:
        """None if the message is laid out otherwise; `convert` then takes the deserialised message."""
        try:
            stamp, values = self._layouts[label := frame_of(payload)].decode(payload)
        except (KeyError, ValueError):
            return None
        return Sample(stamp, label.decode(), values)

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
            self._layout(label)
        return Sample(nanoseconds(message.header), label, values.ravel())
