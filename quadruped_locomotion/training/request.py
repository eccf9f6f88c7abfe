"""What the quadruped's learners put on record, in the policy file and in the training's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from athletic.learning.policy_file import PolicyInfo
from athletic.learning.request import Request, split
from quadruped_locomotion.learned.policy_files import describe_policy
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.training.task import Walk


@dataclass(kw_only=True)
class WalkRequest(Request):
    """For the task `walk`."""

    robot: str = "go2"

    def __post_init__(self) -> None:
        super().__post_init__()
        world, self.own = split(self.given)
        self.walk = Walk(self.robot, world)

    def describe(self, form: str, rate: float, **details: Any) -> PolicyInfo:
        robot, origin = self.walk.robot, self.origin("quadruped", "--robot", Path(self.robot).name)
        world = robot.settings.model_dump(include={"task", "action", "simulation", "terrain", "odometry_topic"})
        return describe_policy(robot, form, rate=rate, details=world | details, **origin)


def configuration(robot: Quadruped, **more: Any) -> dict[str, Any]:
    """For `Request.open`."""
    return {"robot": robot.settings.urdf.stem, **more, **robot.settings.model_dump(exclude={"urdf"})}
