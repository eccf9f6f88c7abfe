"""Everything that describes one launch of a quadruped: the robot's settings, and the hardware node's."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, model_validator

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile, own_policy
from athletic.learning.request import without_training
from athletic.ros.graph import ODOMETRY
from athletic.settings import merge, validate
from hardware_interface.settings import HardwareSettings, check_joint_names
from quadruped_locomotion.learned.policy_files import SHIPPED, load_policy
from quadruped_locomotion.model import Quadruped, load_quadruped
from quadruped_locomotion.settings import LEARNING_DEFAULTS, QuadrupedSettings, read_robot
from quadruped_locomotion.sight import TASKS
from quadruped_locomotion.sight.interface import CAMERAS
from quadruped_locomotion.sight.settings import SEEING, SightSettings
from quadruped_locomotion.training import LEARNERS

MPC, LEARNER = "mpc", "learner"
SPEED_MARGIN = 1.5
"""The speed that trips, over the motor's own limit: a fast swing nearly reaches that, and a landing passes it."""
POSITION_MARGIN = 0.2
"""[rad] beyond the URDF's range before a joint trips, since the legs of a lying robot rest on their stops."""
TILT_MARGIN = 0.1
"""[rad] by which the hardware node's limit lies beyond the leg controller's."""


class QuadrupedConfig(HardwareSettings, QuadrupedSettings):
    backends = ("unitree",)
    robot: str = "go2"
    method: str = MPC
    """What `controller:=` chooses: the MPC, the learner, a shipped policy, a policy file or a training's folder."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    viewer: bool = False
    keyboard: bool = False
    stand: bool
    sees: bool
    """Whether `method` is a policy that guides the MPC by sight."""
    depth: bool
    """Whether the depth cameras are recorded, and in a simulation published."""
    sight: SightSettings
    walk: bool
    """Whether a learned policy walks as soon as the robot stands, until `cmd_vel` says otherwise."""
    exploration: float = Field(default=0.0, ge=0, le=1)
    """The noise that `model-based` adds to its plans, on the scale of the actions, for recordings to learn from."""

    @property
    def learned(self) -> bool:
        """Whether a policy, and not the MPC, moves the joints."""
        return self.method.lower() != MPC and not self.sees

    @property
    def in_training(self) -> bool:
        return self.method.lower() == LEARNER

    @property
    def plans_by_model(self) -> bool:
        return self.learned and not self.in_training and load_policy(self.method, load_quadruped(self)).needs_planner

    @property
    def also_recorded(self) -> dict[str, str]:
        topics = {self.odometry_topic: ODOMETRY}
        for images, infos in map(self.sight.topics, CAMERAS if self.depth else ()):
            topics |= {images: "sensor_msgs/msg/Image", infos: "sensor_msgs/msg/CameraInfo"}
        return topics

    @property
    def period(self) -> float:
        return 1 / self.simulation.rate

    @model_validator(mode="after")
    def _check_safety(self) -> "QuadrupedConfig":
        if self.safety.stop != "damp_until_reset":
            raise ValueError("safety.stop must be damp_until_reset: with its motors off a quadruped drops")
        if self.depth and self.hardware == "emulated":
            raise ValueError("an emulated Go2 has no cameras; use hardware:=sim")
        if self.depth and not self.cameras.keys() >= set(CAMERAS):
            raise ValueError("depth images need cameras.front and cameras.belly in the robot's settings")
        if self.sees and not self.depth:
            raise ValueError("a policy that sees needs depth:=true")
        if self.walk and self.method.lower() == MPC:
            raise ValueError("walk is for a learned policy; the MPC walks as cmd_vel says")
        for section in ("sensors", "can", "ros2_control"):
            if getattr(self, section) != HardwareSettings.model_fields[section].default:
                raise ValueError(f"{section} does not apply to a quadruped; see simulation and unitree")
        unused = {"delay", "drive_timeout"}
        if self.emulator.model_dump(include=unused) != type(self.emulator)().model_dump(include=unused):
            raise ValueError("an emulated Go2 has no drive_timeout, and its delay is simulation.latency")
        return self


def configure(given: Mapping[str, Any] | None = None) -> QuadrupedConfig:
    """Complete and check settings such as `{"robot": "mastiff", "terrain": {"kind": "stairs"}}`."""
    given = {key.lower(): value for key, value in without_training(given or {}, LEARNERS).items()}
    values = merge({"joints": {}}, read_robot(str(given.get("robot", "go2")), given))
    method = str(values.get("method", MPC))
    sees = _sees(method)
    learned = method.lower() != MPC and not sees
    if learned:
        values = merge(LEARNING_DEFAULTS, values)
    own = {key: value for key, value in values.items() if key.lower() in QuadrupedSettings.model_fields}
    robot = load_quadruped(validate(QuadrupedSettings, own))
    if robot.settings.five_bar and str(values.get("hardware", "sim")).lower() != "sim":
        raise UserError(f"there is no driver for the {robot.settings.urdf.stem}; it runs only with hardware:=sim")
    if not learned:
        robot.require_serial_legs()
    check_joint_names(values["joints"], robot.joints)
    stand = str(values.get("hardware", "sim")).lower() in ("sim", "emulated")
    keys = any(str(values.get(name)).lower() == "true" for name in ("keyboard", "viewer"))
    by_itself: dict[str, Any] = {"stand": stand, "walk": stand and (learned or sees) and not keys, "depth": sees}
    kind = robot.settings.terrain.kind
    by_itself["sight"] = {"task": kind} if kind in TASKS else {}
    values = merge(by_itself, _limits(robot), values, {"controller": {"body_height": robot.body_height}, "sees": sees})
    return validate(QuadrupedConfig, values)


def _sees(method: str) -> bool:
    """A file that cannot be read is left for the launch's own check of the policy to report."""
    if method.lower() in (MPC, LEARNER, SEEING, *SHIPPED):
        return method.lower() == SEEING
    from quadruped_locomotion.sight.policy_files import FORMS

    with suppress(UserError):
        return PolicyFile.read(own_policy(method, ()) or Path()).info.form in FORMS
    return False


def _limits(robot: Quadruped) -> dict[str, Any]:
    """The safety layer's defaults, from the URDF."""
    body, settings = robot.body, robot.settings
    columns = {
        "max_torque": body.effort_limit,
        "max_speed": SPEED_MARGIN * body.velocity_limit,
        "min_position": body.lower - POSITION_MARGIN,
        "max_position": body.upper + POSITION_MARGIN,
        "home_position": body.folded,
    }
    columns = {key: column[robot.slots] for key, column in columns.items()}
    columns["stop_damping"] = np.full(len(robot.joints), settings.gains["damping"].kd)
    w, x, y, z = body.imu_orientation.tolist()
    return {
        "joints": {
            name: {key: round(float(column[index]), 6) for key, column in columns.items()}
            for index, name in enumerate(robot.joints)
        },
        "safety": {
            "stop": "damp_until_reset",
            "damping_time": 2.0,
            "max_tilt": settings.controller.max_tilt + TILT_MARGIN,
            "upright": (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
        },
    }
