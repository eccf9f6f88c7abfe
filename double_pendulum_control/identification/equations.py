"""The equations of motion as a linear regression that needs no accelerations.

In Lagrange's form, `d/dt (M w) - dT/dq + G + F = u` is linear in ten terms. Averaging it under a smooth window and
integrating the first part by parts moves the derivative onto the window, where it amplifies no noise.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from athletic.arrays import Array
from double_pendulum_control.identification.motion import STEP, Motion
from double_pendulum_control.model import TERM_UNITS, Model
from double_pendulum_control.plant import FRICTION_SHARPNESS, Plant

TERMS = tuple(TERM_UNITS)
"""The regression's unknowns, in order."""

WINDOW_STEPS = 100
HOP_STEPS = 25
MARGIN_STEPS = 20
LARGEST_LAG = MARGIN_STEPS * STEP
STICKING_SPEED = 0.1

_PHASE = 2 * np.pi * np.arange(WINDOW_STEPS + 1) / WINDOW_STEPS
_WINDOW = (1 - np.cos(_PHASE)) / WINDOW_STEPS
_SLOPE = np.sin(_PHASE) * 2 * np.pi / (WINDOW_STEPS**2 * STEP)


def terms(model: Model) -> Array:
    """The values of `TERMS`."""
    return Plant(model).constants[: len(TERMS)]


def windows(signal: Array, weights: Array = _WINDOW) -> Array:
    inner = signal[MARGIN_STEPS:-MARGIN_STEPS]
    return sliding_window_view(inner, len(weights), axis=0)[::HOP_STEPS] @ weights


@dataclass(frozen=True)
class Equations:
    """`regressors @ terms(model) = torque(lag)`, for each window and joint."""

    time: Array
    """(n,) the middle of each window."""
    regressors: Array
    """(n, 2, 10)"""
    sticking: Array
    """(n, 2): the share of the window in which the joint all but stands still, so that its friction is unknown."""
    torques: Array
    """(n, 2, lags) for lags from `-LARGEST_LAG` to `LARGEST_LAG`, a step apart."""

    def torque(self, lag: float) -> Array:
        """(n, 2) if torques act `lag` seconds later than recorded."""
        place = lag / STEP + MARGIN_STEPS
        below = min(int(place), 2 * MARGIN_STEPS - 1)
        return self.torques[..., below] * (below + 1 - place) + self.torques[..., below + 1] * (place - below)

    def rows(self, which: np.ndarray) -> "Equations":
        return Equations(self.time[which], self.regressors[which], self.sticking[which], self.torques[which])


def equations(motions: list[Motion]) -> Equations:
    parts = [_equations(motion) for motion in motions]
    return Equations(*map(np.concatenate, zip(*parts, strict=True)))


def _equations(motion: Motion) -> tuple[Array, Array, Array, Array]:
    (q1, q2), (w1, w2) = motion.position.T, motion.velocity.T

    def rate(momentum: Array) -> Array:
        return -windows(momentum, _SLOPE)

    time = windows(motion.time)
    zero, outer = np.zeros(len(time)), windows(np.sin(q1 + q2))
    viscous, dry = windows(motion.velocity).T, windows(np.arctan(FRICTION_SHARPNESS * motion.velocity)).T
    by_term = [
        (rate(w1), zero),
        (rate(w2), rate(w1)),
        (zero, rate(w2)),
        (rate(np.cos(q2) * (2 * w1 + w2)), rate(np.cos(q2) * w1) + windows(np.sin(q2) * w1 * (w1 + w2))),
        (windows(np.sin(q1)), zero),
        (outer, outer),
        (viscous[0], zero),
        (zero, viscous[1]),
        (dry[0], zero),
        (zero, dry[1]),
    ]
    sticking = windows((np.abs(motion.velocity) < STICKING_SPEED).astype(float))
    torque = motion.torque()
    torques = [windows(np.roll(torque, lag, axis=0)) for lag in range(-MARGIN_STEPS, MARGIN_STEPS + 1)]
    return time, np.transpose(by_term), sticking, np.stack(torques, axis=-1)
