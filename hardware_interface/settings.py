"""The settings of the hardware node, for any number of joints. `docs/parameters.md` explains them."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from athletic.ros.settings import GraphSettings, TopicName
from athletic.settings import Settings
from hardware_interface.tmotor.settings import CanSettings, EmulatorSettings
from hardware_interface.unitree.settings import UnitreeSettings

_NOT_EMULATED = {
    "can": ("frozen_state", "stop_button", "takeover", "tilt"),
    "unitree": ("swapped_reply", "reordered_reply", "position_wrap"),
}
"""The faults that a protocol does not have."""


class Joint(Settings):
    max_torque: NonNegativeFloat
    max_speed: PositiveFloat
    min_position: float
    max_position: float
    stop_damping: PositiveFloat
    """The safe stop brakes with this gain [N m s/rad], whatever `max_torque` is."""
    home_position: float = 0.0
    dry_friction: NonNegativeFloat = 0.0
    """Torque added in the direction of the commanded velocity, to cancel friction."""
    viscous_friction: NonNegativeFloat = 0.0

    @model_validator(mode="after")
    def _check_range(self) -> "Joint":
        if not self.min_position <= self.home_position <= self.max_position:
            raise ValueError("home_position must lie between min_position and max_position")
        return self


class Gains(Settings):
    """One value for all joints, or one per joint."""

    kp: NonNegativeFloat | list[NonNegativeFloat]
    kd: NonNegativeFloat | list[NonNegativeFloat]


class Safety(Settings):
    stop: Literal["damp_then_disable", "damp_until_reset"]
    damping_time: float = Field(default=3.0, gt=0, le=10)
    """How long the safe stop damps before it disables, or before the node exits."""
    command_timeout: float = Field(default=0.05, gt=0, le=10)
    """The greatest age of the measurement behind a command."""
    lockstep_timeout: PositiveFloat = 20.0
    """In lock-step nothing moves while a command is awaited, for at most this long."""
    reply_timeout: float = Field(default=0.04, gt=0, le=10)
    drive_timeout: float = Field(default=0.0, ge=0, le=10)
    """After this much silence the drives drop their torque by themselves. 0: not set up, so nothing arms."""
    max_tilt: float = Field(default=0.0, ge=0, le=3.2)
    """[rad] between `upright` and the vertical, on a robot with an IMU. 0: no limit."""
    upright: tuple[float, float, float] = (0.0, 0.0, 1.0)
    """The body's upward axis, in the IMU's frame."""


class Sensors(Settings):
    """What the joint sensors are like. The simulator imitates this, and the estimator allows for it."""

    position_step: NonNegativeFloat = 0.0
    position_noise: NonNegativeFloat = 0.0
    velocity_noise: NonNegativeFloat = 0.0
    delay: float = Field(default=0.0, ge=0, le=0.2)
    """From the instant measured to the onset of the command computed from it."""
    seed: int = Field(default=0, ge=0)


class Ros2Control(Settings):
    state_topic: TopicName = "/joint_states"
    command_topic: TopicName = "/forward_effort_controller/commands"
    joints: dict[str, str] = Field(default_factory=dict)
    """Our joint names to the driver's, in the order of the effort controller's `joints`. Empty: the same as ours."""
    home_tolerance: PositiveFloat = 0.05


class Custom(Settings):
    backend: str = ""
    """For `hardware:=custom`: `package.module:Class` or `file.py:Class`."""
    options: dict[str, str] = Field(default_factory=dict)
    """For that class to read."""


class HardwareSettings(GraphSettings):
    backends: ClassVar[tuple[str, ...]] = ("can", "ros2_control", "custom")
    """Those that can drive this robot. `hardware:=emulated` runs the first."""
    hardware: Literal["sim", "emulated", "can", "ros2_control", "unitree", "custom"] = "sim"
    arm: bool = False
    home: bool = False
    joints: dict[str, Joint]
    gains: dict[str, Gains] = Field(default_factory=dict)
    safety: Safety
    sensors: Sensors = Sensors()
    can: CanSettings = CanSettings()
    emulator: EmulatorSettings = EmulatorSettings()
    ros2_control: Ros2Control = Ros2Control()
    unitree: UnitreeSettings = UnitreeSettings()
    custom: Custom = Custom()

    @property
    def backend(self) -> str:
        """As `hardware`, but for an emulated robot the backend that talks to it."""
        return self.backends[0] if self.hardware == "emulated" else self.hardware

    @property
    def period(self) -> float:
        """Of the control loop [s]."""
        return 0.002

    @property
    def simulated(self) -> bool:
        return self.hardware in ("sim", "emulated")

    @property
    def simulated_time(self) -> bool:
        return self.hardware == "sim"

    @property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(self.joints)

    def per_joint(self, field: str) -> Array:
        """One of `Joint`'s fields for all joints."""
        return np.array([getattr(joint, field) for joint in self.joints.values()])

    def reason_not_to_arm(self) -> str:
        """What in this configuration forbids torque, if anything."""
        if self.hardware in ("can", "ros2_control", "custom") and not self.safety.drive_timeout:
            return (
                "safety.drive_timeout is not set. If this computer fails, the drives keep the last torque on: "
                "set a time-out in the drives, state it in the parameter file, and test it with athletic doctor"
            )
        return ""

    @model_validator(mode="before")
    @classmethod
    def _defaults_by_backend(cls, values: Any) -> Any:
        """Simulations start unasked, and the graph keeps out of the way of a driver's own /joint_states."""
        hardware = str(values.get("hardware", "sim")).lower()
        simulated, namespace = hardware in ("sim", "emulated"), "athletic" if hardware == "ros2_control" else ""
        return {"arm": simulated, "home": simulated, "namespace": namespace, **values}

    @model_validator(mode="after")
    def _check_consistency(self) -> "HardwareSettings":
        if not self.simulated and self.hardware not in self.backends:
            raise ValueError(f"this robot takes hardware:=sim, emulated, {', '.join(self.backends)}")
        if (self.hardware == "custom") != bool(self.custom.backend):
            raise ValueError("hardware:=custom and custom.backend go together")
        if self.emulator.fault in _NOT_EMULATED.get(self.backend, ()):
            raise ValueError(f"emulator.fault: the {self.backend} emulator has no fault {self.emulator.fault!r}")
        if self.clock == "lockstep" and not self.simulated_time:
            raise ValueError(f"clock:=lockstep needs hardware:=sim; {self.hardware} runs in real time")
        if self.domain >= 0 and not self.simulated:
            raise ValueError("domain:= is for simulations; real hardware follows ROS_DOMAIN_ID")
        if self.emulator.fault != "none" and self.hardware != "emulated":
            raise ValueError("emulator.fault needs hardware:=emulated")
        if self.arm and (reason := self.reason_not_to_arm()):
            raise ValueError(reason)
        if 0 < self.safety.drive_timeout <= self.safety.reply_timeout + self.period:
            raise ValueError("safety.drive_timeout must exceed reply_timeout, or a silent motor cuts off the others")
        for name, gains in self.gains.items():
            if any(isinstance(gain, list) and len(gain) != len(self.joints) for gain in (gains.kp, gains.kd)):
                raise ValueError(f"gains.{name}: give one value, or one for each of the {len(self.joints)} joints")
        if self.backend == "unitree":
            self._check_names_of("unitree.motors", dict.fromkeys(self.unitree.motors))
            self.unitree.check_interface(emulated=self.simulated)
        if self.backend == "can":
            self._check_names_of("can.motors", self.can.motors)
            self._check_motor_ranges()
        self._check_names_of("ros2_control.joints", self.ros2_control.joints or self.joints)
        own = "joint_states", f"/{self.namespace}/joint_states".replace("//", "/")
        if self.hardware == "ros2_control" and self.ros2_control.state_topic in own:
            raise ValueError("ros2_control.state_topic is the graph's own joint_states; choose another namespace")
        return self

    def _check_names_of(self, section: str, entries: dict[str, Any]) -> None:
        for name in entries.keys() - self.joints.keys():
            raise ValueError(f"{section}: {unknown('joint', name, self.joints)}")
        for name in self.joints.keys() - entries.keys():
            raise ValueError(f"{section} lacks the joint {name}")

    def _check_motor_ranges(self) -> None:
        """A limit beyond what the frames can carry would never trip."""
        for index, (name, joint) in enumerate(self.joints.items()):
            motor = self.can.motors[name]
            ranges, offset = motor.ranges, joint.home_position + motor.offset
            reach = max(joint.max_position - offset, offset - joint.min_position) + 2 * joint.max_speed * self.period
            kp, kd = (
                max([0.0, *(np.broadcast_to(getattr(g, key), len(self.joints))[index] for g in self.gains.values())])
                for key in ("kp", "kd")
            )
            for what, value, bound in (
                ("position limits", reach, ranges.position),
                ("max_speed", joint.max_speed * 1.01, ranges.velocity),
                ("max_torque", joint.max_torque, ranges.torque),
                ("kp", kp, ranges.kp),
                ("stop_damping and kd", max(kd, joint.stop_damping), ranges.kd),
            ):
                if value > bound:
                    raise ValueError(f"joints.{name}: {what} must lie inside the {motor.type}'s range of {bound:g}")


def check_joint_names(given: object, joints: Collection[str]) -> None:
    """Refuse a `joints` section that names a joint which the robot lacks. It would pass for an incomplete new one."""
    if not isinstance(given, Mapping):
        raise UserError(f"bad parameter: joints must hold names and values (got {given!r:.60})")
    for name in given:
        if name.lower() not in map(str.lower, joints):
            raise unknown("joint", name, joints)
