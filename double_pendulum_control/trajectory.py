"""A run of the pendulum as arrays, and its CSV and rosbag2 forms."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.recording.dataset import MEASUREMENTS, Dataset, read_dataset
from athletic.recording.layout import looks_like_bag
from athletic.tables import read_columns, write_columns
from double_pendulum_control.model import JOINTS

COMMAND_TOPICS = ("applied_commands", "joint_commands")
"""Where a bag holds the torque, the closest to the motors first."""


def _pair(name: str, topics: tuple[str, ...], field: str) -> dict[str, tuple[str, ...]]:
    """Two columns as the leaderboard, the competition's plans and `athletic bag export` name them."""
    return {
        f"{name}{number}": (f"{name}{number}", f"{name[:3]}{number}", *(f"{topic}.{joint}.{field}" for topic in topics))
        for number, joint in enumerate(JOINTS, start=1)
    }


COLUMNS = {
    "time": ("time", "t"),
    **_pair("pos_meas", (MEASUREMENTS,), "position"),
    **_pair("vel_meas", (MEASUREMENTS,), "velocity"),
    **_pair("tau_con", (*COMMAND_TOPICS, MEASUREMENTS), "effort"),
}


@dataclass(frozen=True)
class Trajectory:
    time: Array
    """(n,) seconds from the start of the run."""
    state: Array
    """(n, 4)"""
    torque: Array
    """(n, 2): commanded in that row's state."""

    def write_csv(self, path: Path) -> None:
        """Save in the leaderboard's layout."""
        write_columns(path, dict(zip(COLUMNS, [self.time, *self.state.T, *self.torque.T], strict=True)))


def read_trajectory(path: Path) -> Trajectory:
    """Load the one run in a bag, or in a CSV file in one of the competition's layouts."""
    runs = read_runs(path)
    if len(runs) > 1:
        raise UserError(
            f"{path} holds {len(runs)} runs; take one out with: athletic bag export {path} --run 1 --out run1.csv"
        )
    return runs[0]


def read_runs(path: Path) -> list[Trajectory]:
    """Load every run in a bag, or the one in a CSV file."""
    runs = _bag_runs(path) if looks_like_bag(path) else [_csv_run(path)]
    runs = [run for run in runs if len(run.time) >= 2]
    if not runs:
        raise UserError(f"{path}: a run needs at least two rows with both a state and a torque")
    return runs


def check_time_order(path: Path, time: Array) -> None:
    if len(backwards := np.flatnonzero(np.diff(time) < 0)):
        before, after = time[backwards[0] : backwards[0] + 2]
        raise UserError(
            f"{path}: time runs backwards, from {before:g} s to {after:g} s; keep one run per file, sorted by time"
        )


def measured_state(path: Path, data: Dataset) -> Array:
    """(n, 4) from a bag's measurements."""
    for field in ("position", "velocity"):
        known = np.isfinite(data.measured.get(field, np.full((1, 2), np.nan)))
        if not known.all():
            row, joint = np.argwhere(~known)[0]
            raise UserError(f"{path}: the measurement at {data.time[row]:g} s has no finite {field} of {JOINTS[joint]}")
    return np.hstack([data.measured["position"], data.measured["velocity"]])


def commanded_torque(data: Dataset) -> Array | None:
    """(n, 2) commanded in each row's state, NaN where that is unknown; None if the bag has no torque commands."""
    efforts = {name: other for name, other in data.others.items() if "effort" in other.values and "command" in name}
    names = [name for name in COMMAND_TOPICS if name in efforts] or list(efforts)
    if not names:
        return None
    commands = efforts[names[0]]
    torque = commands.values["effort"].copy()
    torque[:, np.isnan(torque).all(axis=0) & ~np.isnan(torque).all()] = 0.0  # a joint that is never commanded
    if data.parameters and np.mean(commands.age == 0) > 0.5:
        # athletic answers every measurement, so an older command means that this one's was not recorded.
        torque[commands.age != 0] = np.nan
    return torque


def _csv_run(path: Path) -> Trajectory:
    table = np.column_stack(list(read_columns(path, COLUMNS).values()))
    check_time_order(path, table[:, 0])
    return Trajectory(table[:, 0], table[:, 1:5], table[:, 5:])


def _bag_runs(path: Path) -> list[Trajectory]:
    data = read_dataset(path, JOINTS)
    state, torque = measured_state(path, data), commanded_torque(data)
    if torque is None:
        torque = data.measured.get("effort")
    if torque is None:
        raise UserError(f"{path} has no torques: neither commands with efforts nor measured efforts")
    runs = []
    for rows in data.runs():
        known = rows.start + np.flatnonzero(np.isfinite(torque[rows]).all(axis=1))
        runs.append(Trajectory((data.stamp[known] - data.stamp[known[:1]]) / 1e9, state[known], torque[known]))
    return runs
