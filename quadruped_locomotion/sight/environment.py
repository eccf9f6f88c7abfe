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
from quadruped_locomotion.sight.images_policy import Eyes, ImagesPolicy
from quadruped_locomotion.sight.interface import COMMITTED, PERIOD, SWING_HEIGHT, conclude
from quadruped_locomotion.sight.task import Crossing

LEG_REACH, VELOCITY_REACH = (0.18, 0.06, 0.05, 0.04), (0.3, 0.1, 0.2)
"""What an action of 1 stands for, in m, m/s and rad/s."""


class CrossingEnv(gymnasium.Env):
    """Observations are those of the form `images`.

    An action is each leg's offset from its nominal foothold (3) and its swing height, and then the velocity.
    """

    task_class: type[SightTask] = Crossing
    actions = 19

    def __init__(
        self, kind: str, level: str = "standard", robot: str = "go2", render_mode: None = None, **given: Any
    ) -> None:
        """The further arguments are the robot's settings, such as `variation` or `cameras`."""
        self.metadata, self.dt = {"render_modes": []}, PERIOD
        self.task = self.task_class(kind, robot, merge({"terrain": {"level": level}}, given), ImagesPolicy.form)
        self._eyes = cast(Eyes, self.task.policy)
        self.observation_space = Box(-1.0, 1.0, (self.task.observations,))
        self.action_space = Box(-1.0, 1.0, (self.actions,))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.task.begin(self.np_random)
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        task, action = self.task, np.array(action, float)
        if action.shape != (self.actions,) or not np.isfinite(action).all():
            raise UserError(f"an action must be {self.actions} finite numbers, not {action.tolist()!s:.200}")
        self._carry_out(action)
        reward = task.step(self._eyes.stride.decision)
        ended = task.failed or task.crossed
        return self._observe(), reward, ended, task.over and not ended, task.outcome()

    def _carry_out(self, action: Array) -> None:
        stride, action = self._eyes.stride, action.clip(-1, 1)
        legs, free = action[:16].reshape(4, 4) * LEG_REACH, stride.swung < COMMITTED
        stride.footholds[free] = stride.nominal[free] + legs[free, :3]
        stride.decision.swing_heights[free] = SWING_HEIGHT + legs[free, 3]
        conclude(stride, tuple(action[16:] * VELOCITY_REACH), True)

    def _observe(self) -> Floats:
        self.task.show(self._eyes)
        self._eyes.observe(*self.task.rig.state)
        return self._eyes.observation.copy()
