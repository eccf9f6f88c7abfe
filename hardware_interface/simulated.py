"""`hardware:=sim`: a backend that steps a plant, one control period per exchange."""

from collections import deque
from collections.abc import Callable

import numpy as np

from athletic.arrays import Array
from hardware_interface.backend import Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings

Step = Callable[[Array, Array, float], Array]
"""A plant: the positions and velocities after a torque has been held for some seconds."""

_DAMPING_STEPS = 4


class SimulatedBackend:
    """The plant waits at rest in its home pose until it is first enabled."""

    state: Array
    """The true positions and velocities."""
    _released: bool
    _placed: bool
    _history: deque[tuple[Array, Array]]

    def __init__(self, settings: HardwareSettings, step: Step) -> None:
        self._step, self._period, self._sensors = step, settings.period, settings.sensors
        self._home = settings.per_joint("home_position")
        self._random = np.random.default_rng(settings.sensors.seed)
        self._enabled = False
        self._stamp = 0
        self.home()
        step(self.state, np.zeros_like(self._home), self._period)

    def now(self) -> int:
        """Simulated time in nanoseconds."""
        return self._stamp

    def exchange(self, command: MotorCommand) -> Measurement:
        joints = len(self._home)
        torque = np.zeros(joints)
        if self._placed:
            self._placed = False
        elif self._enabled and (command.kp.any() or command.kd.any()):
            # Drives close their own loops faster than the host does.
            for _ in range(_DAMPING_STEPS):
                torque = command.torque(self.state[:joints], self.state[joints:])
                self.state = self._step(self.state, torque, self._period / _DAMPING_STEPS)
        elif self._released:
            torque = command.effort if self._enabled else torque
            self.state = self._step(self.state, torque, self._period)
        self._stamp += round(self._period * 1e9)
        self._history.append((self.state, torque))
        state, torque = self._history[0]
        position, velocity, sensors = state[:joints], state[joints:], self._sensors
        if sensors.position_noise:
            position = self._random.normal(position, sensors.position_noise)
        if sensors.position_step:
            position = np.round(position / sensors.position_step) * sensors.position_step
        if sensors.velocity_noise:
            velocity = self._random.normal(velocity, sensors.velocity_noise)
        return Measurement(self._stamp, position, velocity, torque)

    def home(self) -> None:
        """Put the plant back at rest, as an operator would."""
        self.place(np.concatenate([self._home, np.zeros_like(self._home)]))
        self._released = self._placed = False

    def place(self, state: Array) -> None:
        """Make this the state at the next measurement."""
        self.state, self._placed = state, True
        length = round(self._sensors.delay / self._period) + 1
        self._history = deque([(self.state, np.zeros_like(self._home))], maxlen=length)

    def enable(self) -> None:
        self._enabled = self._released = True
        # So that a run's noise does not depend on how long the graph took to start.
        self._random = np.random.default_rng(self._sensors.seed)

    def disable(self) -> None:
        self._enabled = False

    def close(self) -> None:
        pass
