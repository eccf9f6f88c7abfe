"""What one `athletic quadruped train sac` asks for, wherever its steps come from."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from athletic.learning.policy_file import PolicyFile
from athletic.learning.search.trainer import episode_seeds
from athletic.learning.storage import Arrays
from athletic.learning.training_run import TrainingRun, return_wanted, training_run
from athletic.paths import dated_folder
from quadruped_locomotion.learned.history import FORM, Remembering, blank_network, observation_size
from quadruped_locomotion.learned.policy_files import describe_policy
from quadruped_locomotion.training.evaluation import summary
from quadruped_locomotion.training.provenance import command_line
from quadruped_locomotion.training.sac.recorded import recorded_transitions
from quadruped_locomotion.training.sac.reward import Reward
from quadruped_locomotion.training.sac.settings import settings_for
from quadruped_locomotion.training.sac.simulation import episode
from quadruped_locomotion.training.search import split
from quadruped_locomotion.training.task import Walk


@dataclass
class Request:
    robot: str
    given: Mapping[str, Any]
    seed: int
    out: Path | None = None
    until: float | None = None
    """[m/s]"""
    device: str = "cpu"
    options: Sequence[object] = ()
    """The command's further words, for the record."""
    bags: Sequence[Path] = ()
    on_robot: bool = False
    reported_episodes: int = 20
    walk: Walk = field(init=False)

    def __post_init__(self) -> None:
        rest, own = split(self.given)
        self.walk = walk = Walk(self.robot, rest)
        self.settings = settings = settings_for(walk.robot, own, self.on_robot)
        self.reward = Reward(walk.robot, settings)
        self.period = float(walk.interface.period * settings.hold)
        self.observations = observation_size(walk.actions, settings.history)
        return_wanted(self.until)
        world = walk.robot.settings.model_dump(include={"task", "action", "simulation", "terrain", "odometry_topic"})
        self.info = describe_policy(
            walk.robot,
            FORM,
            method="sac",
            rate=1 / self.period,
            command=command_line("sac", self.robot, self.seed, self.options),
            seed=self.seed,
            details=world | {"training": settings.model_dump(mode="json")},
        )
        self.recorded = recorded_transitions(self.bags, walk.robot, settings) if self.bags else None
        self.folder = self.out or dated_folder(f"sac-{self.info.robot}")

    def run(self) -> AbstractContextManager[TrainingRun]:
        configuration = {"method": "sac", "robot": self.info.robot, "seed": self.seed, "on_robot": self.on_robot}
        configuration |= {"bags": [bag.name for bag in self.bags], "training": self.settings.model_dump()}
        configuration |= self.walk.robot.settings.model_dump(exclude={"urdf"})
        return training_run(self.folder, f"sac, {self.info.robot}", configuration)

    def file(self, network: Arrays) -> PolicyFile:
        return PolicyFile(self.info, network | {"share": np.array([self.settings.share])})

    def policy(self, arrays: Arrays | None = None) -> Remembering:
        """Without `arrays`, one that only observes."""
        arrays = arrays or blank_network(self.walk.actions, self.settings.history)
        return Remembering(self.file(arrays), self.walk.robot)

    def report(self, run: TrainingRun, arrays: Arrays, steps: int, **own: Any) -> dict[str, Any]:
        """The speed, and all that follows it, is the simulator's truth in fresh episodes."""
        figures = {"policy": str(run.policy), "seconds": round(run.seconds, 1), "steps": steps}
        figures["robot_seconds"] = round(steps * self.period, 1)
        figures |= {"recorded_transitions": len(self.recorded.reward)} if self.recorded else {}
        policy, seeds = self.policy(arrays), episode_seeds(self.seed, self.reported_episodes)
        return figures | own | summary([episode(self.walk, policy, seed) for seed in seeds])
