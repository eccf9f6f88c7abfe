"""The swing-up as an optimal control problem for iLQR.

The state is the pendulum's, followed by the driven torque; the control is that torque's change over one step. So a
plan is piecewise linear in torque, and its roughness has a price, as it has in the competition's score.
"""

import math
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.ilqr import Expansion
from double_pendulum_control.plant import advance, linearise

_RESIDUALS = 12
_LIMIT_WEIGHT = 0.5
_POSITION_WEIGHT = 2.0
_PULL = 0.7
_SMALL_POWER = 0.5
"""Below this power [W], the price of work turns from linear to quadratic, to keep it smooth."""


class Task(NamedTuple):
    """What the compiled functions need to know. Weights are prices per second, in units of score."""

    dt: float
    driven: int
    arrival: int
    """The step from which both links are pulled upright."""
    shoulder_goal: float
    elbow_goal: float
    min_shoulder: float
    max_shoulder: float
    min_elbow: float
    max_elbow: float
    max_torque: float
    max_speed: float
    energy: float
    torque: float
    torque_rate: float
    velocity: float


class SwingUpProblem:
    def __init__(self, constants: Array, task: Task, final_cost: Array) -> None:
        """`final_cost` (5, 5) prices the error in state and torque at the end."""
        self.task = task
        # numba takes a plain tuple many times faster than a named one.
        self._arguments = (constants, tuple(task), np.ascontiguousarray(np.linalg.cholesky(final_cost).T))

    def rollout(self, states: Array, controls: Array, gains: Array) -> tuple[Array, Array, float]:
        return _rollout(*self._arguments, states, controls, gains)

    def expand(self, states: Array, controls: Array) -> Expansion:
        return Expansion(*_expand(*self._arguments, states, controls))


@compiled
def _cost(task: Task, final: Array, k: int, last: bool, z: Array, r: Array, slopes: Array) -> float:
    """The cost of `z = (q1, q2, w1, w2, u, du)` at step `k`.

    Also fills residuals `r` and their `slopes` by `z`, so that `2 slopes' r` is the cost's gradient and
    `2 slopes' slopes` its Gauss-Newton curvature. The entries of `slopes` that are never written must be zero.
    """
    cost = 0.0
    if last:
        for i in range(5):
            r[i] = -final[i, 0] * task.shoulder_goal - final[i, 1] * task.elbow_goal
            for j in range(5):
                r[i] += final[i, j] * z[j]
                slopes[i, j] = final[i, j]
            cost += r[i] ** 2
        return cost

    root = math.sqrt(task.dt)
    # The first torque has no predecessor to differ from.
    rate = task.torque_rate / task.dt**2 if k else 1e-6
    for i, (j, weight) in enumerate(((2, task.velocity), (3, task.velocity), (4, task.torque), (5, rate))):
        slopes[i, j] = root * math.sqrt(weight)
        r[i] = slopes[i, j] * z[j]
    for i, (j, limit) in enumerate(((2, task.max_speed), (3, task.max_speed), (4, task.max_torque))):
        slopes[4 + i, j] = root * _LIMIT_WEIGHT if abs(z[j]) > limit else 0.0
        r[4 + i] = slopes[4 + i, j] * (z[j] - math.copysign(limit, z[j]))

    pull = root * _PULL if k >= task.arrival else 0.0
    r[7], slopes[7, 0] = pull * (z[0] - task.shoulder_goal), pull
    r[8], slopes[8, 0], slopes[8, 1] = pull * (z[0] + z[1] - task.shoulder_goal - task.elbow_goal), pull, pull
    for j, low, high in ((0, task.min_shoulder, task.max_shoulder), (1, task.min_elbow, task.max_elbow)):
        slopes[9 + j, j] = 0.0 if low <= z[j] <= high else root * _POSITION_WEIGHT
        r[9 + j] = slopes[9 + j, j] * (z[j] - min(max(z[j], low), high))
    for i in range(11):
        cost += r[i] ** 2

    # Work costs its absolute value, which is reweighted into a square.
    speed = z[2 + task.driven]
    power = math.sqrt((z[4] * speed) ** 2 + _SMALL_POWER**2)
    scale = root * math.sqrt(task.energy / (2 * power))
    r[11], slopes[11, 4], slopes[11, 2 + task.driven] = scale * z[4] * speed, scale * speed, scale * z[4]
    return cost + task.dt * task.energy * (power - _SMALL_POWER)


@compiled
def _rollout(
    p: Array, values: tuple, final: Array, states: Array, controls: Array, gains: Array
) -> tuple[Array, Array, float]:
    task, n = Task(*values), len(controls)
    new_states, new_controls = np.empty((n + 1, 5)), np.empty((n, 1))
    z, r, slopes = np.zeros(6), np.zeros(_RESIDUALS), np.zeros((_RESIDUALS, 6))
    for i in range(5):
        z[i] = new_states[0, i] = states[0, i]
    cost = 0.0
    for k in range(n):
        z[5] = controls[k, 0]
        for i in range(5):
            z[5] -= gains[k, 0, i] * (z[i] - states[k, i])
        new_controls[k, 0] = z[5]
        cost += _cost(task, final, k, False, z, r, slopes)
        u = z[4] + z[5] * (0.5 if k else 1.0)
        z[0], z[1], z[2], z[3] = advance(p, (z[0], z[1], z[2], z[3]), u * (1 - task.driven), u * task.driven, task.dt)
        z[4] += z[5]
        if not abs(z[2]) + abs(z[3]) < 100 * task.max_speed:
            return states, controls, math.inf
        for i in range(5):
            new_states[k + 1, i] = z[i]
    cost += _cost(task, final, n, True, z, r, slopes)
    return new_states, new_controls, cost


@compiled
def _expand(p: Array, values: tuple, final: Array, states: Array, controls: Array) -> tuple[Array, Array, Array]:
    task, n = Task(*values), len(controls)
    jacobian, gradient, hessian = np.zeros((n, 5, 6)), np.zeros((n + 1, 6)), np.zeros((n + 1, 6, 6))
    z, r, slopes, plant = np.zeros(6), np.zeros(_RESIDUALS), np.zeros((_RESIDUALS, 6)), np.zeros((4, 6))
    for k in range(n + 1):
        for i in range(5):
            z[i] = states[k, i]
        if k < n:
            z[5] = controls[k, 0]
            share = 0.5 if k else 1.0
            u = z[4] + share * z[5]
            linearise(p, (z[0], z[1], z[2], z[3]), u * (1 - task.driven), u * task.driven, task.dt, plant)
            for i in range(4):
                for j in range(4):
                    jacobian[k, i, j] = plant[i, j]
                jacobian[k, i, 4] = plant[i, 4 + task.driven]
                jacobian[k, i, 5] = share * plant[i, 4 + task.driven]
            jacobian[k, 4, 4] = jacobian[k, 4, 5] = 1.0
        else:
            r, slopes = np.zeros(_RESIDUALS), np.zeros((_RESIDUALS, 6))
        _cost(task, final, k, k == n, z, r, slopes)
        for m in range(_RESIDUALS):
            for i in range(6):
                if slopes[m, i] != 0.0:
                    gradient[k, i] += 2 * slopes[m, i] * r[m]
                    for j in range(6):
                        hessian[k, i, j] += 2 * slopes[m, i] * slopes[m, j]
    return jacobian, gradient, hessian
