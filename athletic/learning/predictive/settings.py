"""The settings of PI-ARS, and of plain ARS on the same network."""

from typing import Annotated

from pydantic import Field, model_validator

from athletic.learning.search.settings import SearchSettings
from athletic.settings import Settings

Units = Annotated[int, Field(ge=1, le=1024)]
Weight = Annotated[float, Field(ge=0, le=1e4)]


class PredictiveSettings(Settings):
    episodes: int = Field(1000, ge=1, description="in all, counting those that judge")
    hidden: tuple[Units, ...] = Field((16,), max_length=4, description="the encoder's hidden layers")
    code: Units = 8
    normalise: bool = Field(False, description="whiten the code, by its mean and deviation over the replay")

    batch: int = Field(8, ge=1, le=10_000, description="pairs of candidates per update, each on an episode of its own")
    top: int = Field(0, ge=0, description="how many of those count; 0: all")
    noise: float = Field(0.5, gt=0, le=100, description="the deviation of each of the head's weights")
    step: float = Field(0.3, gt=0, le=100)
    shrink: float = Field(0.3, gt=0, le=1, description="the share of noise, step and learning rate left at the end")
    encoder_noise: float = Field(0.02, gt=0, le=100, description="for ars, the same as `noise` for the encoder")

    replay: int = Field(50_000, ge=100, le=10_000_000, description="observations")
    gradient_steps: int = Field(100, ge=1, le=100_000, description="for pi-ars, per update")
    pretraining_steps: int = Field(1000, ge=1, le=10_000_000, description="on recordings, if there are any")
    samples: int = Field(256, ge=2, le=8192, description="per gradient step")
    learning_rate: float = Field(3e-3, gt=0, le=1)
    unroll: int = Field(1, ge=1, le=100, description="steps from an observation to the one that its code must predict")
    future_weight: Weight = Field(0.1, description="of InfoNCE")
    reward_weight: Weight = Field(1.0, description="of the squared error in the predicted rewards")
    anchor_weight: Weight = Field(0.0, description="of the squared error of the code's first unit as the next reward")
    anchor_slopes: bool = Field(False, description="the units after it are then that reward's slope by each action")

    judge_every: int = Field(100, ge=1, description="episodes")
    judged: int = Field(10, ge=1, le=1000, description="episodes, always the same, that choose the policy to keep")

    @property
    def search(self) -> SearchSettings:
        parts = self.model_dump(include={"episodes", "batch", "top", "noise", "step", "judged"})
        return SearchSettings(strategy="v2-t", update="ars", **parts)

    @model_validator(mode="after")
    def _check_search(self) -> "PredictiveSettings":
        if self.top > self.batch:
            raise ValueError(f"top is {self.top}, which is more than the batch of {self.batch}")
        if self.episodes < (least := 2 * self.batch + self.judged):
            raise ValueError(f"one update and its judging take {least} episodes, and only {self.episodes} are allowed")
        return self
