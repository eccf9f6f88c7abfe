"""Scores of runs. Rows are scored as stored: neither the dynamics nor the torque limits are checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.benchmark.rules import UP, Rules
from double_pendulum_control.geometry import outline
from double_pendulum_control.model import Model
from double_pendulum_control.trajectory import Trajectory


@dataclass(frozen=True)
class Score:
    score: float
    success: bool
    criteria: dict[str, float]


def score(run: Trajectory, model: Model, rules: Rules) -> Score:
    """The competition's score of one run. Of the model, only the link lengths matter."""
    if abs(run.time[0]) > 1:
        raise UserError(f"time must count seconds from the start of the run, but begins at {run.time[0]:g}")
    up = outline(model, run.state)[:, 2, 1] > UP * (model.l1 + model.l2)
    if rules.formula == "uptime":
        return _uptime_score(run.time, up, rules.duration)

    last_down = int(np.flatnonzero(~up[:-1]).max(initial=0))
    success = bool(last_down < len(up) - 2 and run.time[-1] >= 0.99 * rules.duration)
    step, torque = np.diff(run.time)[:, None], run.torque[:-1]
    with np.errstate(over="ignore", invalid="ignore"):
        measured = {
            "swingup_time": run.time[last_down + 1],
            "energy": np.abs(torque * np.diff(run.state[:, :2], axis=0)).sum(),
            "max_torque": np.abs(run.torque).max(),
            "integrated_torque": (np.abs(torque) * step).sum(),
            "torque_cost": (torque**2 * step).sum(),
            "torque_smoothness": np.diff(run.torque, axis=0).std(axis=0).sum(),
            "velocity_cost": (run.state[:-1, 2:] ** 2 * step).sum(),
        }
    criteria = {name: float(measured[name]) for name in rules.criteria}
    if not np.isfinite(list(criteria.values())).all():
        raise UserError("the run holds torques or speeds too large to score")
    loss = sum(
        weight * (np.tanh(np.pi * criteria[name] / norm) if rules.formula == "tanh" else criteria[name] / norm)
        for name, (weight, norm) in rules.criteria.items()
    )
    if not success:
        del criteria["swingup_time"]
    return Score(float(1 - loss) if success else 0.0, success, {"success": int(success), **criteria})


def _uptime_score(time: Array, up: NDArray[np.bool_], duration: float) -> Score:
    uptime = float(np.diff(time, prepend=0.0)[up].sum())
    swingups, counted_at = 0, -np.inf
    for entry in time[np.diff(up.astype(int), prepend=0) > 0]:
        if entry - counted_at > 1:
            swingups, counted_at = swingups + 1, entry
    success = uptime > 0
    return Score(uptime / duration, success, {"success": int(success), "uptime": uptime, "swingups": swingups})


def mean_score(scores: Sequence[Score]) -> Score:
    """As in the hardware phase: the mean with failures counting 0, and the criteria of the best attempt."""
    best = max(scores, key=lambda attempt: (attempt.success, attempt.score))
    mean = sum(attempt.score for attempt in scores) / len(scores)
    return Score(mean, all(attempt.success for attempt in scores), best.criteria)
