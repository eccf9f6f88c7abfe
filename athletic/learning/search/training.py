"""A search from its settings to a policy file, for any task."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.request import Request
from athletic.learning.search.loop import Loop, episode_seeds
from athletic.learning.search.rollouts import Episode, Rollouts, Task, rollouts
from athletic.learning.search.settings import SearchSettings
from athletic.learning.search.trainer import Trainer
from athletic.learning.training_run import TrainingRun

REPORTED_EPISODES = 20

Result = tuple[dict[str, Any], Sequence[Episode]]
"""The figures of a run, and fresh episodes of the policy that it has exported."""


def train(
    request: Request, task: Task, settings: SearchSettings, info: PolicyInfo, configuration: Mapping[str, Any]
) -> Result:
    """Train, or resume. `configuration` holds all that defines the task."""
    trainer = Trainer(task, settings, request.seed)
    return run_search(request, trainer, rollouts(task, request.cluster), info, configuration)


def run_search(
    request: Request,
    trainer: Loop[Any],
    workers: AbstractContextManager[Rollouts],
    info: PolicyInfo,
    configuration: Mapping[str, Any],
    begin: Callable[[TrainingRun], None] = lambda run: None,
) -> Result:
    """The same with any trainer. `begin` comes first."""
    training = {"training": trainer.settings.model_dump()}
    info = info.model_copy(update={"details": info.details | training})
    with workers as roll:
        with request.open(info.robot, {**training, **configuration}) as run:
            begin(run)
            trainer.train(run, roll, lambda best: PolicyFile(info, best.to_arrays()).write(run.policy), request.enough)
            figures = run.figures(episodes=trainer.episodes, steps=trainer.steps)
        return figures, roll(
            [trainer.job(trainer.best, seed) for seed in episode_seeds(request.seed, REPORTED_EPISODES)]
        )
