"""`hardware:=ros2_control`: a robot that has its own driver, behind a forward effort controller."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from athletic.arrays import Array
from athletic.clock import Clock
from hardware_interface.backend import HardwareFault, Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings


class DriverLink(Protocol):
    """The driver's two topics. Joints are in the order of the effort controller."""

    def newest_state(self) -> Array | None:
        """Positions, velocities and efforts (NaN if not reported), if new ones have come since the last call."""

    def send(self, effort: Array) -> None: ...

    def listening(self) -> bool:
        """Whether anything subscribes to the efforts."""

    def close(self) -> None: ...


class Ros2ControlBackend:
    """An effort interface has no gains, so they are applied here, at the control rate and within the torque limits."""

    def __init__(self, settings: HardwareSettings, connect: Callable[[list[str]], DriverLink], clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        names = settings.ros2_control.joints or {name: name for name in settings.joint_names}
        self._link = connect(list(names.values()))
        self._to_driver = [settings.joint_names.index(name) for name in names]
        self._from_driver = np.argsort(self._to_driver)
        self._limit = settings.per_joint("max_torque")
        self._sent = np.zeros_like(self._limit)
        self._last: Measurement | None = None
        self._enabled = False

    def now(self) -> int:
        return self._clock.now()

    def exchange(self, command: MotorCommand) -> Measurement | None:
        torque, fresh = np.zeros_like(self._limit), None
        try:
            if (values := self._link.newest_state()) is not None:
                position, velocity, effort = values.reshape(3, -1)[:, self._from_driver]
                if not np.isfinite([position, velocity]).all():
                    raise HardwareFault("the driver reports a position or velocity that is not finite")
                effort = np.where(np.isfinite(effort), effort, self._sent)
                fresh = self._last = Measurement(self.now(), position, velocity, effort)
            if self._last:
                timeout = self._settings.safety.reply_timeout
                if self.now() - self._last.stamp > timeout * 1e9:
                    raise HardwareFault(f"no new state on {self._settings.ros2_control.state_topic} for {timeout:g} s")
                torque = command.torque(self._last.position, self._last.velocity).clip(-self._limit, self._limit)
        finally:
            # Damping on an old velocity would push, so with no state the torque is zero.
            if self._enabled:
                self._send(torque)
        return fresh

    def home(self) -> None:
        """The driver owns the zero, so this only checks that it agrees with the operator."""
        if self._last is None:
            raise HardwareFault(
                f"nothing has come on {self._settings.ros2_control.state_topic}; is the driver running?"
            )
        errors = self._last.position - self._settings.per_joint("home_position")
        for name, error in zip(self._settings.joint_names, errors, strict=True):
            if abs(error) > self._settings.ros2_control.home_tolerance:
                raise HardwareFault(f"homing failed: the driver reports {name} {error:.3f} rad from its home position")

    def enable(self) -> None:
        if not self._link.listening():
            raise HardwareFault(f"no effort controller listens on {self._settings.ros2_control.command_topic}")
        self._enabled = True

    def disable(self) -> None:
        """The controller holds its last command, so that is zero."""
        if self._enabled:
            self._send(np.zeros_like(self._limit))
        self._enabled = False

    def close(self) -> None:
        # Damping is computed here, so what would stand after an exit is a constant torque.
        self.disable()
        self._link.close()

    def _send(self, torque: Array) -> None:
        self._sent = torque
        self._link.send(torque[self._to_driver])
