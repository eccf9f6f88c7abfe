"""The settings of the link to a Unitree Go2."""

import socket
from typing import Literal

from pydantic import Field, PositiveFloat, field_validator

from athletic.errors import unknown
from athletic.settings import Settings

Button = Literal[
    "r1", "l1", "start", "select", "r2", "l2", "f1", "f3", "a", "b", "x", "y", "up", "right", "down", "left"
]
"""In the order of their bits."""
MOTORS = tuple(f"{leg}_{joint}_joint" for leg in ("FR", "FL", "RR", "RL") for joint in ("hip", "thigh", "calf"))


class UnitreeSettings(Settings):
    interface: str = Field(default="", pattern=r"^[\w.@-]*$")
    """The network interface that leads to the robot. It is never guessed."""
    domain: int = Field(default=0, ge=0, le=232)
    motors: tuple[str, ...] = MOTORS
    """The joint in each of the protocol's slots."""
    stop_button: Button = "b"
    max_temperature: float = Field(default=80.0, gt=0, le=120)
    """[°C] of a motor."""
    foot_force_zero: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)
    """What each foot's sensor reads in the air, in the order in which the robot's settings list the feet."""
    foot_force_scale: PositiveFloat = 1.0
    """Newtons per count."""
    connect_timeout: PositiveFloat = 10.0
    """[s] of silence that are borne while the motors are off."""
    release_timeout: PositiveFloat = 20.0
    """[s] for the built-in controller to lie down and let go."""
    lying_tolerance: PositiveFloat = 0.7
    """[rad] The built-in controller is released only with every joint this close to its home position."""

    @field_validator("motors")
    @classmethod
    def _check_motors(cls, motors: tuple[str, ...]) -> tuple[str, ...]:
        if not len(motors) == len(set(motors)) == len(MOTORS):
            raise ValueError(f"name {len(MOTORS)} different joints")
        return motors

    def check_interface(self, emulated: bool) -> None:
        """Raises ValueError unless a real robot has one of this computer's interfaces, or an emulated one has none."""
        if emulated:
            if self.interface:
                raise ValueError("hardware:=emulated keeps to loopback, and takes no interface")
            return
        names = [name for _, name in socket.if_nameindex()]
        if not self.interface:
            raise ValueError(
                f"hardware:=unitree needs interface:=NAME, the network interface that leads to the robot "
                f"(this computer has {', '.join(names)})"
            )
        if self.interface not in names:
            raise ValueError(str(unknown("network interface", self.interface, names)))
