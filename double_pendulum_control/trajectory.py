"""A run of the pendulum as arrays, and its CSV and rosbag2 forms."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.tables import read_columns, write_columns

_COLUMNS = {
    "time": ("time", "t"),
    **{
        f"{name}{joint}": (f"{name}{joint}", f"{name[:3]}{joint}")
        for name in ("pos_meas", "vel_meas", "tau_con")
        for joint in (1, 2)
    },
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
        write_columns(path, dict(zip(_COLUMNS, [self.time, *self.state.T, *self.torque.T], strict=True)))


def read_trajectory(path: Path) -> Trajectory:
    """Load a CSV file in one of the competition's layouts."""
    table = np.column_stack(list(read_columns(path, _COLUMNS).values()))
    run = Trajectory(table[:, 0], table[:, 1:5], table[:, 5:])
    if len(run.time) < 2:
        raise UserError(f"{path}: a run needs at least two rows")
    if len(backwards := np.flatnonzero(np.diff(run.time) < 0)):
        before, after = run.time[backwards[0] : backwards[0] + 2]
        raise UserError(f"{path}: time runs backwards, from {before:g} s to {after:g} s; sort the rows by time")
    return run
