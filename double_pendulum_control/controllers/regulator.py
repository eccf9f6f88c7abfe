"""LQR about an equilibrium of the pendulum, and its region of attraction at the top."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.attraction import attraction_level
from athletic.control.lqr import lqr
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.plant import (
    GOAL,
    PERIOD,
    Plant,
    State,
    advance,
    goal_error,
    linearise,
    without_dry_friction,
)

_SETTLING_STEPS = 5000


class Regulator:
    """Holds `equilibrium` with the driven joint: `u = -gain . error`."""

    def __init__(self, config: PendulumConfig, equilibrium: Array = GOAL, constants: Array | None = None) -> None:
        """`constants` are those of another model than the configured one."""
        # Dry friction has no linearisation that holds beyond a crawl, so regulators are designed without it.
        self.constants = without_dry_friction(
            Plant(config.compensated_model()).constants if constants is None else constants
        )
        self.state_cost, self.torque_cost = np.diag(config.lqr.state) * PERIOD, np.eye(1) * config.lqr.torque * PERIOD
        self._driven, self._limit = config.driven, config.max_torque
        jacobian = self.jacobians(equilibrium[None], np.zeros(1))[0]
        gain, self.cost_to_go = lqr(jacobian[:, :4], jacobian[:, 4:], self.state_cost, self.torque_cost)
        self.gain: Array = gain[0]

    def jacobians(self, states: Array, torques: Array) -> Array:
        """`[A B]` (n, 4, 5) of one control period, at states (n, 4) and driven torques (n,)."""
        full = np.empty((len(torques), 4, 6))
        for x, u, jacobian in zip(states.tolist(), torques.tolist(), full, strict=False):
            linearise(self.constants, tuple(x), u * (1 - self._driven), u * self._driven, PERIOD, jacobian)
        return full[:, :, [0, 1, 2, 3, 4 + self._driven]]

    def attraction_level(self) -> float:
        """The `rho` for which the saturated loop brings every sampled `e'Pe < rho` to the top."""
        loop = (self.constants, self.gain, self.cost_to_go, self._driven, self._limit)
        return attraction_level(
            self.cost_to_go, lambda error: _converges(*loop, error), start=np.linalg.eigvalsh(self.cost_to_go)[-1]
        )


def braking_gain(config: PendulumConfig) -> float:
    """As much damping as the lightest motion of the mechanism takes through a delay of several periods."""
    return config.model.least_inertia() / (4 * PERIOD + 2 * config.sensors.delay) / 2


@compiled
def regulate(gain: Array, cost_to_go: Array, x: State) -> tuple[float, float]:
    """The LQR's torque at the top, before any limit, and the state's `e'Pe`."""
    error = goal_error(x)
    torque = level = 0.0
    for i in range(4):
        torque -= gain[i] * error[i]
        for j in range(4):
            level += error[i] * cost_to_go[i, j] * error[j]
    return torque, level


@compiled
def _converges(p: Array, gain: Array, cost_to_go: Array, driven: int, limit: float, error: Array) -> bool:
    """Whether `e'Pe` falls to a tenth without first doubling."""
    if max(abs(error[0]), abs(error[1])) > np.pi / 2:
        return False
    x = (np.pi + error[0], error[1], error[2], error[3])
    first = regulate(gain, cost_to_go, x)[1]
    for _ in range(_SETTLING_STEPS):
        torque, level = regulate(gain, cost_to_go, x)
        if not 0.1 * first < level < 2 * first:
            return level < first
        torque = min(max(torque, -limit), limit)
        x = advance(p, x, torque * (1 - driven), torque * driven, PERIOD)
    return False
