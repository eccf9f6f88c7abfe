"""The settings of the learners that train from a replay. `docs/learning.md` explains them."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from athletic.settings import Settings

LOG_STD_RANGE = (-10.0, 2.0)
"""Of SAC's actions before the tanh."""

Layers = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(min_length=1, max_length=8)]
Share = Annotated[float, Field(ge=0, le=1)]


class OffPolicySettings(Settings):
    steps: int = Field(default=50_000, ge=1, le=10**10)
    """Of all environments together."""
    environments: int = Field(default=1, ge=1, le=4096)
    random_steps: int = Field(default=500, ge=0)
    updates_per_step: float = Field(default=1.0, gt=0, le=100)
    batch: int = Field(default=256, ge=1, le=65_536)
    replay: int = Field(default=1_000_000, ge=1, le=10**8)
    hidden: Layers = (256, 256)
    learning_rate: PositiveFloat = 1e-3
    final_rate_share: Share = 1.0
    """The learning rate falls linearly to this share of itself."""
    discount: float = Field(default=0.99, ge=0, lt=1)
    lookahead: int = Field(default=1, ge=1, le=100)
    """Steps of real reward in each target."""
    target_smoothing: float = Field(default=0.005, gt=0, le=1)
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    threads: int = Field(default=1, ge=1, le=256)
    evaluation_interval: int = Field(default=1000, ge=1)
    keep: Literal["best", "newest"] = "best"
    """Which of the evaluated policies is exported."""

    def rate(self, step: int) -> float:
        """The learning rate after so many steps."""
        return self.learning_rate * (1 - (1 - self.final_rate_share) * min(step / self.steps, 1.0))


class SacSettings(OffPolicySettings):
    critic_hidden: Layers = (256, 256)
    temperature: PositiveFloat = 0.2
    """At first."""
    learn_temperature: bool = True
    crossq: bool = False
    entropy: float = Field(default=-1.0, le=0.69)
    """Per action, that the temperature is steered to keep."""
    actor_interval: int = Field(default=1, ge=1)
    """Critic updates for each of the actor's."""


class DqnSettings(OffPolicySettings):
    batch: int = Field(default=64, ge=1, le=65_536)
    updates_per_step: float = Field(default=0.25, gt=0, le=100)
    lookahead: int = Field(default=20, ge=1, le=100)
    cut_lookahead: bool = True
    """A target's real rewards end before the first action that was not the best one."""
    scale_values: bool = True
    """Values are centred and scaled by the rewards of the first batch."""
    target_smoothing: float = Field(default=0.1, gt=0, le=1)
    exploration_steps: int = Field(default=1000, ge=1)
    """Over these, the share of random actions falls from 1 to `exploration`."""
    exploration: Share = 0.1
