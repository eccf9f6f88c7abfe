"""The settings of SAC for a quadruped, which a parameter file holds under `training`."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from athletic.learning.off_policy.settings import SacSettings
from athletic.paths import config_file
from athletic.settings import Settings, merge, read_yaml, validate
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.settings import Amount


class RewardSettings(Settings):
    """`reward.py` gives the formula."""

    aim: float = Field(1.0, gt=0, le=10, description="the speed that earns most, as a share of task.speed")
    drag: float = Field(0.8, ge=0, le=1, description="the share of the pace that dragging every foot loses")
    clearance: float = Field(0.06, gt=0, le=1, description="m, above which a foot does not drag")
    heading: Amount = 0.3
    tilt: Amount = 2.0
    spin: Amount = 0.002
    jerk: Amount = 0.02
    fall: Amount = 10.0


class ShoveSettings(Settings):
    """Random shoves, from which the robot learns to recover. Only training in this process has them."""

    rate: float = Field(0.0, ge=0, le=10, description="per second")
    speed: float = Field(0.3, ge=0, le=3, description="m/s; the standard deviation of one's effect along each axis")
    spin: float = Field(1.5, ge=0, le=10, description="rad/s; the same about each axis")


class WalkingSettings(SacSettings):
    history: int = Field(2, ge=0, le=20, description="earlier decisions in an observation")
    hold: int = Field(2, ge=1, le=20, description="periods of action.cycles in one decision")
    share: float = Field(1.0, ge=0.01, le=1, description="of action.reach, that the actions span")
    shoves: ShoveSettings = ShoveSettings()
    reward: RewardSettings = RewardSettings()


def settings_for(robot: Quadruped, own: Mapping[str, Any], on_robot: bool = False) -> WalkingSettings:
    """`own` over the sections of `config/quadruped/training/sac.yaml` that apply."""
    sections = read_yaml(config_file("quadruped/training/sac.yaml"))
    name = robot.settings.urdf.stem
    chosen = ["all", name, *(["on_robot", f"{name}_on_robot"] if on_robot else [])]
    return validate(WalkingSettings, merge(*(sections.get(section, {}) for section in chosen), own))
