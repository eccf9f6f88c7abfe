"""What the hardware node needs from a robot, simulated or real. Arrays hold one value per joint, in SI units."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from athletic.arrays import Array


class HardwareFault(Exception):
    """Something that must end in the safe stop. The message says what, for the operator."""


@dataclass(slots=True)
class ImuReading:
    orientation: Array
    """The sensor's own attitude estimate, as a quaternion (w, x, y, z) from its frame to a level one."""
    angular_velocity: Array
    """(3,) in rad/s, in the sensor's frame."""
    acceleration: Array
    """(3,) in m/s², in the sensor's frame; at rest it points up."""

    def values(self) -> Array:
        """All three in one row, as messages carry them."""
        return np.concatenate((self.orientation, self.angular_velocity, self.acceleration))

    def tilt(self, axis: tuple[float, float, float]) -> float:
        """The angle between the vertical and an axis given in the sensor's frame; NaN if the reading is broken."""
        w, x, y, z = self.orientation.tolist()
        up = 2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z
        lengths = math.hypot(*up) * math.hypot(*axis)
        cosine = sum(a * b for a, b in zip(up, axis, strict=True)) / lengths if lengths else math.nan
        return math.acos(cosine / max(abs(cosine), 1.0))


@dataclass(slots=True)
class Measurement:
    stamp: int
    """When it was taken, in nanoseconds on the backend's clock."""
    position: Array
    velocity: Array
    effort: Array
    """The torque that acted up to this measurement."""
    imu: ImuReading | None = None
    foot_force: Array | None = None
    """The normal force on each foot, in N."""
    unready: str = ""
    """Why the motors cannot be switched on yet, if something is still under way."""

    def values(self) -> Array:
        """Positions, velocities and efforts in one row, as messages carry them."""
        return np.concatenate((self.position, self.velocity, self.effort))


@dataclass(slots=True)
class MotorCommand:
    """Asks each joint for `kp (position - q) + kd (velocity - dq/dt) + effort`, until the next command."""

    position: Array
    velocity: Array
    effort: Array
    kp: Array
    kd: Array

    @classmethod
    def damping(cls, kd: Array) -> "MotorCommand":
        """Brake every joint; with `kd` zero, leave it limp."""
        zero = np.zeros_like(kd)
        return cls(zero, zero, zero, zero, kd)

    def torque(self, position: Array, velocity: Array) -> Array:
        """What the command amounts to in the given state."""
        return self.kp * (self.position - position) + self.kd * (self.velocity - velocity) + self.effort


class Backend(Protocol):
    """A set of motors. They start disabled. Every method but `close` may raise `HardwareFault`."""

    def now(self) -> int:
        """The time on the clock that stamps measurements, in nanoseconds."""

    def exchange(self, command: MotorCommand) -> Measurement | None:
        """One control cycle: pass the command on (if enabled), and return a new measurement, if there is one yet.

        A fault in one joint must not keep the command from the others.
        """

    def home(self) -> None:
        """Take the present pose, which the operator has confirmed, as the robot's home pose."""

    def enable(self) -> None:
        """Switch the motors on, limp."""

    def disable(self) -> None:
        """Switch the motors off, and give up any homing that is still under way."""

    def close(self) -> None:
        """Release the connection."""
