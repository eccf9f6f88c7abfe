"""`controller:=tvlqr`: an iLQR plan, tracked by time-varying LQR whose gains run into those of the LQR at the top."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.lqr import tvlqr
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import BatchController
from double_pendulum_control.controllers.planner import plan_swing_up
from double_pendulum_control.controllers.regulator import Regulator, braking_gain
from double_pendulum_control.plant import GOAL, PERIOD, wrap

_LOST = 1.5
"""With an angle this far [rad] from the plan, the attempt is given up."""


class Tvlqr(BatchController):
    """After a fall it brings the pendulum to rest, hanging, and starts the plan again."""

    def __init__(self, config: PendulumConfig) -> None:
        top = Regulator(config)
        self.plan = plan_swing_up(config, top)
        jacobians = top.jacobians(self.plan.states, self.plan.torques)
        gains = tvlqr(jacobians, top.state_cost, top.torque_cost, top.cost_to_go)[:, 0]
        # One row per control period: state, torque, gain. The last row holds the top.
        schedule = np.vstack(
            [np.column_stack([self.plan.states[:-1], self.plan.torques, gains]), [*GOAL, 0.0, *top.gain]]
        )
        hanging = np.array([0.0] * 5 + [*Regulator(config, np.zeros(4)).gain])
        self._arguments = (schedule, hanging, braking_gain(config), config.driven, config.max_torque)
        self.reset()

    def reset(self, count: int = 1) -> None:
        self._starts = np.zeros(count)
        """When each run's attempt began; NaN while it settles."""

    def torques(self, time: float, states: Array) -> Array:
        return _torques(*self._arguments, self._starts, time, states)


@compiled
def _torques(
    schedule: Array,
    hanging: Array,
    braking: float,
    driven: int,
    limit: float,
    starts: Array,
    time: float,
    states: Array,
) -> Array:
    torques = np.zeros((len(states), 2))
    for i, state in enumerate(states):
        torque, distance = 0.0, np.inf
        if not np.isnan(starts[i]):
            torque, distance = _track(schedule[min(round((time - starts[i]) / PERIOD), len(schedule) - 1)], state)
        if distance > _LOST:
            torque, angle = _track(hanging, state)
            speed = max(abs(state[2]), abs(state[3]))
            starts[i] = time if angle < 0.1 and speed < 0.5 else np.nan
            if angle >= 1 or speed >= 6:
                torque = -braking * state[2 + driven]
        torques[i, driven] = min(max(torque, -limit), limit)
    return torques


@compiled
def _track(row: Array, state: Array) -> tuple[float, float]:
    """The torque for one row of the schedule, and the larger of the two angle errors."""
    e1, e2 = wrap(state[0] - row[0]), wrap(state[1] - row[1])
    feedback = row[5] * e1 + row[6] * e2 + row[7] * (state[2] - row[2]) + row[8] * (state[3] - row[3])
    return row[4] - feedback, max(abs(e1), abs(e2))
