"""Random search and ARS on a quadruped's task."""

from collections.abc import Mapping
from typing import Any

from athletic.learning.search import training
from athletic.learning.search.rollouts import Episode, Job
from athletic.learning.search.settings import SearchSettings, search_settings
from athletic.paths import config_file
from athletic.settings import read_yaml
from quadruped_locomotion.learned.clocked import FORM, Clocked
from quadruped_locomotion.training.evaluation import summary
from quadruped_locomotion.training.request import WalkRequest, configuration
from quadruped_locomotion.training.task import Walk


def settings_for(method: str, task: Walk, own: Mapping[str, Any]) -> SearchSettings:
    """`own` over the robot's section of `config/quadruped/training/METHOD.yaml`, or the Go2's if it has none."""
    defaults = read_yaml(config_file(f"quadruped/training/{method}.yaml"))
    return search_settings(method, defaults.get(task.robot.settings.urdf.stem, defaults["go2"]), own)


def episode(task: Walk, policy: Clocked, seed: int) -> Episode:
    return task.rollout(Job(policy.network, seed))


def train(request: WalkRequest) -> dict[str, Any]:
    """Train, or resume, and give the figures to report."""
    task = request.walk
    settings, info = settings_for(request.method, task, request.own), request.describe(FORM, 1 / task.interface.period)
    figures, episodes = training.train(request, task, settings, info, configuration(task.robot))
    return figures | {"robot_seconds": round(figures["steps"] / info.rate, 1)} | summary(episodes)
