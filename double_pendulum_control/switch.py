"""The LQR switch, which stands behind every policy."""

import math

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.regulator import Regulator, regulate
from double_pendulum_control.plant import PERIOD


class LqrSwitch:
    """Passes the policy's torque on, except inside the LQR's region of attraction."""

    def __init__(self, config: PendulumConfig) -> None:
        self._regulator = Regulator(config)
        self.level = self._regulator.attraction_level() if config.switch.enabled else 0.0
        """The region is `e'Pe < level`."""
        self._entry = config.switch.entry * self.level
        self._fade = math.exp(-PERIOD / config.switch.blend_time) if config.switch.blend_time else 0.0
        # The fading jump is a disturbance to the LQR, so only a small one is smoothed.
        self._max_jump = 0.05 * config.max_torque
        self._driven = config.driven
        self.reset()
        self.torque(np.zeros(4), np.zeros(2))

    def reset(self) -> None:
        self.balancing = False
        self._jump = self._last = 0.0

    def torque(self, state: Array, proposed: Array) -> Array:
        """The torque to apply, given the one that the policy proposes in this state."""
        q1, q2, w1, w2 = state.tolist()
        balance, level = regulate(self._regulator.gain, self._regulator.cost_to_go, (q1, q2, w1, w2))
        u1, u2 = proposed.tolist()
        # A broken policy must reach the hardware node, which stops the robot, and not hide behind the LQR.
        if level >= (self.level if self.balancing else self._entry) or not math.isfinite(u1 + u2):
            self.balancing, self._last = False, (u1, u2)[self._driven]
            return proposed
        if not self.balancing:
            self.balancing, self._jump = True, min(max(self._last - balance, -self._max_jump), self._max_jump)
        self._jump *= self._fade
        torque = np.zeros(2)
        torque[self._driven] = balance + self._jump
        return torque
