"""A controller for the double pendulum: `athletic launch pendulum controller:=examples/pump.py:Pump`."""

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig


class Pump:
    """Pushes the driven joint the way it is already going, while both joints are slow."""

    def __init__(self, config: PendulumConfig) -> None:
        # Load and compile here: the motors stay off until this has returned.
        self.driven, self.gain = config.driven, float(config.options.get("gain", 0.3))

    def reset(self) -> None:
        """Nothing is remembered from one run to the next."""

    def torque(self, time: float, state: Array) -> Array:
        torque = np.zeros(2)
        if np.abs(state[2:]).max() < 2:
            torque[self.driven] = self.gain * np.tanh(5 * state[2 + self.driven] + 0.1)
        return torque
