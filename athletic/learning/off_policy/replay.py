"""Past transitions, and how an environment's steps become them."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


class Transitions(NamedTuple):
    """One row each. The target of a value is `reward + discount * value(following)`."""

    observation: NDArray[Any]
    action: NDArray[Any]
    reward: NDArray[Any]
    discount: NDArray[Any]
    following: NDArray[Any]


class Batch(NamedTuple):
    """`Transitions` with one column each."""

    observation: Tensor
    action: Tensor
    reward: Tensor
    discount: Tensor
    following: Tensor


class Replay:
    """A ring of rows in one tensor, which takes up memory only as it fills."""

    def __init__(self, capacity: int, observations: int, actions: int, generator: torch.Generator) -> None:
        self._widths, self._generator = [observations, actions, 1, 1, observations], generator
        self._rows = torch.empty((capacity, sum(self._widths)), device=generator.device)
        self._added = 0

    def __len__(self) -> int:
        return min(self._added, len(self._rows))

    def add(self, transitions: Transitions) -> None:
        rows = torch.from_numpy(np.column_stack(transitions).astype(np.float32))
        while len(rows):
            start = self._added % len(self._rows)
            count = min(len(rows), len(self._rows) - start)
            self._rows[start : start + count], rows = rows[:count], rows[count:]
            self._added += count

    def sample(self, size: int) -> Batch:
        chosen = torch.randint(len(self), (size,), generator=self._generator, device=self._rows.device)
        return Batch(*self._rows.index_select(0, chosen).T.contiguous().split(self._widths))

    def state(self) -> dict[str, Any]:
        return {"rows": self._rows[: len(self)].numpy(force=True), "added": self._added}

    def restore(self, state: dict[str, Any]) -> None:
        self._added = state["added"]
        self._rows[: len(self)] = torch.from_numpy(state["rows"])


class Lookahead:
    """Joins the steps of a batch of environments into transitions of up to `steps` steps, never across episodes."""

    def __init__(self, steps: int, discount: float) -> None:
        self._discount = discount
        self._pending: deque[tuple[Transitions, NDArray[np.bool_], NDArray[np.bool_]]] = deque(maxlen=steps)

    def cut(self, where: NDArray[np.bool_]) -> None:
        """There, earlier transitions end before the step that is pushed next."""
        if self._pending:
            self._pending[-1][1][where] = True

    def push(
        self,
        observation: NDArray[Any],
        action: NDArray[Any],
        outcome: tuple[NDArray[Any], NDArray[Any], NDArray[np.bool_], NDArray[np.bool_]],
        real: NDArray[np.bool_],
    ) -> Transitions | None:
        """Take a step's next observation, reward, termination and truncation; `real` is false where it only reset.

        Gives the transitions that began `steps` steps ago. A time limit is no end: its value is still to come.
        """
        following, reward, terminated, truncated = outcome
        step = Transitions(observation, action, reward, self._discount * ~terminated, following)
        self._pending.append((step, terminated | truncated, real))
        if len(self._pending) != self._pending.maxlen:
            return None
        (first, _, real), pending = self._pending[0], list(self._pending)
        stops = np.array([ended for _, ended, _ in pending])
        stops[-1] = True
        last = stops.argmax(0).max()
        _, _, reward, discount, following = pending[last][0]
        for (step, ended, _), some in zip(pending[:last][::-1], np.flip(stops[:last].any(1)), strict=True):
            if not some:
                reward, discount = step.reward + self._discount * reward, self._discount * discount
                continue
            reward = np.where(ended, step.reward, step.reward + self._discount * reward)
            discount = np.where(ended, step.discount, self._discount * discount)
            following = np.where(ended[:, None], step.following, following)
        joined = Transitions(first.observation, first.action, reward, discount, following)
        return joined if real.all() else Transitions(*(part[real] for part in joined))
