"""The settings of a CAN bus of motors, and of its emulator."""

import re
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator, model_validator

from athletic.errors import unknown
from athletic.settings import Settings
from hardware_interface.tmotor.protocol import MOTOR_TYPES, Ranges


class Motor(Settings):
    id: int = Field(ge=1, le=255)
    type: str
    sign: int = 1
    """-1 if the motor is mounted so that it turns against the joint."""
    offset: float = 0.0
    """Added to the joint's position after homing, for a home pose that is known to be a little off."""
    position_range: NonNegativeFloat = 0.0
    """For firmware whose ranges differ from the type's. 0: as the type."""
    velocity_range: NonNegativeFloat = 0.0
    torque_range: NonNegativeFloat = 0.0

    @property
    def ranges(self) -> Ranges:
        usual = MOTOR_TYPES[self.type]
        return usual._replace(
            position=self.position_range or usual.position,
            velocity=self.velocity_range or usual.velocity,
            torque=self.torque_range or usual.torque,
        )

    @property
    def direction(self) -> int:
        """Multiplies position, velocity and torque on their way between joint and frame, both ways."""
        return self.sign * self.ranges.direction

    @field_validator("type")
    @classmethod
    def _check_type(cls, name: str) -> str:
        plain = re.sub(r"[\s_,]+", "-", name.upper())
        if versions := [known for known in MOTOR_TYPES if known.startswith(f"{plain}-")]:
            raise ValueError(f"name the firmware too, since its ranges differ: {', '.join(versions)}")
        if plain not in MOTOR_TYPES:
            raise ValueError(str(unknown("motor type", name, MOTOR_TYPES)))
        return plain

    @field_validator("sign")
    @classmethod
    def _check_sign(cls, sign: int) -> int:
        if sign not in (1, -1):
            raise ValueError("must be 1 or -1")
        return sign


class CanSettings(Settings):
    interface: Literal["socketcan", "slcan", "pcan"] = "socketcan"
    channel: str = "can0"
    bitrate: PositiveInt = 1_000_000
    motors: dict[str, Motor] = Field(default_factory=dict)
    zeroing_time: NonNegativeFloat = 1.5
    """How long a motor is left alone after the frame that zeroes it."""
    max_temperature: float = 80.0
    temperature_scale: PositiveFloat = 1.0
    """Degrees Celsius are `scale * byte + offset`. Reports of the right conversion disagree."""
    temperature_offset: float = -40.0

    @model_validator(mode="after")
    def _check_ids(self) -> "CanSettings":
        if len({motor.id for motor in self.motors.values()}) < len(self.motors):
            raise ValueError("two motors have the same id")
        return self


Fault = Literal[
    "none",
    "lost_reply",
    "late_reply",
    "swapped_reply",
    "reordered_reply",
    "unplugged",
    "overspeed",
    "position_wrap",
    "overheating",
    "motor_fault",
    "frozen_state",
    "stop_button",
    "takeover",
    "tilt",
]


class EmulatorSettings(Settings):
    delay: float = Field(default=0.004, ge=0, le=0.2)
    """From a frame's arrival to its torque."""
    drive_timeout: NonNegativeFloat = 0.1
    fault: Fault = "none"
    fault_time: NonNegativeFloat = 3.0
    """Seconds from the first enable to the fault."""
