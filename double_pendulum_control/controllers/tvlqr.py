"""`controller:=tvlqr`: an iLQR plan, tracked by time-varying LQR whose gains run into those of the LQR at the top."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.lqr import tvlqr
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.planner import plan_swing_up
from double_pendulum_control.controllers.regulator import Regulator
from double_pendulum_control.plant import GOAL, PERIOD, wrap

_LOST = 1.5
"""With an angle this far [rad] from the plan, the attempt is given up."""
_AT_REST = np.array([0.1, 0.1, 0.5, 0.5])
_NEARLY_DOWN = np.array([1.0, 1.0, 6.0, 6.0])


class Tvlqr:
    """After a fall it brings the pendulum to rest, hanging, and starts the plan again."""

    def __init__(self, config: PendulumConfig) -> None:
        top = Regulator(config)
        self.plan = plan_swing_up(config, top)
        jacobians = top.jacobians(self.plan.states, self.plan.torques)
        gains = tvlqr(jacobians, top.state_cost, top.torque_cost, top.cost_to_go)[:, 0]
        # One row per control period: state, torque, gain. The last row holds the top.
        self._schedule = np.vstack(
            [np.column_stack([self.plan.states[:-1], self.plan.torques, gains]), [*GOAL, 0.0, *top.gain]]
        )
        self._hanging = np.array([0.0] * 5 + [*Regulator(config, np.zeros(4)).gain])
        self._driven, self._limit = config.driven, config.max_torque
        # As much braking as the lightest motion of the mechanism takes through a delay of several periods.
        self._braking = config.model.least_inertia() / (4 * PERIOD + 2 * config.sensors.delay) / 2
        self.reset()

    def reset(self) -> None:
        self._start: float | None = 0.0

    def torque(self, time: float, state: Array) -> Array:
        if self._start is not None:
            row = self._schedule[min(round((time - self._start) / PERIOD), len(self._schedule) - 1)]
            driven, distance = _track(row, state)
            if distance > _LOST:
                self._start = None
        if self._start is None:
            driven = self._settle(time, state)
        torque = np.zeros(2)
        torque[self._driven] = min(max(driven, -self._limit), self._limit)
        return torque

    def _settle(self, time: float, state: Array) -> float:
        error = np.abs([wrap(state[0]), wrap(state[1]), state[2], state[3]])
        if (error < _AT_REST).all():
            self._start = time
        if (error < _NEARLY_DOWN).all():
            return _track(self._hanging, state)[0]
        return -self._braking * state[2 + self._driven]


@compiled
def _track(row: Array, state: Array) -> tuple[float, float]:
    """The torque for one row of the schedule, and the larger of the two angle errors."""
    e1, e2 = wrap(state[0] - row[0]), wrap(state[1] - row[1])
    feedback = row[5] * e1 + row[6] * e2 + row[7] * (state[2] - row[2]) + row[8] * (state[3] - row[3])
    return row[4] - feedback, max(abs(e1), abs(e2))
