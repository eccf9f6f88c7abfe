"""What a quadruped's YAML file holds. Legs are always in the order front left, front right, rear left, rear right."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, field_validator, model_validator

from athletic.errors import UserError, unknown
from athletic.paths import config_file, user_path
from athletic.settings import Settings, merge, read_yaml, validate
from hardware_interface.camera import Camera
from hardware_interface.dc_motor import DcMotor
from hardware_interface.mujoco_world import SimulationSettings
from hardware_interface.settings import Gains
from quadruped_locomotion.task_settings import ActionSettings, TaskSettings, TerrainSettings, VariationSettings

GAIN_SETS = ("damping", "posture", "walk")
STAND = "stand"
"""The gait that never lifts a foot. Every robot has it."""
LEARNING_DEFAULTS = {"simulation": {"latency": 0.02}, "terrain": {"slope": 5.0, "height": 0.03, "width": 20.0}}
"""What differs for a learned policy, unless the robot's file or the user says otherwise."""

Share = Annotated[float, Field(ge=0, lt=1)]
Amount = Annotated[float, Field(ge=0)]
Pose = list[tuple[float, ...]]


class Gait(Settings):
    period: float = Field(ge=0.2, le=3, description="s")
    duty: float = Field(ge=0.5, le=1, description="the share of the period that a foot is on the ground")
    lift: tuple[Share, Share, Share, Share] = Field(description="the share of the period at which each leg lifts")
    max_velocity: tuple[Amount, Amount, Amount] = Field(description="forward and sideways in m/s, turning in rad/s")
    width: float = Field(1.0, gt=0, le=2, description="of the track, relative to the stance pose")


class EstimatorSettings(Settings):
    """The Kalman filter's standard deviations."""

    acceleration: float = Field(0.02, gt=0, description="m/s per √s")
    bias_drift: float = Field(0.002, gt=0, description="m/s² per √s")
    foot_drift: float = Field(0.001, gt=0, description="m per √s, of a foot on the ground")
    foot_position: float = Field(0.002, gt=0, description="m")
    foot_velocity: float = Field(0.4, gt=0, description="m/s")
    slip_speed: float = Field(0.3, gt=0, description="m/s; a loaded foot that seems to move faster is ignored")
    settling_time: float = Field(0.035, ge=0, description="s after touchdown before a foot counts")


class PlannerSettings(Settings):
    """The MPC's limits, and its weights on squared errors in SI units."""

    friction: float = Field(0.45, gt=0, le=2)
    min_force: float = Field(0.04, ge=0, le=0.2, description="on one foot, as a share of the robot's weight")
    max_force: float = Field(1.4, ge=0.5, le=10, description="on one foot, as a share of the robot's weight")
    tilt: Amount = 50.0
    yaw: Amount = 20.0
    position: Amount = 20.0
    height: Amount = 200.0
    tilt_rate: Amount = 0.2
    yaw_rate: Amount = 0.5
    velocity: Amount = 4.0
    climb_rate: Amount = 1.0
    force: float = Field(0.008, gt=0, description="on force per unit of the robot's mass")


class ControllerSettings(Settings):
    command_timeout: float = Field(0.5, gt=0, description="s without a velocity command before the robot stops")
    acceleration: float = Field(1.5, gt=0, description="m/s², towards the commanded velocity")
    yaw_acceleration: float = Field(4.0, gt=0, description="rad/s²")
    body_height: float = Field(0.0, ge=0, le=5, description="m, of the root link; 0: as in the stance pose")
    swing_height: float = Field(0.08, gt=0, le=0.5, description="m")
    landing_speed: float = Field(0.6, ge=0, le=2, description="m/s at which a foot comes down on its foothold")
    search_acceleration: float = Field(20.0, gt=0, description="m/s² with which a late foot reaches further down")
    search_time: float = Field(0.08, ge=0, le=0.5, description="s after which a late foot is taken to be down")
    max_wait: float = Field(0.02, ge=0, le=0.5, description="s for which a late foot keeps the others on the ground")
    foothold_gain: float = Field(0.15, ge=0, le=1, description="m of step per m/s of velocity error")
    delay: float = Field(0.004, ge=0, le=0.05, description="s from a measurement to its command taking effect")
    plan_period: float = Field(0.02, ge=0.002, le=0.1, description="s between requests to the planner")
    plan_step: float = Field(0.025, ge=0.01, le=0.1, description="s; the horizon has ten steps")
    plan_timeout: float = Field(0.25, gt=0, description="s without a plan before the robot lies down")
    load_time: float = Field(0.6, ge=0.1, description="s over which an unknown load is learnt")
    posture_time: float = Field(1.5, ge=0.3, description="s to stand up or lie down")
    max_tilt: float = Field(0.9, gt=0, le=1.5, description="rad, beyond which the robot has fallen")


