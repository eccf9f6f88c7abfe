"""The foothold tasks as Gymnasium environments. Importing `athletic.environments` registers them."""

from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.network import Floats
from athletic.settings import merge
from quadruped_locomotion.sight.episodes import SightTask
from quadruped_locomotion.sight.interface import PERIOD
from quadruped_locomotion.sight.policy import ImagesPolicy
from quadruped_locomotion.sight.task import Crossing
from quadruped_locomotion.sight.whole_images import carry_out


class CrossingEnv(gymnasium.Env):
    """Observations and actions are those of the form `images`."""

    task_class: type[SightTask] = Crossing

    def __init__(
        self, kind: str, level: str = "standard", robot: str = "go2", render_mode: None = None, **given: Any
    ) -> None:
        """The further arguments are the robot's settings, such as `variation` or `cameras`."""
        self.metadata, self.dt = {"render_modes": []}, PERIOD
        self.task = self.task_class(kind, robot, merge({"terrain": {"level": level}}, given), ImagesPolicy.form)
        self._eyes = cast(ImagesPolicy, self.task.policy)
        self.observation_space = Box(-1.0, 1.0, (self.task.observations,))
        self.action_space = Box(-1.0, 1.0, (self.task.actions,))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.task.begin(self.np_random)
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        task, action = self.task, np.array(action, float)
        if action.shape != (task.actions,) or not np.isfinite(action).all():
            raise UserError(f"an action must be {task.actions} finite numbers, not {action.tolist()!s:.200}")
        self._carry_out(action)
        reward = task.step(self._eyes.stride.decision)
        ended = task.failed or task.crossed
        return self._observe(), reward, ended, task.over and not ended, task.outcome()

    def _carry_out(self, action: Array) -> None:
        carry_out(self._eyes.stride, action, True)

    def _observe(self) -> Floats:
        self.task.show(self._eyes)
        self._eyes.observe(*self.task.rig.state)
        return self._eyes.observation.copy()
