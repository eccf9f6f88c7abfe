"""A search on a Gymnasium environment, from its ID to a policy file that `gym_task.load_actor` runs."""

from collections.abc import Mapping
from contextlib import closing
from itertools import count
from typing import Any

import numpy as np
from gymnasium import spaces

from athletic.errors import UserError
from athletic.learning.gym_task import Layout, describe_policy, make, return_figures
from athletic.learning.request import Request
from athletic.learning.search.policy import act
from athletic.learning.search.rollouts import Episode, Job
from athletic.learning.search.settings import SearchSettings, search_settings
from athletic.learning.search.training import train

DEFAULTS = {"episodes": 4000, "judge_every": 130, "judged": 3}
ARS_DEFAULTS = {"batch": 32, "noise": 0.03, "step": 0.02}


class GymTask:
    def __init__(self, name: str) -> None:
        self.name, self.environment = name, make(name)
        self.layout = Layout(self.environment)
        self.observations, self.actions = self.layout.size, spaces.flatdim(self.environment.action_space)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return GymTask, (self.name,)

    def close(self) -> None:
        self.environment.close()

    def rollout(self, job: Job) -> Episode:
        step, observe, command = self.environment.step, self._observer(), self._commander()
        observation, total, observations, actions = self.environment.reset(seed=job.seed)[0], 0.0, [], []
        for steps in count(1):
            observations.append(observe(observation))
            if len(observations[-1]) != self.observations:
                raise UserError(f"{self.name} gave an observation that does not fit its own observation space")
            actions.append(act(job.policy, observations[-1], 0.0))
            observation, reward, terminated, truncated, _ = step(command(actions[-1]))
            total += float(reward)
            if terminated or truncated or steps == job.horizon:
                break
        return Episode.of(total, np.array(observations), np.array(actions))

    def _observer(self) -> Any:
        space = self.environment.observation_space
        if isinstance(space, spaces.Box):
            return lambda observation: np.array(observation, float).ravel()
        return lambda observation: np.asarray(spaces.flatten(space, observation), float)

    def _commander(self) -> Any:
        """Scaling would take a fifth of the time of a small MuJoCo task, so it is left out where it changes nothing."""
        space: Any = self.environment.action_space
        if isinstance(space, spaces.Discrete):
            return lambda action: self.layout.act(action.argmax())
        if space == spaces.Box(-1, 1, (self.actions,), space.dtype):
            return lambda action: action.astype(space.dtype)
        return self.layout.act


def settings_for(method: str, given: Mapping[str, Any]) -> SearchSettings:
    settings = search_settings(method, DEFAULTS, ARS_DEFAULTS if method == "ars" else {}, given)
    if settings.form.startswith("clock"):
        raise UserError("a Gymnasium environment does not tell the time, so the form must be affine or network")
    return settings


def train_on(name: str, request: Request) -> dict[str, Any]:
    """Train, or resume, and give the figures to report."""
    settings = settings_for(request.method, request.given)
    with closing(GymTask(name)) as task:
        info = describe_policy(task.environment, name, request)
        figures, episodes = train(request, task, settings, info, {"env": name})
    return figures | return_figures([episode.reward for episode in episodes])
