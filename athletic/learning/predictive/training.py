"""PI-ARS or plain ARS from its settings to a policy file, for any task."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.predictive.agent import Agent
from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job, Rollout, Task, Trail
from athletic.learning.predictive.trainer import Rollouts, Trainer
from athletic.learning.search.rollouts import episodes_of
from athletic.learning.search.trainer import episode_seeds
from athletic.learning.search.training import REPORTED_EPISODES
from athletic.learning.training_run import return_wanted, training_run


@contextmanager
def rollouts(task: Task, agent: Agent, cluster: str | None = None) -> Iterator[Rollouts]:
    """Yield a function that gives the episodes of jobs, in order. A first one of `agent` compiles for all workers."""
    task.rollout(Job(agent, 0, True))
    with episodes_of(task.rollout, cluster) as run:
        yield cast(Rollouts, run)


def train(
    task: Task,
    settings: PredictiveSettings,
    info: PolicyInfo,
    folder: Path,
    configuration: Mapping[str, Any],
    until: float | None = None,
    cluster: str | None = None,
    recorded: Sequence[Trail] = (),
) -> tuple[dict[str, Any], Sequence[Rollout]]:
    """Train by `info.method`, or resume. Gives the figures of the run, and fresh episodes of the exported policy.

    `configuration` holds all that defines the task, so that a run is not resumed on another.
    """
    enough = return_wanted(until)
    trainer, training = Trainer(task, info.method, settings, info.seed), {"training": settings.model_dump()}
    info = info.model_copy(update={"details": info.details | training})
    rows = [len(trail.rewards) for trail in recorded]
    configuration = {"method": info.method, "seed": info.seed, "recorded_rows": rows, **training, **configuration}
    with rollouts(task, trainer.agent, cluster) as roll:
        with training_run(folder, f"{info.method}, {info.robot}", configuration) as run:

            def export(agent: Agent) -> None:
                PolicyFile(info, agent.to_arrays()).write(run.policy)

            if recorded and not run.resumed:
                run.show(0.0, "pretraining")
                run.log(0, {"episodes/future_loss": trainer.pretrain(recorded)["future_loss"]})
            trainer.train(run, roll, export, enough)
            figures: dict[str, Any] = {"policy": str(run.policy), "seconds": round(run.seconds, 1)}
        episodes = roll([Job(trainer.best, seed) for seed in episode_seeds(info.seed, REPORTED_EPISODES)])
    return figures | {"episodes": trainer.episodes, "steps": trainer.steps}, episodes
