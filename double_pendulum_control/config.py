"""Everything that describes one run of the pendulum, and how defaults, files and arguments combine into it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator, model_validator

from athletic.errors import UserError
from athletic.learning.request import without_training
from athletic.paths import config_file
from athletic.settings import Settings, check_names, merge, read_yaml, validate
from double_pendulum_control.benchmark.rules import RULES, RulesName
from double_pendulum_control.model import DRIVEN_JOINT, JOINTS, Model, Robot, mechanism
from hardware_interface.settings import HardwareSettings, check_joint_names

Share = Annotated[float, Field(gt=0, le=1)]

DRIVEN_TORQUE = 6.0
PASSIVE_TORQUE_ON_HARDWARE = 0.5


class EstimatorSettings(Settings):
    adapt: bool
    torque_noise: PositiveFloat
    timing_noise: NonNegativeFloat


class PlannerSettings(Settings):
    time: NonNegativeFloat
    energy: NonNegativeFloat
    torque: PositiveFloat
    torque_rate: PositiveFloat
    velocity: NonNegativeFloat
    margin: Share


class MpcSettings(Settings):
    period: float = Field(ge=0.004, le=0.1)
    stale: float = Field(gt=0, le=1)
    torque_margin: Share
    speed_margin: Share
    usual_torque: PositiveFloat
    time: PositiveFloat
    energy: NonNegativeFloat
    effort: NonNegativeFloat
    torque: PositiveFloat
    torque_rate: PositiveFloat
    velocity: NonNegativeFloat
    peak_torque: NonNegativeFloat

    @model_validator(mode="after")
    def _check_stale(self) -> "MpcSettings":
        if self.stale <= 2 * self.period:
            raise ValueError("stale must exceed two periods, which is the age of a plan when the next one starts")
        return self


class LqrSettings(Settings):
    state: tuple[PositiveFloat, PositiveFloat, PositiveFloat, PositiveFloat]
    torque: PositiveFloat


class SwitchSettings(Settings):
    enabled: bool
    entry: Share
    blend_time: NonNegativeFloat


class ExciteSettings(Settings):
    torque: Share
    speed: Share
    seed: int = Field(ge=0)


class _Choice(Settings):
    """The settings on which the defaults of all others depend."""

    robot: Robot
    rules: RulesName
    friction_compensation: float = Field(ge=0, le=1.5)


class PendulumConfig(HardwareSettings, _Choice):
    controller: str
    model: Model
    """What the controllers and the estimator believe."""
    plant: Model
    """What a simulation or the emulator runs. No controller may read it."""
    estimator: EstimatorSettings
    planner: PlannerSettings
    mpc: MpcSettings
    lqr: LqrSettings
    switch: SwitchSettings
    excite: ExciteSettings
    options: dict[str, bool | int | float | str | list[float]] = Field(default_factory=dict)
    """For a controller of the user's own."""

    @property
    def driven(self) -> int:
        """The index of the joint that swings the pendulum up."""
        return DRIVEN_JOINT[self.robot]

    @property
    def replans(self) -> bool:
        """Whether the controller has a planning node."""
        return self.controller.lower() == "mpc"

    @property
    def max_torque(self) -> float:
        """Of the driven joint."""
        return self.joints[JOINTS[self.driven]].max_torque

    def compensated_model(self) -> Model:
        """The model as a controller feels it, behind the hardware node's friction compensation; never below zero."""
        left = np.array([[self.model.b1, self.model.b2], [self.model.cf1, self.model.cf2]])
        left -= [self.per_joint("viscous_friction"), self.per_joint("dry_friction") / (np.pi / 2)]
        return self.model.model_copy(
            update=dict(zip(("b1", "b2", "cf1", "cf2"), left.clip(0).round(12).flat, strict=True))
        )

    @field_validator("options", mode="before")
    @classmethod
    def _type_options(cls, options: Any) -> Any:
        """Arguments arrive as text, and so does YAML's 1e-3."""
        if not isinstance(options, Mapping):
            return options
        typed = dict(options)
        for name, value in options.items():
            if isinstance(value, Mapping | None):
                raise ValueError(f"{name} must be a number, a truth value, text, or a list of numbers")
            if isinstance(value, str) and re.fullmatch(r"true|false|-?[\d.e+-]+", value.lower()):
                with suppress(ValueError):
                    typed[name] = json.loads(value.lower())
        return typed

    @model_validator(mode="after")
    def _check_driven(self) -> "PendulumConfig":
        if not self.max_torque:
            raise ValueError(f"joints.{JOINTS[self.driven]}.max_torque is 0, but that joint drives the {self.robot}")
        return self


_LEARNERS = "double_pendulum_control.training.settings:LEARNERS"


def check_spelling(given: Mapping[str, Any]) -> None:
    """For the commands that read only a part of a parameter file."""
    check_names([PendulumConfig], without_training(given, _LEARNERS))
    check_joint_names(merge({"joints": {}}, given)["joints"], JOINTS)


def configure(given: Mapping[str, Any] | None = None) -> PendulumConfig:
    """Complete and check settings such as `{"robot": "pendubot", "model": {"m2": 0.7}}`."""
    given = merge({key: {} for key in ("model", "plant", "joints", "options")}, given or {})
    given = {key.lower(): value for key, value in without_training(given, _LEARNERS).items()}
    on_motors = str(given.get("hardware", "sim")).lower() != "sim"
    defaults = read_yaml(config_file("pendulum/defaults.yaml"))
    defaults["rules"] = "2023-hardware" if on_motors else "2023"
    if on_motors:
        defaults = merge(defaults, read_yaml(config_file("pendulum/real_mechanism.yaml")))
    choice = validate(_Choice, {key: given.get(key, defaults[key]) for key in _Choice.model_fields})

    rules = RULES[choice.rules]
    if rules.displacements and on_motors:
        raise UserError(f"the displacements of the {choice.rules} rules are only simulated, so they need hardware:=sim")
    if str(given.get("controller")).lower() == "mpc":
        defaults = merge(defaults, {"mpc": read_yaml(config_file("pendulum/mpc.yaml"))[choice.rules]})
    real = on_motors or rules.on_hardware
    stock = (mechanism("C.1") if real else mechanism(rules.mechanisms[choice.robot]).ideal()).model_dump()
    for section in ("model", "plant"):
        if not isinstance(given[section], Mapping):
            raise UserError(f"bad parameter: {section} must hold names and values (got {given[section]!r:.60})")
    check_joint_names(given["joints"], JOINTS)
    model = validate(Model, merge(stock, given["model"]), "model")
    defaults |= {"model": stock, "plant": stock if given["plant"] else model.model_dump()}

    for index, name in enumerate(JOINTS):
        passive_torque = PASSIVE_TORQUE_ON_HARDWARE if real or model.cf1 or model.cf2 else 0.0
        limit = DRIVEN_TORQUE if index == DRIVEN_JOINT[choice.robot] else passive_torque
        defaults = merge(defaults, {"joints": {name: {"max_torque": limit}}})
    limits = validate(PendulumConfig, merge(defaults, given)).per_joint("max_torque")
    for name, limit, viscous, dry in zip(JOINTS, limits, (model.b1, model.b2), (model.cf1, model.cf2), strict=True):
        share = choice.friction_compensation if limit else 0.0
        friction = {"viscous_friction": share * max(viscous, 0.0), "dry_friction": share * max(dry, 0.0) * np.pi / 2}
        defaults = merge(defaults, {"joints": {name: friction}})
    return validate(PendulumConfig, merge(defaults, given))
