"""The settings of learning a model, which a parameter file holds under `training`."""

from pydantic import Field

from athletic.learning.dynamics.settings import ModelSettings
from athletic.settings import Settings
from quadruped_locomotion.model_based.settings import PlanningSettings
from quadruped_locomotion.settings import Amount


class TrainingSettings(Settings):
    seconds: float = Field(135.0, ge=0, le=100_000, description="of the robot's time, in all")
    round: float = Field(7.5, ge=1, description="s of the robot's time between fits")
    episode: float = Field(3.75, ge=1, le=1000, description="s")
    exploration: tuple[Amount, Amount] = Field((0.3, 0.12), description="in the first round and in the last")
    speeds: tuple[Amount, Amount] = Field((0.3, 1.15), description="the range asked for, as shares of the task's speed")
    updates: int = Field(200, ge=1, description="of the model after each round")
    final_updates: int = Field(2500, ge=1, description="after the last round, and in each round on recordings")
    bag_rounds: int = Field(3, ge=1)
    model: ModelSettings = ModelSettings()
    planning: PlanningSettings = PlanningSettings()
