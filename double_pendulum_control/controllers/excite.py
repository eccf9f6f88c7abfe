"""`controller:=excite`: motion for `athletic pendulum identify`. It needs no accurate model."""

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig

_FREQUENCIES = np.geomspace(0.2, 4.0, 7)
"""[Hz] Slow ones show gravity and friction, and fast ones inertia."""
_RAMP = 1.0
_REACH = 1.5
"""Beyond this angle [rad] the drive fades, so the pendulum stays far from winding up its cables."""


class Excite:
    """Sums of sines on both joints, which give way to braking as a speed or an angle nears its bound."""

    def __init__(self, config: PendulumConfig) -> None:
        generator = np.random.default_rng(config.excite.seed)
        self._rates = 2 * np.pi * _FREQUENCIES * generator.uniform(0.9, 1.1, (2, len(_FREQUENCIES)))
        self._phases = generator.uniform(0, 2 * np.pi, self._rates.shape)
        self._limits = np.maximum(config.per_joint("max_torque") - config.per_joint("dry_friction"), 0.0)
        self._amplitude = np.minimum(config.excite.torque * config.max_torque, self._limits)
        self._speed = config.excite.speed * config.per_joint("max_speed")
        room = np.minimum(config.per_joint("max_position"), -config.per_joint("min_position"))
        self._reach = np.clip(room / 2, 1e-3, _REACH)

    def reset(self) -> None:
        pass

    def torque(self, time: float, state: Array) -> Array:
        sines = np.sin(self._rates * time + self._phases).sum(axis=1) / np.sqrt(len(_FREQUENCIES))
        drive = self._amplitude * np.clip(sines, -1, 1) * min(time / _RAMP, 1.0)
        closeness = max(np.abs(state[2:] / self._speed).max(), np.abs(state[:2] / self._reach).max())
        caution = np.clip(2 * closeness - 1, 0, 1)
        braking = -2 * self._amplitude * state[2:] / self._speed
        return np.clip((1 - caution) * drive + caution * braking, -self._limits, self._limits)
