"""What one `athletic quadruped train sac` asks for, wherever its steps come from."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np

from athletic.learning.policy_file import PolicyFile
from athletic.learning.search.loop import episode_seeds
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun
from quadruped_locomotion.learned.history import FORM, Remembering, blank_network, observation_size
from quadruped_locomotion.training.evaluation import summary
from quadruped_locomotion.training.request import WalkRequest, configuration
from quadruped_locomotion.training.sac.recorded import recorded_transitions
from quadruped_locomotion.training.sac.reward import Reward
from quadruped_locomotion.training.sac.settings import settings_for
from quadruped_locomotion.training.sac.simulation import episode


@dataclass(kw_only=True)
class SacRequest(WalkRequest):
    """Its `until` is in m/s."""

    reported_episodes: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        walk = self.walk
        self.settings = settings = settings_for(walk.robot, self.own, self.on_robot)
        self.reward = Reward(walk.robot, settings)
        self.period = float(walk.interface.period * settings.hold)
        self.observations = observation_size(walk.actions, settings.history)
        self.info = self.describe(FORM, 1 / self.period, training=settings.model_dump(mode="json"))
        self.recorded = recorded_transitions(self.bags, walk.robot, settings) if self.bags else None

    def run(self) -> AbstractContextManager[TrainingRun]:
        record = configuration(self.walk.robot, on_robot=self.on_robot, training=self.settings.model_dump())
        return self.open(self.info.robot, record)

    def file(self, network: Arrays) -> PolicyFile:
        return PolicyFile(self.info, network | {"share": np.array([self.settings.share])})

    def policy(self, arrays: Arrays | None = None) -> Remembering:
        """Without `arrays`, one that only observes."""
        arrays = arrays or blank_network(self.walk.actions, self.settings.history)
        return Remembering(self.file(arrays), self.walk.robot)

    def report(self, run: TrainingRun, arrays: Arrays, steps: int, **own: Any) -> dict[str, Any]:
        """The speed, and all that follows it, is the simulator's truth in fresh episodes."""
        figures = run.figures(steps=steps, robot_seconds=round(steps * self.period, 1))
        figures |= {"recorded_transitions": len(self.recorded.reward)} if self.recorded else {}
        policy, seeds = self.policy(arrays), episode_seeds(self.seed, self.reported_episodes)
        return figures | own | summary([episode(self.walk, policy, seed) for seed in seeds])
