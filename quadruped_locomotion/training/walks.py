"""The stretches of a recording in which a quadruped stood or walked, with one row for each control cycle."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.recording.dataset import read_dataset
from athletic.recording.reader import Bag
from athletic.recording.storage import Integers
from athletic.ros.fixed_layout import stamp_of
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.wire import ODOM, read_odometry

MAX_GAP = 0.02
"""[s] without a measurement, after which another stretch begins."""
_COMMANDS = "joint_commands"


class RecordedWalk(NamedTuple):
    stamp: Integers
    position: Array
    velocity: Array
    targets: Array
    """Those that give the commanded torques under the gains `walk`, with no velocity or effort asked for."""
    orientation: Array
    angular_velocity: Array
    odometry: tuple[Integers, Array]
    """The whole recording's stamps on `odometry_topic`, and its velocities in the base's frame."""
    fell: bool


def read_walks(path: Path, robot: Quadruped) -> Iterator[RecordedWalk]:
    settings, data = robot.settings, read_dataset(path, robot.joints)
    gains, recorded = settings.gains["walk"], data.parameters
    if (name := Path(recorded.get("urdf", settings.urdf)).stem) != settings.urdf.stem:
        raise UserError(f"{path} is a recording of the {name:.60}, not of the {settings.urdf.stem}")
    if (theirs := recorded.get("gains", {}).get("walk", gains.model_dump())) != gains.model_dump():
        raise UserError(f"{path} was recorded with other gains ({theirs!s:.200}); give its parameters with --params")
    tables = _read(path, recorded.get("namespace", ""), settings.odometry_topic)
    (estimated, estimates), (captured, captures), (commanded, labels) = tables
    if _COMMANDS not in data.others or not {"position", "velocity"} <= data.measured.keys():
        raise UserError(f"{path} needs positions and velocities on joint_states, and {_COMMANDS}")
    asked = data.others[_COMMANDS].values
    extra = np.nan_to_num(asked.get("effort", 0.0) + np.array(gains.kd) * asked.get("velocity", 0.0))
    targets = asked.get("position", np.nan) + extra / np.maximum(gains.kp, 1e-9)
    estimate, label = (
        np.maximum(np.searchsorted(stamps, data.stamp, "right") - 1, 0) for stamps in (estimated, commanded)
    )
    columns = data.measured["position"], data.measured["velocity"], targets, *np.hsplit(estimates[estimate, 3:], [4])
    usable = (labels[label, 0] > 0) & np.isfinite(sum(column.sum(axis=1) for column in columns))
    usable &= np.maximum(abs(data.stamp - estimated[estimate]), abs(data.stamp - commanded[label])) < MAX_GAP * 1e9
    rows = np.flatnonzero(usable)
    breaks = np.flatnonzero(abs(np.diff(data.stamp[rows])) > MAX_GAP * 1e9) + 1
    for stretch in np.split(rows, breaks) if len(rows) else ():
        cycles = np.arange(data.stamp[stretch[0]], data.stamp[stretch[-1]] + 1, round(1e9 / settings.simulation.rate))
        even = stretch[
            np.rint(np.interp(cycles - cycles[0], data.stamp[stretch] - cycles[0], range(len(stretch)))).astype(int)
        ]
        fell = labels[min(label[stretch[-1]] + 1, len(labels) - 1), 1] > 0
        position, velocity, goals, orientation, spin = (column[even] for column in columns)
        yield RecordedWalk(
            data.stamp[even], position, velocity, goals, orientation, spin, (captured, captures[:, :3]), fell
        )


def _read(path: Path, namespace: str, odometry: str) -> list[tuple[Integers, Array]]:
    """Stamps and rows: of `odom`, of the odometry topic, and whether each command is for walking or for damping."""
    names = [str(Path("/", namespace, name)) for name in (ODOM, odometry, _COMMANDS)]
    rows: dict[str, dict[int, Any]] = defaultdict(dict)
    for batch in Bag(path).batches(lambda topic: topic.name in names):
        for topic, messages in batch.by_topic():
            for payload in messages.payloads() if topic.name in names else ():
                try:
                    rows[topic.name][stamp_of(payload)] = (
                        _label(payload) if topic.name == names[2] else _motion(payload)
                    )
                except ValueError as error:
                    raise UserError(f"{path}: a message on {topic.name} cannot be used: {error}") from None
    if missing := [name for name in names if not rows[name]]:
        advice = "; set odometry_topic to one that was recorded" if missing[0] == names[1] else ""
        raise UserError(f"{path} has no messages on {missing[0]}{advice}")
    return [(np.array(sorted(rows[name])), np.array([row for _, row in sorted(rows[name].items())])) for name in names]


def _label(payload: bytes) -> tuple[bool, bool]:
    return payload.startswith(b"walk\0", 16), payload.startswith(b"damping\0", 16)


def _motion(payload: bytes) -> Array:
    odometry = read_odometry(payload)
    return np.concatenate([odometry.velocity, odometry.orientation, odometry.angular_velocity])
