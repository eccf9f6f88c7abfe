"""The swing-up as Gymnasium environments. Importing `athletic.environments` registers them."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from athletic.learning.network import Floats
from athletic.settings import validate
from double_pendulum_control.config import configure
from double_pendulum_control.controllers.forms.network import FEATURES, MAX_FEATURE
from double_pendulum_control.plant import Plant
from double_pendulum_control.training.task import SwingUp, TaskSettings

Flags = NDArray[np.bool_]


class SwingUpBatch(VectorEnv):
    """An episode that has ended starts again in the next step."""

    def __init__(self, num_envs: int, task: SwingUp) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs, self.task = num_envs, task
        self.single_observation_space = Box(-MAX_FEATURE, MAX_FEATURE, (len(FEATURES),))
        self.single_action_space = Discrete(len(task.torques)) if len(task.torques) > 1 else Box(-1.0, 1.0, (1,))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.states = np.zeros((num_envs, 4))
        self._constants = np.tile(Plant(task.model).constants, (num_envs, 1))
        self._steps, self._ended = np.zeros(num_envs, int), np.ones(num_envs, bool)
        self._limit = round(task.settings.duration / task.settings.period)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._ended[:] = True
        return self.step(np.zeros(self.num_envs, int))[0], {}

    def step(self, actions: NDArray[Any]) -> tuple[Floats, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        task, actions = self.task, np.reshape(actions, self.num_envs)
        torques = task.torques[actions] if len(task.torques) > 1 else task.torques * actions.clip(-1, 1)
        task.move(self._constants, self.states, torques)
        for index in np.flatnonzero(self._ended):
            self.states[index], self._constants[index] = task.start(self.np_random)
        observations, rewards, terminated = task.outcome(self.states, torques)
        running = ~self._ended
        self._steps = (self._steps + 1) * running
        terminated &= running
        truncated = self._steps >= self._limit
        self._ended = terminated | truncated
        return observations, rewards * running, terminated, truncated, {}


class SwingUpEnv(gymnasium.Env):
    def __init__(self, task: SwingUp) -> None:
        self.metadata = {"render_modes": []}
        self._batch = SwingUpBatch(1, task)
        self.observation_space, self.action_space = (
            self._batch.single_observation_space,
            self._batch.single_action_space,
        )
        self.dt = task.settings.period

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._batch.np_random = self.np_random
        return self._batch.reset()[0][0], {"state": self._batch.states[0].copy()}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, _ = self._batch.step(action)
        info = {"state": self._batch.states[0].copy()}
        return observation[0], float(reward[0]), bool(terminated[0]), bool(truncated[0]), info


def register() -> None:
    for robot in ("acrobot", "pendubot"):
        for kind in ("", "Discrete"):
            gymnasium.register(
                f"athletic/{robot.title()}{kind}-v0",
                entry_point=f"{__name__}:make_one",
                vector_entry_point=f"{__name__}:make_batch",
                kwargs={"robot": robot, "discrete": bool(kind)},
            )


def make_one(discrete: bool, task: Mapping[str, Any] | None = None, **given: Any) -> SwingUpEnv:
    """`task` holds `TaskSettings`, and the rest are the pendulum's parameters, such as `rules` or `model`."""
    return SwingUpEnv(make_batch(1, discrete, task, **given).task)


def make_batch(num_envs: int, discrete: bool, task: Mapping[str, Any] | None = None, **given: Any) -> SwingUpBatch:
    return SwingUpBatch(num_envs, SwingUp(configure(given), validate(TaskSettings, task or {}, "task"), discrete))
