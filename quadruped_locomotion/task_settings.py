"""The ground that a quadruped walks on, and what a learned policy may do and is asked to do there."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, field_validator

from athletic.settings import Settings

Reach = Annotated[float, Field(gt=0, le=3)]
Age = Annotated[float, Field(ge=0, le=0.048)]


class TerrainSettings(Settings):
    kind: Literal[
        "flat", "slope", "rough", "stairs", "step", "blocks", "stones", "piles", "platforms", "navigation"
    ] = "flat"
    level: Literal["standard", "hard", "mixed"] = Field("standard", description="of the last four kinds")
    course: float = Field(5.0, ge=0.5, le=100, description="m along x, of stones, piles and platforms")
    length: float = Field(12.0, ge=-10_000, le=10_000, description="m along x; if negative, it lies behind the robot")
    width: float = Field(3.0, ge=1, le=20, description="m")
    slope: float = Field(15.0, gt=0, le=45, description="degrees")
    height: float = Field(0.05, gt=0, le=0.5, description="m, of a stair, the step, a block and the highest tile")
    tile: float = Field(0.2, ge=0.1, le=5, description="m, the side of a tile and of a block")
    tread: float = Field(0.28, ge=0.1, le=5, description="m")


class ActionSettings(Settings):
    """What a learned policy may ask of the joints, in training and on the robot."""

    cycles: int = Field(10, ge=1, le=500, description="control cycles from one decision to the next")
    reach: tuple[Reach, ...] = (0.2, 0.5, 0.5)
    """[rad] from the stance pose: hip to knee, or a five-bar leg's swing and extension."""
    max_rate: float = Field(12.0, gt=0, description="rad/s at which a joint's target may move")


class TaskSettings(Settings):
    """Walking along +x. `training/task.py` gives the reward."""

    speed: float = Field(1.0, ge=0.01, le=10, description="m/s")
    steps: int = Field(500, ge=1, le=100_000, description="decisions in an episode")
    heading_cost: NonNegativeFloat = 0.9
    wobble_cost: NonNegativeFloat = 0.5
    fall_cost: NonNegativeFloat = 20.0
    max_tilt: float = Field(0.9, gt=0, le=1.57, description="rad of roll or pitch, beyond which the robot has fallen")
    trunk_may_touch: bool = Field(False, description="whether the trunk may touch the ground without that being a fall")
    drop: float = Field(0.0, ge=0, le=1, description="m between the feet and the ground at the start")
    scatter: float = Field(0.1, ge=0, le=0.5, description="rad; the most that a joint is off at the start")
    yaw_scatter: float = Field(0.3, ge=0, le=1.5, description="rad; the most that the heading is")


class VariationSettings(Settings):
    """What is drawn afresh, and evenly, for each episode of walking by sight."""

    mass: float = Field(0.15, ge=0, le=0.5, description="the share by which all links may be heavier or lighter")
    friction: tuple[Reach, Reach] = (0.5, 1.0)
    latency: tuple[Age, Age] = Field((0.0, 0.04), description="s from an image to the decision that uses it")
    position: float = Field(0.03, ge=0, le=0.2, description="m; the most that the start is off, along x and y")
    yaw: float = Field(0.03, ge=0, le=3.15, description="rad; the most that the heading is")

    @field_validator("friction", "latency")
    @classmethod
    def _ascending(cls, ends: tuple[float, float]) -> tuple[float, float]:
        return min(ends), max(ends)
