"""What PI-ARS asks of a task."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from athletic.learning.predictive.agent import Agent
from athletic.learning.search.rollouts import Episode


class Trail(NamedTuple):
    """What the encoder learns from, one row for each observation. All numbers should be of about unit size."""

    observations: NDArray[np.floating]
    actions: NDArray[np.floating]
    rewards: NDArray[np.floating]
    """What came of the row's action; NaN where that is not known."""
    continues: NDArray[np.bool_]
    """Whether the next row is what followed. The last one is False."""


class Job(NamedTuple):
    agent: Agent
    seed: int
    keeps_trail: bool = False


@dataclass(frozen=True)
class Rollout(Episode):
    trail: Trail | None = None


class Task(Protocol):
    """It is pickled to reach a cluster."""

    observations: int
    actions: int
    """The widths of a trail's rows."""

    def head_size(self, code: int) -> int:
        """The number of weights in a head on a code of that many. A search starts with all of them zero."""

    def rollout(self, job: Job) -> Rollout:
        """The result must depend on the job alone. It has a trail if the job asks for one."""
