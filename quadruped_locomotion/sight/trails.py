"""What each form's encoder learns from an episode, and from a recording."""

from collections import deque
from collections.abc import Iterable, Sequence
from math import nan
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.learning.predictive.task import Trail
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import follow
from quadruped_locomotion.sight.memory import Memory, cell
from quadruped_locomotion.sight.navigation.policy import MemoryNavigator
from quadruped_locomotion.sight.navigation.trails import corridor_trail, watch_corridors
from quadruped_locomotion.sight.policy import ImagesPolicy, MemoryPolicy, SightPolicy
from quadruped_locomotion.sight.referee import Score
from quadruped_locomotion.sight.scoring import PATCH, read_patch

REWARD_SCALE, WORST = 20.0, -4.0
"""These bring a period's reward to about unit size, even with a collision."""
SPAN = 0.6
"""A footfall's reward runs from this to its negative, which a code's unit can reach."""
WAIT = 5
"""Periods between two looks at one patch in a recording: about a swing and a stance."""

Row = tuple[np.ndarray, np.ndarray, float, bool]


class Scribe:
    """For the form `images`: a row for each decision."""

    def __init__(self, policy: SightPolicy, score: Score) -> None:
        self._policy = policy
        self._rows: list[Row] = []

    def note(self, reward: float, over: bool) -> None:
        """After each period."""
        policy = self._policy
        assert isinstance(policy, ImagesPolicy)
        reward = max(REWARD_SCALE * reward, WORST)
        self._rows.append((policy.observation.copy(), policy.action.copy(), reward, not over))

    def trail(self) -> Trail | None:
        return _join(self._rows)

    @staticmethod
    def watch(policy: SightPolicy, states: Iterable[tuple[Estimate, Array]]) -> Trail | None:
        """From a recording, which shows the policy its images as the estimates and joints are drawn."""
        assert isinstance(policy, ImagesPolicy)
        rows: list[Row] = []
        for estimate, joints in states:
            policy.observe(estimate, joints, np.zeros(4))
            rows.append((policy.observation.copy(), np.zeros(policy.actions), nan, True))
        return _join([*rows[:-1], (*rows[-1][:3], False)])


class FootfallScribe(Scribe):
    """For the form `memory`: the patch that was chosen, and then the one around the foot at the end of its stance."""

    def __init__(self, policy: SightPolicy, score: Score) -> None:
        super().__init__(policy, score)
        assert isinstance(policy, MemoryPolicy)
        # Reading a record's field is slow, so these views are taken once.
        self._landed, self._lifted, self._risks = score.landed, score.lifted, score.risks
        self._patches, self._detours = policy.choices.patches, policy.choices.detours
        self._memory, self._footprints = policy.memory, policy.stride.footprints
        self._chosen: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def note(self, reward: float, over: bool) -> None:
        for leg, (landed, lifted) in enumerate(zip(self._landed.tolist(), self._lifted.tolist(), strict=True)):
            if landed:
                self._chosen[leg] = self._patches[leg].astype(np.float32), self._detours[leg].copy()
            if (lifted or over) and leg in self._chosen:
                x, y, z = self._footprints[leg]
                self._rows.append((*self._chosen.pop(leg), SPAN * (1 - 2 * self._risks[leg]), True))
                self._rows.append((_patch(self._memory, cell(x), cell(y), leg, z), np.zeros(2), nan, False))

    @staticmethod
    def watch(policy: SightPolicy, states: Iterable[tuple[Estimate, Array]]) -> Trail | None:
        """The patch below each foot, and the same one a little later."""
        assert isinstance(policy, MemoryPolicy)
        rows: list[Row] = []
        waiting: deque[tuple[tuple[int, int, int, float], np.ndarray]] = deque()
        for estimate, joints in states:
            follow(policy.stride, estimate, joints, np.zeros(4))
            for leg, (x, y, _) in enumerate(policy.stride.feet):
                spot = cell(x), cell(y), leg, policy.stride.feet[:, 2].min()
                waiting.append((spot, _patch(policy.memory, *spot)))
            while len(waiting) > 4 * WAIT:
                spot, before = waiting.popleft()
                rows += [(before, np.zeros(2), nan, True), (_patch(policy.memory, *spot), np.zeros(2), nan, False)]
        return _join(rows)


class CorridorScribe(Scribe):
    """For navigating by memory: the corridors that were chosen, and the risks that followed."""

    def __init__(self, policy: SightPolicy, score: Any) -> None:
        assert isinstance(policy, MemoryNavigator)
        self._navigator, self._tally = policy, score
        self._notes: list[tuple[np.ndarray, Array, float]] = []

    def note(self, reward: float, over: bool) -> None:
        self._notes.append((self._navigator.observation.copy(), self._navigator.action.copy(), self._tally["risk"]))

    def trail(self) -> Trail | None:
        return corridor_trail(*map(list, zip(*self._notes, strict=True))) if self._notes else None

    watch = staticmethod(watch_corridors)


def _patch(memory: Memory, i: int, j: int, leg: int, footprint: float) -> np.ndarray:
    patch = np.empty(PATCH, np.float32)
    read_patch(memory, i, j, leg, footprint, patch)
    return patch


def _join(rows: Sequence[Row]) -> Trail | None:
    return Trail(*map(np.array, zip(*rows, strict=True))) if rows else None


SCRIBES: dict[str, type[Scribe]] = {
    "images": Scribe,
    "memory": FootfallScribe,
    "navigation-images": Scribe,
    "navigation-memory": CorridorScribe,
}