class QuadrupedSettings(Settings):
    urdf: Path
    """Or, for five-bar legs, an MJCF file that ends in .xml."""
    imu: str
    feet: tuple[str, str, str, str]
    armature: float = Field(gt=0, le=10)
    motor: DcMotor | None = None
    stance: Pose
    folded: Pose
    gains: dict[str, Gains]
    gaits: dict[str, Gait]
    gait: str = "trot"
    cameras: dict[str, Camera] = Field(default_factory=dict)
    contact_force: float = Field(0.1, gt=0, lt=0.25, description="share of the weight at which a foot is down")
    odometry_topic: str = Field("odom", pattern=r"^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$", max_length=200)
    """Where learning takes the base's velocity and its reward from: the estimator, or motion capture."""
    estimator: EstimatorSettings = EstimatorSettings()
    planner: PlannerSettings = PlannerSettings()
    controller: ControllerSettings = ControllerSettings()
    simulation: SimulationSettings = SimulationSettings()
    terrain: TerrainSettings = TerrainSettings()
    action: ActionSettings = ActionSettings()
    task: TaskSettings = TaskSettings()
    variation: VariationSettings = VariationSettings()

    @property
    def five_bar(self) -> bool:
        return self.urdf.suffix == ".xml"

    @field_validator("stance", "folded")
    @classmethod
    def _for_each_leg(cls, pose: Pose) -> Pose:
        if len(pose) not in (1, 4):
            raise ValueError("give one row of angles for all legs, or four rows")
        return pose * (4 // len(pose))

    @field_validator("gains", mode="before")
    @classmethod
    def _no_other_sets(cls, gains: Any) -> Any:
        for name in gains if isinstance(gains, Mapping) else ():
            if name not in GAIN_SETS:
                raise ValueError(str(unknown("set", name, GAIN_SETS)))
        return gains

    @field_validator("gains")
    @classmethod
    def _all_sets(cls, gains: dict[str, Gains]) -> dict[str, Gains]:
        if missing := [name for name in GAIN_SETS if name not in gains]:
            raise ValueError(f"the set {missing[0]!r} is missing")
        for name, one in gains.items():
            if np.max(one.kp) > 2000 or not 0 < np.min(one.kd) <= np.max(one.kd) <= 100:
                raise ValueError(f"the set {name!r} needs kp of at most 2000, and kd above 0 and at most 100")
        if np.any(gains["damping"].kp):
            raise ValueError("the set 'damping' must have kp 0")
        return gains

    @field_validator("gaits")
    @classmethod
    def _with_stand(cls, gaits: dict[str, Gait]) -> dict[str, Gait]:
        return gaits | {STAND: Gait(period=0.4, duty=1, lift=(0, 0, 0, 0), max_velocity=(0, 0, 0))}

    @model_validator(mode="after")
    def _known_gait(self) -> "QuadrupedSettings":
        if self.gait not in self.gaits:
            raise ValueError(str(unknown("gait", self.gait, self.gaits)))
        return self

    @model_validator(mode="after")
    def _fits_the_legs(self) -> "QuadrupedSettings":
        count = 2 if self.five_bar else 3
        for name, rows in {"stance": self.stance, "folded": self.folded, "action.reach": [self.action.reach]}.items():
            if any(len(row) != count for row in rows):
                raise ValueError(f"{name}: give {count} angles for a leg")
        for name, one in self.gains.items():
            if any(isinstance(gain, list) and len(gain) != 4 * count for gain in (one.kp, one.kd)):
                raise ValueError(f"gains: the set {name!r} needs one value, or one for each of the {4 * count} joints")
        return self


def load_settings(robot: str = "go2", *overrides: Mapping[str, Any]) -> QuadrupedSettings:
    """The settings of a shipped robot, given by name, or of any other, given by the path of its YAML file."""
    return validate(QuadrupedSettings, read_robot(robot, *overrides))


def read_robot(robot: str, *overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The same, not yet checked."""
    shipped = {path.stem: path for path in sorted(config_file("quadruped").glob("*.yaml"))}
    path = shipped.get(robot.lower(), user_path(robot))
    if not path.suffix and not path.is_file():
        raise UserError(f"{unknown('robot', robot, shipped)} Or give the path of a YAML file.")
    values = merge(own := read_yaml(path), *overrides)
    for section, kind in (("gaits", Gait), ("cameras", Camera)):
        _check_additions(section, kind, own.get(section), values.get(section))
    if isinstance(values.get("urdf"), str):
        values["urdf"] = path.parent.absolute() / user_path(values["urdf"])
    return values


def _check_additions(section: str, kind: type[Settings], before: object, after: object) -> None:
    """An incomplete new entry is most likely a change to an existing one, under a misspelt name."""
    if not (before and isinstance(before, Mapping) and isinstance(after, Mapping)):
        return
    needed = [name for name, field in kind.model_fields.items() if field.is_required()]
    for name, entry in after.items():
        if name not in before and isinstance(entry, Mapping) and not set(needed) <= set(map(str.lower, entry)):
            problem = unknown("name", name, before)
            raise UserError(f"bad parameter: {section}: {problem} A new one needs {', '.join(needed)}.")
