"""The figures of a policy, all from the simulator's truth."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from athletic.learning.request import without_training
from athletic.learning.search.loop import episode_seeds, mean_figures
from athletic.learning.search.rollouts import Episode, episodes_of
from athletic.progress import progress_bar
from athletic.ros.graph import load
from athletic.settings import merge
from quadruped_locomotion.learned.forms import FORMS, Learned
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.training import LEARNERS
from quadruped_locomotion.training.task import Walk

BATCH = 64
"""Episodes between looks at the progress bar."""


def prepare(name: str, robot: str, given: Mapping[str, Any]) -> tuple[Walk, Learned]:
    """The task, at the speed that the policy was trained for unless `given` has another, and the policy."""
    task = Walk(robot, world := without_training(given, LEARNERS))
    policy = load_policy(name, task.robot)
    trained_for = policy.info.details.get("task", {}).get("speed", task.settings.speed)
    if trained_for == task.settings.speed:
        return task, policy
    task = Walk(robot, merge({"task": {"speed": trained_for}}, world))
    return task, load_policy(name, task.robot)


def evaluate(task: Walk, policy: Learned, count: int, seed: int, cluster: str | None = None) -> dict[str, Any]:
    work = partial(load(FORMS[policy.info.form].episode), task, policy)
    return summary(run_episodes(work, episode_seeds(seed, count), cluster))


def run_episodes(work: Callable[[int], Episode], seeds: Sequence[int], cluster: str | None) -> list[Episode]:
    # The first runs here, so that it is compiled, and its mistakes are found, once and not in each worker.
    episodes: list[Episode] = [work(seeds[0])]
    with episodes_of(work, cluster) as roll, progress_bar("evaluating") as show:
        for first in range(1, len(seeds), BATCH):
            episodes += roll(seeds[first : first + BATCH])
            show(len(episodes) / len(seeds), "")
    return episodes


def summary(episodes: Sequence[Episode]) -> dict[str, Any]:
    means = mean_figures(episodes)
    return {
        "success_rate": means["success"],
        "mean_return": means["return"],
        "mean_speed": means["speed"],
        "falls": round(means["fell"] * len(episodes)),
    } | ({"mean_turn": means["turn"]} if "turn" in means else {})
