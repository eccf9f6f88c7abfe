"""The task `walk` as a Gymnasium environment. Importing `athletic.environments` registers it."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from athletic.errors import UserError
from athletic.learning.network import Floats
from athletic.settings import merge
from quadruped_locomotion.learned.interface import MAX_ANGLE
from quadruped_locomotion.training.task import Walk


class WalkEnv(gymnasium.Env):
    def __init__(self, robot: str, ground: str, render_mode: None = None, **given: Any) -> None:
        """`ground` is the terrain's kind. The rest are the robot's settings, such as `task` or `simulation`."""
        self.metadata = {"render_modes": []}
        self.walk = Walk(robot, merge({"terrain": {"kind": ground}}, given))
        bounds, joints = np.array([[-MAX_ANGLE, -1, 0], [MAX_ANGLE, 1, 1]], np.float32), self.walk.actions
        low, high = np.repeat(bounds, [joints, 4, 4], axis=1)
        self.observation_space, self.action_space = Box(low, high), Box(-1.0, 1.0, (joints,))
        self.dt = float(self.walk.interface.period)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.walk.begin(self.np_random)
        return self.walk.observe().astype(np.float32), {}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        walk, action = self.walk, np.array(action, float)
        if action.shape != (walk.actions,) or not np.isfinite(action).all():
            raise UserError(f"an action must be {walk.actions} finite numbers, not {action.tolist()!s:.200}")
        reward = walk.step(action)
        over = bool(walk.progress.steps >= walk.settings.steps)
        return walk.observe().astype(np.float32), reward, bool(walk.progress.fell), over, walk.outcome()
