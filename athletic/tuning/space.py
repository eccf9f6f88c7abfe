"""What a space file holds: the parameters to tune, and for `athletic tune run` where they live."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field, field_validator, model_validator

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from athletic.learning.preference.domain import Domain
from athletic.paths import config_file
from athletic.settings import Settings, read_yaml, validate

MAX_PARAMETERS = 20
MAX_STEPS = 200

Action = dict[str, float]
Bound = Annotated[float, Field(ge=-1e12, le=1e12)]
_ROS_NAME = re.compile(r"/?[A-Za-z_]\w{0,60}(/[A-Za-z_]\w{0,60}){0,8}", re.ASCII)


class Range(Settings):
    min: Bound
    max: Bound
    step: float | None = Field(None, gt=0)
    """Of the grid for random actions and for LineCoSpar's lines. By default a tenth of the range."""
    lengthscale: float | None = Field(None, gt=0)
    """The change over which the operator's opinion may change. By default a quarter of the range."""
    integer: bool = False
    unit: str = Field("", max_length=40)

    @model_validator(mode="after")
    def _consistent(self) -> "Range":
        span = self.max - self.min
        if span <= 1e-9 * max(abs(self.min), abs(self.max), 1e-3):
            raise ValueError(f"max ({self.max:g}) must be above min ({self.min:g})")
        if self.step and not 1 - 1e-9 <= span / self.step <= MAX_STEPS + 1e-9:
            raise ValueError(f"step must divide the range into 1 to {MAX_STEPS} parts, not {span / self.step:.3g}")
        if self.lengthscale and not 1e-3 <= self.lengthscale / span <= 1e3:
            raise ValueError("lengthscale must be within a factor of 1000 of the range")
        if self.integer and any(value % 1 for value in (self.min, self.max, self.step or 0)):
            raise ValueError("min, max and step of an integer parameter must be whole")
        return self

    def contains(self, value: float) -> bool:
        return self.min - 1e-9 <= value <= self.max + 1e-9


class Readiness(Settings):
    """A trial means something only while the latest std_msgs/String on this topic is this text."""

    topic: str = Field(min_length=1)
    value: str = Field(max_length=200)
    advice: str = Field("", max_length=200)
    """What the operator is told to do otherwise."""


class Space(Settings):
    parameters: dict[str, Range] = Field(min_length=1, max_length=MAX_PARAMETERS)
    signal_variance: float = Field(0.005, ge=1e-9, le=1e9)
    preference_noise: float = Field(0.02, gt=0)
    diagonal_jitter: float = Field(1e-5, gt=0)
    node: str = ""
    """The ROS node whose parameters these are."""
    trial_seconds: float = Field(10.0, gt=0, le=3600)
    stop_service: str = ""
    """A std_srvs/Trigger service that the stop button calls."""
    ready: Readiness | None = None
    record: list[str] = Field([], max_length=50)
    """Topics to record during each trial."""

    @field_validator("parameters")
    @classmethod
    def _check_parameter_names(cls, parameters: dict[str, Range]) -> dict[str, Range]:
        if any(not 0 < len(name.strip()) <= 200 for name in parameters):
            raise ValueError("a parameter's name must have 1 to 200 characters")
        return parameters

    @model_validator(mode="after")
    def _consistent(self) -> "Space":
        ready = self.ready.topic if self.ready else ""
        for name in filter(None, (self.node, self.stop_service, ready, *self.record)):
            if not _ROS_NAME.fullmatch(name):
                raise ValueError(f"{name!r:.80} is not a ROS name, such as /robot/controller")
        if not 1e-3 <= self.preference_noise / self.signal_variance**0.5 <= 1e3:
            raise ValueError("preference_noise must be within a factor of 1000 of the root of signal_variance")
        if not 1e-10 <= self.diagonal_jitter / self.signal_variance <= 1e6:
            raise ValueError("diagonal_jitter must be from 1e-10 to 1e6 times signal_variance")
        return self

    def domain(self) -> Domain:
        ranges = self.parameters.values()
        low, high = np.array([(one.min, one.max) for one in ranges]).T
        integer = np.array([one.integer for one in ranges])
        tenth = np.where(integer, np.ceil((high - low) / 10), (high - low) / 10)
        step = np.array([one.step or usual for one, usual in zip(ranges, tenth, strict=True)])
        lengthscale = np.array([one.lengthscale or (one.max - one.min) / 4 for one in ranges])
        model = self.signal_variance, self.preference_noise, self.diagonal_jitter
        return Domain(low, high, step, lengthscale, integer, *model)

    def vector(self, action: Mapping[str, float]) -> Array:
        return np.array([action[name] for name in self.parameters], dtype=float)

    def named(self, vector: Array) -> Action:
        values = zip(self.parameters.items(), vector.tolist(), strict=True)
        return {name: round(value) if one.integer else value for (name, one), value in values}

    def contains(self, action: Mapping[str, float]) -> bool:
        return action.keys() == self.parameters.keys() and all(
            one.contains(action[name]) for name, one in self.parameters.items()
        )


def load_space(name: str) -> Space:
    """A shipped space, given by name, or any other, given by the path of its YAML file."""
    shipped = {path.stem: path for path in sorted(config_file("tuning").glob("*.yaml"))}
    path = Path(name) if Path(name).is_file() else shipped.get(name.lower(), Path(name))
    if not path.suffix and not path.is_file():
        raise UserError(f"{unknown('space', name, shipped)} Or give the path of a YAML file.")
    values: dict[str, Any] = read_yaml(path)
    try:
        return validate(Space, values)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
