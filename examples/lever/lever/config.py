"""The lever's settings."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from athletic.settings import merge, validate
from hardware_interface.settings import HardwareSettings

INERTIA, WEIGHT = 0.05, 1.5
"""[kg m²], and the torque of gravity on the level lever [N m]."""
DEFAULTS = {
    "joints": {"axle": {"max_torque": 3, "max_speed": 15, "min_position": -3, "max_position": 3, "stop_damping": 0.5}},
    "gains": {"hold": {"kp": 4.0, "kd": 0.8}},
    "safety": {"stop": "damp_then_disable"},
}


class LeverConfig(HardwareSettings):
    goal: float = Field(default=1.0, ge=-2, le=2)


def configure(given: Mapping[str, Any]) -> LeverConfig:
    return validate(LeverConfig, merge(DEFAULTS, given))
