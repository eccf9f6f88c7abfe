"""The task `walk` as SAC meets it in this process: through the estimator and the odometry, as on the robot."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from athletic.learning.network import Floats
from athletic.learning.search.rollouts import Episode
from quadruped_locomotion.estimator import Estimator
from quadruped_locomotion.learned.history import Remembering
from quadruped_locomotion.messages import Estimate, Imu, Legs
from quadruped_locomotion.simulation import read_sensors
from quadruped_locomotion.training.sac.reward import Reward
from quadruped_locomotion.training.sac.settings import ShoveSettings
from quadruped_locomotion.training.sensing import run_period
from quadruped_locomotion.training.task import Walk

SHOVE_TIME = 0.04
"""[s]"""


class SensedWalk(gymnasium.Env):
    """`policy` does the observing. `earned` is the episode's return under the task's own reward."""

    def __init__(self, walk: Walk, policy: Remembering, reward: Reward | None = None) -> None:
        """Without `reward`, steps earn nothing."""
        self._walk, self._policy, self._reward = walk, policy, reward
        self._estimator = Estimator(walk.robot)
        self.observation_space = Box(-np.inf, np.inf, policy.observation.shape)
        self.action_space = Box(-1.0, 1.0, (walk.actions,))

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        walk, self.earned = self._walk, 0.0
        walk.begin(self.np_random)
        self._estimator.reset()
        self._sensors = self._estimator.state, Legs(), Imu(), Estimate()
        self._captured_at = int(self.np_random.integers(walk.progress.cycles)) if self._policy.needs_odometry else -1
        read_sensors(walk.arena.plant, *self._sensors[:3])
        return self._observe(True), {}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        walk, action, velocity = self._walk, np.array(action, float), np.zeros(3)
        before, progress, first = self._policy.observation.copy(), walk.progress, walk.progress.steps
        parts = walk.arena.plant, walk.arena.random, walk.interface, progress
        while progress.steps < min(first + self._policy.hold, walk.settings.steps) and not progress.fell:
            run_period(*parts, self._policy.share * action, self._sensors, self._captured_at, velocity)
            self.earned += walk.settle()
        after, fell, velocity = self._observe(False), bool(progress.fell), velocity / (progress.steps - first)
        earned = self._reward(before, action, after, velocity, fell) if self._reward else 0.0
        return after, earned, fell, bool(progress.steps >= walk.settings.steps), {}

    def _observe(self, new: bool) -> Floats:
        estimator, legs, _, capture = self._sensors
        self._policy.moved(capture)
        self._policy.observe(self._walk.interface, legs, estimator.estimate, 0.0, new)
        return self._policy.observation.copy()


class ShovedWalk(SensedWalk):
    def __init__(self, walk: Walk, policy: Remembering, reward: Reward, shoves: ShoveSettings) -> None:
        super().__init__(walk, policy, reward)
        self._shoves = shoves

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        shoves, random, arena = self._shoves, self.np_random, self._walk.arena
        if random.random() < shoves.rate / self._policy.info.rate:
            # A force, and no jump in velocity, so that the accelerometer feels it.
            force = self._walk.robot.body.mass * random.normal(0, shoves.speed, 3) / SHOVE_TIME
            arena.push(tuple(force.tolist()), SHOVE_TIME)
            arena.data.qvel[3:6] += random.normal(0, shoves.spin, 3)
        return super().step(action)


def episode(walk: Walk, policy: Remembering, seed: int) -> Episode:
    environment = SensedWalk(walk, policy)
    observations, actions, ended = [environment.reset(seed=seed)[0]], [], False
    while not ended:
        actions.append(policy.best_action())
        observation, _, fell, over, _ = environment.step(actions[-1])
        observations.append(observation)
        ended = fell or over
    return Episode.of(environment.earned, np.array(observations[:-1], float), np.array(actions), **walk.outcome())
