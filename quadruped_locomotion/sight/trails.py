"""What the encoders of the foothold tasks learn from."""

from collections import deque
from collections.abc import Sequence
from math import nan

import numpy as np

from athletic.learning.predictive.task import Trail
from quadruped_locomotion.sight.images_policy import ImagesPolicy
from quadruped_locomotion.sight.interface import follow
from quadruped_locomotion.sight.memory import Memory, cell
from quadruped_locomotion.sight.policy import MemoryPolicy, SightPolicy
from quadruped_locomotion.sight.referee import Score
from quadruped_locomotion.sight.scoring import PATCH, read_patch
from quadruped_locomotion.sight.scribe import Scribe, States, unbroken

SPAN = 0.6
"""A footfall's reward runs from this to its negative, which a code's unit can reach."""
WAIT = 5
"""Periods between two looks at one patch in a recording: about a swing and a stance."""

Row = tuple[np.ndarray, np.ndarray, float, bool]


class StepScribe(Scribe):
    """For the form `images`: a row for each choice of footholds, whose reward is that of the footfalls on them."""

    def __init__(self, policy: SightPolicy, score: Score) -> None:
        assert isinstance(policy, ImagesPolicy)
        # Reading a record's field is slow, so these views are taken once.
        self._landed, self._lifted, self._risks = score.landed, score.lifted, score.risks
        self._view, self._chose, self._outputs = policy.view, policy.steps.chose, policy.steps.outputs[: policy.actions]
        self._views: list[np.ndarray] = []
        self._actions: list[np.ndarray] = []
        self._met: list[dict[int, float]] = []
        """For each row, the risk of each leg that has stood on its foothold. The next two give a leg's own entry."""
        self._aimed: dict[int, dict[int, float]] = {}
        self._standing: dict[int, dict[int, float]] = {}

    def note(self, reward: float, over: bool) -> None:
        if legs := [leg for leg, chose in enumerate(self._chose.tolist()) if chose]:
            self._views.append(self._view.copy())
            self._actions.append(self._outputs.copy())
            self._met.append({})
            self._aimed |= dict.fromkeys(legs, self._met[-1])
        for leg, (landed, lifted) in enumerate(zip(self._landed.tolist(), self._lifted.tolist(), strict=True)):
            if landed and leg in self._aimed:
                self._standing[leg] = self._aimed.pop(leg)
            if (lifted or over) and leg in self._standing:
                self._standing.pop(leg)[leg] = self._risks[leg]

    def trail(self) -> Trail | None:
        rewards = [SPAN * (1 - 2 * min(sum(risks.values()), 1)) if risks else nan for risks in self._met]
        return unbroken(self._views, self._actions, rewards) if rewards else None


class FootfallScribe(Scribe):
    """For the form `memory`: the patch that was chosen, and then the one around the foot at the end of its stance."""

    def __init__(self, policy: SightPolicy, score: Score) -> None:
        assert isinstance(policy, MemoryPolicy)
        # Reading a record's field is slow, so these views are taken once.
        self._landed, self._lifted, self._risks = score.landed, score.lifted, score.risks
        self._patches, self._detours = policy.choices.patches, policy.choices.detours
        self._memory, self._footprints = policy.memory, policy.stride.footprints
        self._chosen: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._rows: list[Row] = []

    def note(self, reward: float, over: bool) -> None:
        for leg, (landed, lifted) in enumerate(zip(self._landed.tolist(), self._lifted.tolist(), strict=True)):
            if landed:
                self._chosen[leg] = self._patches[leg].astype(np.float32), self._detours[leg].copy()
            if (lifted or over) and leg in self._chosen:
                x, y, z = self._footprints[leg]
                self._rows.append((*self._chosen.pop(leg), SPAN * (1 - 2 * self._risks[leg]), True))
                self._rows.append((_patch(self._memory, cell(x), cell(y), leg, z), np.zeros(2), nan, False))

    def trail(self) -> Trail | None:
        return _join(self._rows)

    @staticmethod
    def watch(policy: SightPolicy, states: States) -> Trail | None:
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


def _patch(memory: Memory, i: int, j: int, leg: int, footprint: float) -> np.ndarray:
    patch = np.empty(PATCH, np.float32)
    read_patch(memory, i, j, leg, footprint, patch)
    return patch


def _join(rows: Sequence[Row]) -> Trail | None:
    return Trail(*map(np.array, zip(*rows, strict=True))) if rows else None
