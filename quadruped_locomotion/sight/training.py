"""PI-ARS and plain ARS on a task that needs sight, and the figures of a policy, all from the simulator's truth."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from athletic.errors import UserError
from athletic.learning.predictive import training
from athletic.learning.predictive.agent import Agent
from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job
from athletic.learning.request import Request, split, without_training
from athletic.learning.search.loop import episode_seeds, mean_figures
from athletic.learning.search.rollouts import Episode
from athletic.paths import config_file, dated_folder
from athletic.ros.graph import load
from athletic.settings import merge, read_yaml, validate
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.sight import TASKS
from quadruped_locomotion.sight.episodes import SightTask
from quadruped_locomotion.sight.policy_files import describe_policy, load_policy
from quadruped_locomotion.sight.recordings import read_trails
from quadruped_locomotion.training import LEARNERS
from quadruped_locomotion.training.evaluation import run_episodes
from quadruped_locomotion.training.request import configuration

BLIND = "blind"
_COUNTED = {"fell": "falls", "dropped": "dropped_feet", "collided": "collisions"}


def prepare(method: str, name: str, robot: str, given: Mapping[str, Any]) -> tuple[SightTask, PredictiveSettings]:
    """The task and the learner's settings: those given, over those of `config/quadruped/training/sight.yaml`."""
    defaults = read_yaml(config_file("quadruped/training/sight.yaml"))
    usual, own = split(defaults["tasks"][name])[1], dict(split(given)[1])
    form = str(own.pop("form", usual["form"])).lower().removeprefix(f"{name}-")
    world = merge(split(defaults["tasks"][name])[0] if form == usual["form"] else {}, split(given)[0])
    task = load(TASKS[name])(name, robot, world, form)
    section = dict(defaults["forms"][task.policy.form])
    baseline = section.pop("ars", {})
    layers = section, baseline if method == "ars" else {}, usual.get(form, {}), own
    return task, validate(PredictiveSettings, merge(*layers), "training")


def train(request: Request, name: str, robot: str) -> dict[str, Any]:
    """Train, or resume, and give the figures to report."""
    task, settings = prepare(request.method, name, robot, request.given)
    request.out = request.out or dated_folder(f"{request.method}-{name}")
    recorded = [trail for bag in request.bags for trail in read_trails(bag, task.policy, task.robot)]
    world = task.robot.settings.model_dump(include={"cameras", "simulation", "terrain", "variation"})
    origin = request.origin("quadruped", "--task", name, "--robot", Path(robot).name)
    info = describe_policy(task.policy, task.robot, details=world, **origin)
    record = configuration(task.robot, form=info.form)
    figures, episodes = training.train(request, task, settings, info, record, recorded)
    return figures | summary(episodes)


def evaluate(
    policy: str, name: str, robot: str, given: Mapping[str, Any], count: int, seed: int, cluster: str | None = None
) -> dict[str, Any]:
    world, make = without_training(given, LEARNERS), partial(load(TASKS[name]), name, robot)
    if policy.lower() == BLIND:
        work = make(world).walk_blind
    else:
        loaded = load_policy(policy, load_quadruped(load_settings(robot, world)), name, [BLIND])
        if (task := make(world, loaded.form)).policy.form != loaded.form:
            raise UserError(f"a policy of the form {loaded.form} cannot do the task {name}")
        work = partial(_episode, task, loaded.agent)
    return summary(run_episodes(work, episode_seeds(seed, count), cluster))


def _episode(task: SightTask, agent: Agent, seed: int) -> Episode:
    return task.rollout(Job(agent, seed))


def summary(episodes: Sequence[Episode]) -> dict[str, Any]:
    means = mean_figures(episodes)
    counts = {label: round(means.pop(name) * len(episodes)) for name, label in _COUNTED.items() if name in means}
    return {"success_rate": means.pop("success"), **{f"mean_{name}": mean for name, mean in means.items()}, **counts}
