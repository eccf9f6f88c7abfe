"""A search from its settings to a policy file, for any task."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.search.policy import Policy
from athletic.learning.search.rollouts import Episode, Job, Task, rollouts
from athletic.learning.search.settings import SearchSettings
from athletic.learning.search.trainer import Trainer, episode_seeds
from athletic.learning.training_run import return_wanted, training_run

REPORTED_EPISODES = 20


def train(
    task: Task,
    settings: SearchSettings,
    info: PolicyInfo,
    folder: Path,
    configuration: Mapping[str, Any],
    until: float | None = None,
    cluster: str | None = None,
) -> tuple[dict[str, Any], list[Episode]]:
    """Train, or resume. Gives the figures of the run, and fresh episodes of the policy that it has exported.

    `configuration` holds all that defines the task, so that a run is not resumed on another.
    """
    enough = return_wanted(until)
    trainer, training = Trainer(task, settings, info.seed), {"training": settings.model_dump()}
    info = info.model_copy(update={"details": info.details | training})
    configuration = {"method": info.method, "seed": info.seed, **training, **configuration}
    with rollouts(task, cluster) as roll:
        with training_run(folder, f"{info.method}, {info.robot}", configuration) as run:

            def export(policy: Policy) -> None:
                PolicyFile(info, policy.to_arrays()).write(run.policy)

            trainer.train(run, roll, export, enough)
            figures: dict[str, Any] = {"policy": str(run.policy), "seconds": round(run.seconds, 1)}
        episodes = roll([Job(trainer.best, seed) for seed in episode_seeds(info.seed, REPORTED_EPISODES)])
    return figures | {"episodes": trainer.episodes, "steps": trainer.steps}, episodes
