"""Random search and ARS on a quadruped's task."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from athletic.errors import UserError
from athletic.learning.search import training
from athletic.learning.search.rollouts import Episode, Job
from athletic.learning.search.settings import SearchSettings, search_settings
from athletic.paths import config_file, dated_folder
from athletic.settings import merge, read_yaml
from quadruped_locomotion.learned.clocked import FORM, Clocked
from quadruped_locomotion.learned.policy_files import describe_policy
from quadruped_locomotion.training.evaluation import summary
from quadruped_locomotion.training.provenance import command_line
from quadruped_locomotion.training.task import Walk


def split(given: Mapping[str, Any]) -> tuple[dict[str, Any], Mapping[str, Any]]:
    """The robot's settings, and the learner's, which are the section `training`."""
    rest = merge({"training": {}}, given)
    own = rest.pop("training")
    if not isinstance(own, Mapping):
        raise UserError(f"bad parameter: training must hold names and values (got {own!r:.60})")
    return rest, own


def settings_for(method: str, task: Walk, own: Mapping[str, Any]) -> SearchSettings:
    """`own` over the robot's section of `config/quadruped/training/METHOD.yaml`, or the Go2's if it has none."""
    defaults = read_yaml(config_file(f"quadruped/training/{method}.yaml"))
    return search_settings(method, defaults.get(task.robot.settings.urdf.stem, defaults["go2"]), own)


def episode(task: Walk, policy: Clocked, seed: int) -> Episode:
    return task.rollout(Job(policy.network, seed))


def train(
    method: str,
    robot: str,
    given: Mapping[str, Any],
    seed: int,
    out: Path | None,
    until: float | None = None,
    cluster: str | None = None,
    options: Sequence[object] = (),
) -> dict[str, Any]:
    """Train, or resume, and give the figures to report. `options` are the command's further words, for the record."""
    rest, own = split(given)
    task = Walk(robot, rest)
    settings = settings_for(method, task, own)
    world = task.robot.settings.model_dump(include={"task", "action", "simulation", "terrain"})
    command = command_line(method, robot, seed, options)
    info = describe_policy(task.robot, FORM, method=method, command=command, seed=seed, details=world)
    configuration = {"robot": info.robot, **task.robot.settings.model_dump(exclude={"urdf"})}
    folder = out or dated_folder(f"{method}-{info.robot}")
    figures, episodes = training.train(task, settings, info, folder, configuration, until, cluster)
    return figures | {"robot_seconds": round(figures["steps"] / info.rate, 1)} | summary(episodes)
