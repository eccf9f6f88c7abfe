"""The settings of MC-PILCO for the pendulum. `docs/mcpilco.md` explains them."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat

from athletic.learning.mcpilco.search import SearchSettings
from athletic.settings import Settings
from double_pendulum_control.config import Share
from double_pendulum_control.plant import PERIOD


class Spread(Settings):
    """Standard deviations, for the most perturbed particle."""

    inertia: float = Field(ge=0, le=0.5)
    """As a share."""
    weight: float = Field(ge=0, le=0.5)
    """As a share."""
    viscous_friction: NonNegativeFloat
    dry_friction: NonNegativeFloat
    torque: NonNegativeFloat
    """[N m] in each control period."""
    lag: NonNegativeFloat
    """[s]"""
    start: NonNegativeFloat
    """[rad]"""


class TaskSettings(Settings):
    functions: int = Field(ge=1, le=1000)
    dt: float = Field(ge=PERIOD, le=0.05)
    horizons: list[Annotated[float, Field(ge=0.2, le=20)]] = Field(min_length=1)
    """[s] that the crowds get in turn to swing up."""
    settling: float = Field(ge=0.1, le=10)
    """[s] A policy's rollouts last this much longer than it took to arrive. Beyond that, failures only add chaos."""
    urgency: PositiveFloat
    """The cost of ending far from the top, in units of the score."""
    margin: Share
    """Of the limits of speed and position, beyond which a particle pays."""
    spread: Spread


class McPilcoTraining(Settings):
    trials: int = Field(ge=1, le=100)
    """The random ones included."""
    random_seconds: float = Field(ge=1, le=60)
    trial_seconds: float = Field(ge=2, le=60)
    search: SearchSettings
    task: TaskSettings
