"""From a controller's request to what the motors may be sent."""

import numpy as np

from athletic.arrays import Array
from hardware_interface.backend import Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings

_FRICTION_SHARPNESS = 100.0
"""[s/rad] Dry friction is cancelled along `atan(sharpness * velocity)`."""


class CommandShaper:
    """Adds gains and friction compensation, and then holds the total to the torque limits."""

    def __init__(self, settings: HardwareSettings) -> None:
        self._limit = settings.per_joint("max_torque")
        self._range = settings.per_joint("min_position"), settings.per_joint("max_position")
        self._speed = settings.per_joint("max_speed")
        self._dry, self._viscous = (
            settings.per_joint("dry_friction") / (np.pi / 2),
            settings.per_joint("viscous_friction"),
        )
        self._compensates = bool(self._dry.any() or self._viscous.any())
        zero = np.zeros_like(self._limit)
        self.gains = {name: (zero + gains.kp, zero + gains.kd) for name, gains in settings.gains.items()}
        self.limp = MotorCommand.damping(zero)

    def effort(self, velocity: Array, effort: Array) -> Array:
        """Friction is cancelled for the requested velocity, since the measured one is late and too coarse near rest."""
        if self._compensates:
            effort = effort + self._dry * np.arctan(_FRICTION_SHARPNESS * velocity) + self._viscous * velocity
        return np.minimum(np.maximum(effort, -self._limit), self._limit)

    def shape(self, position: Array, velocity: Array, effort: Array, gains: str, now: Measurement) -> MotorCommand:
        """`gains` names a configured set; with "", the command is pure torque."""
        effort = self.effort(velocity, effort)
        if not gains:
            zero = self.limp.effort
            return MotorCommand(zero, zero, effort, zero, zero)
        command = MotorCommand(
            position.clip(*self._range), velocity.clip(-self._speed, self._speed), effort, *self.gains[gains]
        )
        # The drive adds the gains' torque by itself, so a joint over its limit has all three terms scaled down.
        total = np.abs(command.torque(now.position, now.velocity))
        scale = np.minimum(self._limit / np.maximum(total, 1e-12), 1.0)
        return MotorCommand(command.position, command.velocity, scale * effort, scale * command.kp, scale * command.kd)
