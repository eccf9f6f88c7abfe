"""Episodes of many policies at once, on every core or on a cluster."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.search.policy import Policy
from athletic.parallel import workers

Order = TypeVar("Order")

SATURATED = 0.95
"""An action beyond this counts as at its limit."""


class Job(NamedTuple):
    policy: Policy
    seed: int
    horizon: int = 0
    """Steps after which the episode is cut short; 0: never."""


@dataclass(frozen=True)
class Episode:
    reward: float
    steps: int
    sums: Array
    """(2, observations): of the observations, and of their squares."""
    figures: Mapping[str, float]
    """Whatever is worth a curve."""

    @classmethod
    def of(cls, reward: float, observations: Array, actions: Array, **figures: float) -> "Episode":
        """From one row per step. Actions are in [-1, 1]."""
        figures |= {
            "action_size": float(np.abs(actions).mean()),
            "action_change": float(np.abs(np.diff(actions, axis=0, prepend=actions[:1])).mean()),
            "action_saturation": float((np.abs(actions) > SATURATED).mean()),
        }
        return cls(reward, len(actions), np.array([observations.sum(axis=0), (observations**2).sum(axis=0)]), figures)


class Task(Protocol):
    """It is pickled to reach a cluster."""

    observations: int
    actions: int

    def rollout(self, job: Job) -> Episode:
        """The result must depend on the job alone, and not on the jobs before it."""


Rollouts = Callable[[Sequence[Any]], Sequence[Episode]]
"""Gives the episodes of jobs, in order."""


def warm_up(task: Task) -> None:
    """Take one step, so that the task is compiled, and its mistakes are found, here and not in each worker."""
    sizes = np.array([task.observations, task.actions])
    task.rollout(Job(Policy(sizes, np.zeros((1, (sizes[0] + 1) * sizes[1]), np.float32), 0.0), 0, 1))


@contextmanager
def rollouts(task: Task, cluster: str | None = None) -> Iterator[Rollouts]:
    """Yield a function that gives the episodes of jobs, in order. `cluster` is the address of a Ray cluster."""
    warm_up(task)
    with episodes_of(task.rollout, cluster) as run:
        yield run


@contextmanager
def episodes_of(
    work: Callable[[Order], Episode], cluster: str | None = None
) -> Iterator[Callable[[Sequence[Order]], list[Episode]]]:
    """The same for any function that runs an episode."""
    with ExitStack() as stack:
        spread: Callable[[Iterable[Order]], Iterable[Episode]]
        if cluster is None:
            spread = stack.enter_context(workers(work))
        else:
            from athletic.cluster import cluster_workers

            spread = stack.enter_context(cluster_workers(work, cluster))

        def run(jobs: Sequence[Order]) -> list[Episode]:
            try:
                episodes = list(spread(jobs))
            except BrokenProcessPool:
                raise UserError("a worker was killed; a training resumes if it is given the same --out") from None
            if not all(np.isfinite(episode.reward + episode.sums.sum()) for episode in episodes):
                raise UserError("the task gave a reward or an observation that is not finite")
            return episodes

        yield run
