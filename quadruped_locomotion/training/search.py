"""Random search and ARS on a quadruped's task."""

from collections.abc import Mapping, Sequence
from typing import Any

from athletic.errors import unknown
from athletic.learning.request import split
from athletic.learning.search import training
from athletic.learning.search.rollouts import Episode, Job
from athletic.learning.search.settings import STRATEGIES, SearchSettings, search_settings
from athletic.paths import config_file
from athletic.settings import merge, read_yaml
from quadruped_locomotion.learned.clocked import FORM, Clocked
from quadruped_locomotion.training.evaluation import summary
from quadruped_locomotion.training.request import WalkRequest, configuration
from quadruped_locomotion.training.task import Walk


def settings_for(method: str, task: Walk, own: Mapping[str, Any]) -> SearchSettings:
    """`own` over the robot's section of `config/quadruped/training/METHOD.yaml`, or the Go2's if it has none."""
    defaults = read_yaml(config_file(f"quadruped/training/{method}.yaml"))
    return search_settings(method, defaults.get(task.robot.settings.urdf.stem, defaults["go2"]), own)


def contenders(
    robot: str, given: Mapping[str, Any], strategies: Sequence[str] | None
) -> tuple[Walk, dict[str, SearchSettings]]:
    """For a comparison: the task, and the settings of these strategies or else of all."""
    methods = {name: method for method, names in STRATEGIES.items() for name in names}
    world, own = split(given)
    task, chosen = Walk(robot, world), {}
    for name in map(str.lower, strategies or methods):
        if name not in methods:
            raise unknown("strategy", name, methods)
        sections = {key: value for key, value in own.items() if key.lower() not in methods.keys() - {name}}
        chosen[name] = settings_for(methods[name], task, merge(sections, {"strategy": name}))
    return task, chosen


def episode(task: Walk, policy: Clocked, seed: int) -> Episode:
    return task.rollout(Job(policy.network, seed))


def train(request: WalkRequest) -> dict[str, Any]:
    """Train, or resume, and give the figures to report."""
    task = request.walk
    settings, info = settings_for(request.method, task, request.own), request.describe(FORM, 1 / task.interface.period)
    figures, episodes = training.train(request, task, settings, info, configuration(task.robot))
    return figures | {"robot_seconds": round(figures["steps"] / info.rate, 1)} | summary(episodes)
