"""Recordings as evenly sampled stretches of motion."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.signal import savgol_filter

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.recording.dataset import MEASUREMENTS, read_dataset
from athletic.recording.layout import looks_like_bag
from athletic.tables import read_columns
from double_pendulum_control.model import JOINTS
from double_pendulum_control.trajectory import COLUMNS, check_time_order, commanded_torque

STEP = 0.002
SMOOTHING_STEPS = 17
SHORTEST = 0.6
"""Seconds of unbroken motion from which something can be learnt."""
LONGEST = 3600.0
SLOWEST_PERIOD = 0.05
FASTEST_SPEED = 200.0


@dataclass(frozen=True)
class Motion:
    """A stretch with no gaps, sampled every `STEP` seconds."""

    time: Array
    """(n,) seconds from the start of its run."""
    position: Array
    """(n, 2)"""
    velocity: Array
    """(n, 2), from the positions: a motor's own estimate is coarser, and lags."""
    impulse: Array
    """(n, 2): the integral of the torque, which loses nothing when resampled."""

    def __getitem__(self, rows: slice) -> "Motion":
        return Motion(self.time[rows], self.position[rows], self.velocity[rows], self.impulse[rows])

    def torque(self, lag: float = 0.0, offset: float = 0.0) -> Array:
        """(n, 2): the mean over one step centred on `time + offset`, if torques act `lag` later than recorded."""
        edges = np.append(self.time, self.time[-1] + STEP) - STEP / 2 + offset - lag
        return np.diff([np.interp(edges, self.time, column) for column in self.impulse.T]).T / STEP


def read_motions(path: Path) -> list[Motion]:
    """Every usable stretch in a CSV file or a bag. Measured torques are preferred to commanded ones."""
    motions = _from_bag(path) if looks_like_bag(path) else _from_csv(path)
    if not motions:
        raise UserError(f"{path} is too short: it has no {SHORTEST} s of unbroken positions and torques")
    return motions


def _from_csv(path: Path) -> list[Motion]:
    measured = {f"tau_meas{n}": (f"tau_meas{n}", f"{MEASUREMENTS}.{joint}.effort") for n, joint in enumerate(JOINTS, 1)}
    wanted = {key: names for key, names in COLUMNS.items() if not key.startswith("vel")} | measured
    table = read_columns(path, wanted, optional=[key for key in wanted if key.startswith("tau")])
    check_time_order(path, table["time"])

    def pair(name: str) -> Array | None:
        return np.column_stack([table[f"{name}{n}"] for n in "12"]) if {f"{name}1", f"{name}2"} <= set(table) else None

    position = np.column_stack([table["pos_meas1"], table["pos_meas2"]])
    return stretches(path, table["time"] - table["time"][0], position, pair("tau_meas"), pair("tau_con"), 0.0)


def _from_bag(path: Path) -> list[Motion]:
    data = read_dataset(path, JOINTS)
    if "position" not in data.measured:
        raise UserError(f"{path} has no measured positions")
    time, position, torques = (
        data.time,
        data.measured["position"],
        (data.measured.get("effort"), commanded_torque(data)),
    )
    delay = data.parameters.get("sensors", {}).get("delay") or 0.0
    motions = []
    for rows in data.runs():
        measured, commanded = (None if torque is None else torque[rows] for torque in torques)
        motions += stretches(path, time[rows], position[rows], measured, commanded, delay)
    return motions


def stretches(
    path: Path, time: Array, position: Array, measured: Array | None, commanded: Array | None, delay: float
) -> list[Motion]:
    """A measured torque acted up to its row; a commanded one acts from `delay` after its row."""
    # Drivers that measure no effort report zeros.
    if measured is not None and (commanded is None or np.nan_to_num(measured).any()):
        torque, acted_before, delay = measured, True, 0.0
    elif commanded is not None:
        torque, acted_before = commanded, False
    else:
        raise UserError(f"{path} has no torques: neither measured (tau_meas1, tau_meas2) nor commanded (tau1, tau2)")
    if len(empty := np.flatnonzero(np.isnan(torque).all(axis=0))) == 1:
        raise UserError(f"{path} has no torque at the {JOINTS[empty[0]]}; write 0 for a joint without a motor")
    known = np.isfinite(position).all(axis=1) & np.isfinite(torque).all(axis=1)
    time, position, torque = time[known], position[known], torque[known]
    if len(time) < 2 or time[-1] - time[0] < SHORTEST:
        return []
    period = float(np.median(np.diff(np.unique(time))))
    if period > SLOWEST_PERIOD:
        raise UserError(
            f"{path} has a row every {period:g} s; identification needs {1 / SLOWEST_PERIOD:g} Hz, and time in seconds"
        )
    if time[-1] - time[0] > LONGEST:
        raise UserError(f"{path} has a run longer than the limit of {LONGEST:g} s; a minute of good motion is plenty")
    if np.percentile(np.abs(np.diff(position, axis=0)), 95) > FASTEST_SPEED * period:
        raise UserError(f"{path} turns faster than {FASTEST_SPEED:g} rad/s; angles must be in radians")
    motions = []
    for rows in np.split(np.arange(len(time)), np.flatnonzero(np.diff(time) > max(2.5 * period, 0.02)) + 1):
        t = time[rows]
        if t[-1] - t[0] < SHORTEST:
            continue
        held = torque[rows[1:] if acted_before else rows[:-1]]
        impulse = np.vstack([np.zeros(2), np.cumsum(held * np.diff(t)[:, None], axis=0)])
        grid = np.arange(t[0], t[-1], STEP)
        impulse = np.column_stack([np.interp(grid - delay, t, column) for column in impulse.T])
        # A spline through stamps that nearly coincide would overshoot.
        apart = np.diff(t, prepend=-np.inf) > period / 3
        angles = CubicSpline(t[apart], np.unwrap(position[rows][apart], axis=0))(grid)
        velocity = savgol_filter(angles, SMOOTHING_STEPS, 3, deriv=1, delta=STEP, axis=0)
        motions.append(Motion(grid, angles, velocity, impulse))
    return motions
