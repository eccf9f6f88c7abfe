"""The displacements of the 2025 rules: now and then, a PID takes both joints from the controller."""

import math

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.config import DRIVEN_TORQUE, PendulumConfig
from double_pendulum_control.plant import PERIOD, Plant
from hardware_interface.backend import Measurement, MotorCommand
from hardware_interface.simulated import SimulatedBackend

_LENGTH = 0.2
_P, _I, _D = 10.0, 1e-4, 1000.0
"""Per step, because the official PID assumes 1 ms whatever the step is."""


class Displacements:
    """Drawn as the official program draws them, so that the seed 777 gives those of the published table."""

    def __init__(self, config: PendulumConfig) -> None:
        rules, random = RULES[config.rules], np.random.RandomState(config.sensors.seed % 2**32)
        count = rules.displacements
        self._targets = random.uniform(0, 2 * math.pi, (10 * count + 1, 4))[:, :2] - math.pi
        self._times = rules.duration / (count + 1) * np.arange(1, count + 1) + random.uniform(-1, 1, count)
        self._weights = Plant(config.plant).constants[4:6]
        self._time, self._last_time, self._timer, self._done, self._calls = 0.0, 0.0, math.inf, 0, 0
        self._error, self._sum = np.zeros(2), np.zeros(2)

    def torque(self, state: Array) -> Array | None:
        """Call this once in each step. Gives the torque on both joints, or None if it is the controller's turn."""
        # Time is summed step by step as in the official program, whose rounding decides the length: 100 or 101 steps.
        time, elapsed = self._time, self._time - self._last_time
        self._last_time, self._time = time, time + PERIOD
        if self._done < len(self._times) and time >= self._times[self._done]:
            self._timer, self._done = 0.0, self._done + 1
        if self._timer > _LENGTH:
            return None
        error = self._targets[self._done - 1] - state[:2]
        self._timer, self._calls, self._sum = self._timer + elapsed, self._calls + 1, self._sum + error
        pid, self._error = _P * error + _I * self._sum + _D * (error - self._error) * (self._calls > 2), error
        outer = self._weights[1] * math.sin(state[0] + state[1])
        gravity = np.array([self._weights[0] * math.sin(state[0]) + outer, outer])
        return (pid.clip(-DRIVEN_TORQUE, DRIVEN_TORQUE) + gravity).clip(-DRIVEN_TORQUE, DRIVEN_TORQUE)


class SimulatedPendulum(SimulatedBackend):
    """With the displacements of the configured rules, if they have any. They start again with each arming."""

    def __init__(self, config: PendulumConfig) -> None:
        super().__init__(config, Plant(config.plant).step)
        self._config = config
        self._displacements: Displacements | None = None
        self.displacing: Array | None = None
        """The torque that will act in the next step in place of the controller's."""

    def enable(self) -> None:
        super().enable()
        self._displacements = Displacements(self._config) if RULES[self._config.rules].displacements else None

    def exchange(self, command: MotorCommand) -> Measurement:
        # A safe stop, which damps, ends them.
        if command.kd.any() or not self._enabled:
            self._displacements = None
        elif self.displacing is not None:
            command = MotorCommand(command.position, command.velocity, self.displacing, command.kp, command.kd)
        measurement = super().exchange(command)
        self.displacing = self._displacements.torque(self.state) if self._displacements else None
        return measurement
