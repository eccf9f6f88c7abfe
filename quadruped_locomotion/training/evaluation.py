"""The figures of a policy, all from the simulator's truth."""

from collections.abc import Sequence
from typing import Any

from athletic.learning.search.policy import Policy
from athletic.learning.search.rollouts import Episode, Job, rollouts
from athletic.learning.search.trainer import episode_seeds, mean_figures
from athletic.progress import progress_bar
from quadruped_locomotion.training.task import Walk

BATCH = 64
"""Episodes between looks at the progress bar."""


def evaluate(task: Walk, policy: Policy, count: int, seed: int, cluster: str | None = None) -> dict[str, Any]:
    jobs = [Job(policy, one) for one in episode_seeds(seed, count)]
    episodes: list[Episode] = []
    with rollouts(task, cluster) as roll, progress_bar("evaluating") as show:
        for first in range(0, count, BATCH):
            episodes += roll(jobs[first : first + BATCH])
            show(len(episodes) / count, "")
    return summary(episodes)


def summary(episodes: Sequence[Episode]) -> dict[str, Any]:
    means = mean_figures(episodes)
    return {
        "success_rate": means["success"],
        "mean_return": means["return"],
        "mean_speed": means["speed"],
        "falls": round(means["fell"] * len(episodes)),
    }
