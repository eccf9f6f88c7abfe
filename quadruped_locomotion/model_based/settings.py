"""How the robot plans. A policy file holds these beside its model."""

from pydantic import Field

from athletic.control.sampling import SamplingSettings
from athletic.settings import Settings
from quadruped_locomotion.settings import Amount, Share

STEP = 0.018
"""[s] from one state of the model to the next."""
HORIZON, REPLAN = 25, 4
"""The steps in a plan, and from one plan to the next: 450 and 72 ms."""


class GeneratorSettings(Settings):
    """Each leg's trajectory generator. Lengths are on the scale of the actions."""

    enabled: bool = True
    frequency: float = Field(3.0, gt=0, le=10, description="Hz, unless the planner changes it")
    duty: float = Field(0.55, gt=0, lt=1, description="the share of a turn in which the leg pushes")
    phases: tuple[Share, Share, Share, Share] = Field((0.0, 0.5, 0.5, 0.0), description="turns, at the start")
    shorten: list[float] = Field([0.0, -1.0], description="the action for one leg that makes it shorter")
    lift: Amount = 0.8
    push: Amount = 0.1


class Costs(Settings):
    """The planner's reward, negated: weights on errors in SI units, averaged over the horizon."""

    forward: Amount = Field(2.5, description="on the size of the error in that velocity")
    sideways: Amount = Field(0.5, description="likewise")
    heading: Amount = Field(6.0, description="squared, as are the rest")
    tilt: Amount = 12.0
    wobble: Amount = Field(0.01, description="on the rates of roll and pitch")
    residual: Amount = Field(0.4, description="on what the planner adds to the generators")
    tempo: Amount = Field(0.5, description="on the share by which it changes their frequencies")
    rhythm: Amount = Field(1.0, description="on the phases' drift from their first offsets, from 0 to 1")
    stride: Amount = Field(0.02, description="on the part of a plan that repeats with each leg's phase")


class PlanningSettings(Settings):
    generators: GeneratorSettings = GeneratorSettings()
    costs: Costs = Costs()
    sampling: SamplingSettings = SamplingSettings()
    knots: int = Field(8, ge=2, le=HORIZON, description="independent values of the noise over the horizon")
    residual_noise: Amount = 0.12
    tempo_noise: Amount = 0.1
    stride_noise: Amount = 0.05
    forgetting: Share = Field(0.04, description="the share of the stride that is dropped between plans")
    compensate: bool = Field(True, description="whether a plan starts from the state predicted for when it is ready")
    acceleration: float = Field(1.5, gt=0, description="m/s² towards the commanded velocity")
    trim_rate: float = Field(1.0, ge=0, le=10, description="per s, at which a lasting error in speed is made up for")
    max_trim: Share = Field(0.3, description="the share by which that may change the speed asked of the planner")
    max_velocity: tuple[Amount, Amount, Amount] = Field((1.0, 0.0, 1.0), description="forward, left; rad/s")
