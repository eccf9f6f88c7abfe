"""A search from its settings to a policy file, for any task."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.request import Request
from athletic.learning.search.rollouts import Episode, Job, Task, rollouts
from athletic.learning.search.settings import SearchSettings
from athletic.learning.search.trainer import Trainer, episode_seeds
from athletic.learning.training_run import TrainingRun

REPORTED_EPISODES = 20

Result = tuple[dict[str, Any], Sequence[Episode]]
"""The figures of a run, and fresh episodes of the policy that it has exported."""


class Searcher(Protocol):
    """The trainer of this package, or that of PI-ARS."""

    settings: Any
    best: Any
    episodes: int
    steps: int

    def train(self, run: TrainingRun, rollouts: Any, export: Callable[[Any], None], enough: float) -> None: ...


def train(
    request: Request, task: Task, settings: SearchSettings, info: PolicyInfo, configuration: Mapping[str, Any]
) -> Result:
    """Train, or resume. `configuration` holds all that defines the task."""
    trainer = Trainer(task, settings, request.seed)
    return run_search(request, trainer, rollouts(task, request.cluster), Job, info, configuration)


def run_search(
    request: Request,
    trainer: Searcher,
    workers: AbstractContextManager[Callable[[Any], Sequence[Episode]]],
    job: Callable[[Any, int], object],
    info: PolicyInfo,
    configuration: Mapping[str, Any],
    begin: Callable[[TrainingRun], None] = lambda run: None,
) -> Result:
    """The same with any trainer, whose `workers` take the `job` of a policy and a seed. `begin` comes first."""
    training = {"training": trainer.settings.model_dump()}
    info = info.model_copy(update={"details": info.details | training})
    with workers as roll:
        with request.open(info.robot, {**training, **configuration}) as run:
            begin(run)
            trainer.train(run, roll, lambda best: PolicyFile(info, best.to_arrays()).write(run.policy), request.enough)
            figures = run.figures(episodes=trainer.episodes, steps=trainer.steps)
        return figures, roll([job(trainer.best, seed) for seed in episode_seeds(request.seed, REPORTED_EPISODES)])
