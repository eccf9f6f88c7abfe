"""Recordings of the pendulum as transitions for a replay."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.off_policy.replay import Transitions
from double_pendulum_control.plant import PERIOD
from double_pendulum_control.training.task import SwingUp
from double_pendulum_control.trajectory import Trajectory, read_runs
from hardware_interface.shaping import CommandShaper

TOLERANCE = 0.1
"""[N m] Over a period, the mean torque on each joint must be this close to one that the policy could have chosen."""
MAX_DRIFT = 1.0
"""[N m] And its trend must lead no further from that mean, since an action is a torque that is held."""
_MAX_GAP = 0.05
"""[s] between samples. A run is cut at a longer one."""


def recorded_transitions(bags: Sequence[Path], task: SwingUp, discount: float, delays: Sequence[float]) -> Transitions:
    """One from every sample, reaching one of the task's periods ahead. Rewards are the task's, worked out afresh.

    `delays` has each bag's time from a measurement to the onset of the command computed from it.
    """
    found = [
        _transitions(piece, task, discount, delay)
        for bag, delay in zip(bags, delays, strict=True)
        for run in read_runs(bag)
        for piece in _unbroken(run)
        if piece.time[-1] - piece.time[0] > task.settings.period + delay + 2 * PERIOD
    ]
    if not any(len(each.reward) for each in found):
        raise UserError(
            f"the recordings hold no {task.settings.period:g} s outside the LQR's region with torques that this policy "
            f"could have chosen: up to {task.torques.max():g} N m on the driven joint, and none on the other"
        )
    return Transitions(*map(np.concatenate, zip(*found, strict=True)))


def _trend(span: int) -> Array:
    """Weights that give a fitted line's rise from the middle of so many samples to their end."""
    return 3 / span * np.linspace(-1, 1, 2 * span + 1)[1::2]


def _unbroken(run: Trajectory) -> list[Trajectory]:
    cuts = np.flatnonzero(np.diff(run.time) > _MAX_GAP) + 1
    return [
        Trajectory(*parts)
        for parts in zip(*(np.split(part, cuts) for part in (run.time, run.state, run.torque)), strict=True)
    ]


def _transitions(run: Trajectory, task: SwingUp, discount: float, delay: float) -> Transitions:
    time, span = np.arange(run.time[0] + delay, run.time[-1], PERIOD), round(task.settings.period / PERIOD)
    states = np.column_stack([np.interp(time, run.time, column) for column in run.state.T])
    acting = run.torque[np.searchsorted(run.time, time - delay + PERIOD / 2) - 1]
    # The task's plant is the one that is felt behind the hardware node's friction compensation.
    acting = acting - CommandShaper(task.config).effort(states[:, 2:], np.zeros_like(acting))
    windows = sliding_window_view(acting[:-1], span, axis=0)
    torques, steady = windows.mean(axis=2), (np.abs(windows @ _trend(span)) <= MAX_DRIFT).all(axis=1)
    driven, passive = torques[:, task.config.driven], torques[:, 1 - task.config.driven]
    if len(task.torques) > 1:
        action = np.abs(driven[:, None] - task.torques).argmin(axis=1)
        chosen = task.torques[action]
    else:
        action = np.clip(driven / task.torques, -1, 1)
        chosen = action * task.torques
    before, _, over = task.outcome(states[:-span], chosen)
    after, reward, ended = task.outcome(states[span:], chosen)
    usable = ~over & steady & (np.abs(driven - chosen) <= TOLERANCE) & (np.abs(passive) <= TOLERANCE)
    return Transitions(*(part[usable] for part in (before, action, reward, discount * ~ended, after)))
