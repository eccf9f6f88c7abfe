"""The latest trails, from which runs of consecutive rows are drawn."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from athletic.learning.predictive.task import Trail


class Replay:
    """A ring. A row's successor is younger than the row, so it is never overwritten first."""

    def __init__(self, capacity: int, observations: int, actions: int) -> None:
        self.rows = Trail(
            np.zeros((capacity, observations), np.float16),
            np.zeros((capacity, actions), np.float32),
            np.zeros(capacity, np.float32),
            np.zeros(capacity, bool),
        )
        self._capacity, self._added = capacity, 0

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, trail: Trail) -> None:
        count = min(len(trail.rewards), self._capacity)
        places = (self._added + np.arange(count)) % self._capacity
        for column, values in zip(self.rows, trail, strict=True):
            column[places] = values[len(values) - count :]
        self._added += count

    def starts(self) -> NDArray[np.intp]:
        """The rows from which there is something to predict."""
        return np.flatnonzero((self.rows.continues | np.isfinite(self.rows.rewards))[: len(self)])

    def runs(self, starts: NDArray[np.intp], steps: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """(steps + 1, starts): the rows from each start on, and whether each still belongs to its run."""
        rows = (starts + np.arange(steps + 1)[:, None]) % self._capacity
        unbroken = np.logical_and.accumulate(self.rows.continues[rows[:-1]])
        return rows, np.concatenate([np.ones((1, len(starts)), bool), unbroken])

    def state(self) -> dict[str, Any]:
        return {"added": self._added, **{name: column[: len(self)] for name, column in self.rows._asdict().items()}}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._added = state["added"]
        for name, column in self.rows._asdict().items():
            column[: len(self)] = state[name]
