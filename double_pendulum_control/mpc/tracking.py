"""From optimised knots to a plan with feedback gains, and what following a plan would come to."""

import math
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.lqr import backward_pass
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.regulator import Regulator, regulate
from double_pendulum_control.mpc.plan import ACCELERATION, COLUMNS, GAIN, TORQUE, Plan, Stamps, follow
from double_pendulum_control.mpc.task import POSITION_MARGIN, Task, height, running_cost
from double_pendulum_control.plant import PERIOD, Plant, State, acceleration, advance, linearise

_STEP = 3 * PERIOD
_AFTERMATH = 0.4
"""Swings for which a rehearsal goes on after the plan's last knot."""
_CAUTION = 0.96
"""A rehearsal may use this share of the speed limits, and of the margin that plans leave to the position limits."""
_TRESPASS = 10.0
"""Going further costs this many swings at least."""


class Outcome(NamedTuple):
    cost: float
    """Infinite if the pendulum does not end up at the top."""
    safe: bool
    """Whether it gets there within the limits."""
    arrival: int
    """The stamp from which it stays up."""


class Tracking:
    """For one model."""

    def __init__(self, config: PendulumConfig, task: Task, constants: Array | None = None) -> None:
        """`constants` are those of a learned model, as felt behind the friction compensation."""
        self.adapted = constants is not None
        self.constants = Plant(config.compensated_model()).constants if constants is None else constants
        self._task, self._top = task, Regulator(config, constants=constants)
        self.balance = Plan.holding(self._top.gain, self.adapted)
        # At the last knot, the regulator's cost-to-go takes over, and the torque should run into the regulator's.
        self._price = max(task["torque"] / config.lqr.torque, 1.0)
        handover = np.append(self._top.gain, 1.0)
        self.final_cost = np.pad(self._price * self._top.cost_to_go, (0, 1)) + 0.3 * np.outer(handover, handover)

    def plan(self, stamp: int, times: Array, knots: Array) -> Plan:
        top = self._top
        weights = np.append(np.diag(top.state_cost), top.torque_cost)
        rows = _with_gains(self.constants, top.constants, self._task, times, knots, weights, top.cost_to_go)
        rows[-1, GAIN:] = top.gain
        return Plan(stamp + np.rint(times * 1e9).astype(np.int64), rows, self.adapted)

    def predict(self, plan: Plan, stamp: int, state: Array, until: int) -> tuple[Array, float]:
        """The state at `until`, and the last torque before it."""
        x, torque = _predict(self.constants, self._task, plan.stamps, plan.knots, stamp, tuple(state.tolist()), until)
        return np.array(x), torque

    def rehearse(self, plan: Plan, stamp: int, state: Array, torque: float) -> Outcome:
        """Follow the plan on the model. `torque` is the one before."""
        start, top = tuple(state.tolist()), self._top
        cost, excess, arrival, end = _rehearse(
            self.constants, self._task, plan.stamps, plan.knots, stamp, start, torque
        )
        if not cost < math.inf:
            return Outcome(math.inf, False, arrival)
        return Outcome(cost + self._price * regulate(top.gain, top.cost_to_go, end)[1], not excess, arrival)


@compiled
def _with_gains(p: Array, smooth: Array, task: Task, times: Array, knots: Array, weights: Array, final: Array) -> Array:
    """Time-varying LQR at the control period, on the model without dry friction."""
    rows, slopes, steps = np.zeros((len(knots), COLUMNS)), np.empty((len(knots), 4, 6)), int(times[-1] / PERIOD)
    for k in range(len(knots)):
        x, u = (knots[k, 0], knots[k, 1], knots[k, 2], knots[k, 3]), knots[k, 4]
        u1, u2 = u * (1 - task.driven), u * task.driven
        rows[k, 0], rows[k, 1], rows[k, 2], rows[k, 3], rows[k, TORQUE] = x[0], x[1], x[2], x[3], u
        rows[k, ACCELERATION], rows[k, ACCELERATION + 1] = acceleration(p, x[0], x[1], x[2], x[3], u1, u2)
        linearise(smooth, x, u1, u2, PERIOD, slopes[k])
    jacobian, hessian, k = np.empty((steps, 4, 5)), np.zeros((steps + 1, 5, 5)), 0
    for n in range(steps):
        while times[k + 1] < (n + 0.5) * PERIOD:
            k += 1
        s = ((n + 0.5) * PERIOD - times[k]) / (times[k + 1] - times[k])
        for j in range(5):
            hessian[n, j, j], column = weights[j], j if j < 4 else 4 + task.driven
            for i in range(4):
                jacobian[n, i, j] = (1 - s) * slopes[k, i, column] + s * slopes[k + 1, i, column]
    for i in range(4):
        for j in range(4):
            hessian[steps, i, j] = final[i, j]
    gains = backward_pass(jacobian, np.zeros((steps + 1, 5)), hessian, 0.0)[1]
    for k in range(len(knots)):
        for j in range(4):
            rows[k, GAIN + j] = gains[min(int(times[k] / PERIOD + 0.5), steps - 1), 0, j]
    return rows


@compiled
def _step(p: Array, task: Task, stamps: Stamps, knots: Array, stamp: int, x: State, dt: float) -> tuple[State, float]:
    u = min(max(follow(stamps, knots, stamp, x, dt), -task.torque_limit), task.torque_limit)
    return advance(p, x, u * (1 - task.driven), u * task.driven, dt), u


@compiled
def _predict(
    p: Array, task: Task, stamps: Stamps, knots: Array, stamp: int, x: State, until: int
) -> tuple[State, float]:
    u = 0.0
    for now in range(stamp, until, round(PERIOD * 1e9)):
        x, u = _step(p, task, stamps, knots, now, x, PERIOD)
    return x, u


@compiled
def _rehearse(
    p: Array, task: Task, stamps: Stamps, knots: Array, stamp: int, x: State, before: float
) -> tuple[float, float, int, State]:
    """The cost, by how much the limits are exceeded, the arrival and the last state."""
    cost, peak, excess, arrival, step = 0.0, 0.0, 0.0, stamp, round(_STEP * 1e9)
    end = max(stamps[-1], stamp) + round(_AFTERMATH * task.swing * 1e9)
    fastest = max(_CAUTION * task.speed_limit[0], abs(x[2])), max(_CAUTION * task.speed_limit[1], abs(x[3]))
    for now in range(stamp, end, step):
        x, u = _step(p, task, stamps, knots, now, x, _STEP)
        if not abs(x[2]) + abs(x[3]) < 1 / _STEP:
            return math.inf, excess, end, x
        for j in range(2):
            beyond = max(task.low[j] - x[j], x[j] - task.high[j]) - _CAUTION * POSITION_MARGIN
            excess = max(excess, abs(x[2 + j]) / fastest[j] - 1, beyond / math.pi)
        if not height(task, x[0], x[1]) > task.up:
            cost, arrival = cost + _STEP, now + step
        cost += task.torque_rate * (u - before) ** 2 / _STEP
        cost, peak, before = cost + _STEP * running_cost(task, x, u), max(peak, abs(u)), u
    cost += task.peak_torque * peak + (_TRESPASS * task.scale * task.swing * (1 + excess) if excess else 0.0)
    return cost if arrival < end - 0.2e9 * task.swing else math.inf, excess, arrival, x
