"""A direct-drive DC motor under voltage control, as in PyBullet's Minitaur."""

from math import copysign

from pydantic import Field, PositiveFloat

from athletic.compiled import compiled
from athletic.settings import Settings
from athletic.vectors import clip

POINTS = 6


class DcMotor(Settings):
    voltage: float = Field(gt=0, le=1000, description="V, of the supply")
    resistance: float = Field(gt=0, le=1000, description="ohm")
    torque_constant: float = Field(gt=0, le=100, description="N m/A, and V s/rad")
    saturation_current: float = Field(gt=0, description="A, beyond which the torque grows no more")
    torques: tuple[PositiveFloat, PositiveFloat, PositiveFloat, PositiveFloat, PositiveFloat, PositiveFloat]
    """[N m] at one, two and up to six sixths of that current."""
    overheat_torque: float = Field(gt=0, description="N m")
    overheat_time: float = Field(gt=0, description="s above that torque without a break, after which it cuts out")

    @property
    def full_demand(self) -> float:
        """[N m] Asking for this much gives the whole voltage."""
        return self.voltage * self.torque_constant / self.resistance


@compiled
def motor_torque(motor: DcMotor, demand: float, speed: float) -> float:
    """The drive sets the voltage that would give `demand` at rest without saturation. It measures no current."""
    voltage = clip(demand * motor.resistance / motor.torque_constant, -motor.voltage, motor.voltage)
    current = (voltage - motor.torque_constant * speed) / motor.resistance
    place = abs(current) / motor.saturation_current * POINTS
    if not place < POINTS:
        return copysign(motor.torques[POINTS - 1], current)
    index = int(place)
    below = motor.torques[index - 1] if index else 0.0
    return copysign(below + (place - index) * (motor.torques[index] - below), current)
