"""The shape of a dynamics model, and how it is fitted."""

from typing import Annotated

from pydantic import Field

from athletic.settings import Settings


class ModelSettings(Settings):
    history: int = Field(4, ge=1, le=50, description="frames that the model sees; they must span the latency")
    hidden: list[Annotated[int, Field(ge=1, le=4096)]] = Field([128, 128], max_length=8)
    loss_steps: int = Field(10, ge=1, le=200, description="over which the model runs on its own predictions")
    batch: int = Field(64, ge=1, le=8192)
    learning_rate: float = Field(0.002, gt=0, le=1)
    weight_decay: float = Field(0.1, ge=0, le=1)
