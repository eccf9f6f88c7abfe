"""What the encoders of navigation learn from."""

from math import nan

import numpy as np
from numpy.typing import ArrayLike

from athletic.arrays import Array
from athletic.learning.predictive.task import Trail
from quadruped_locomotion.sight.navigation.obstacles import nearby
from quadruped_locomotion.sight.navigation.policy import MIRRORED, ImagesNavigator, MemoryNavigator
from quadruped_locomotion.sight.navigation.referee import Tally
from quadruped_locomotion.sight.navigation.route import locate
from quadruped_locomotion.sight.navigation.steering import LANES, LENGTH, REACH, read_corridor
from quadruped_locomotion.sight.policy import SightPolicy
from quadruped_locomotion.sight.scribe import EVERY, Scribe, States, unbroken

HORIZON, FADING = 40, 0.985
"""A row's reward comes of so many periods, which each count this much less than the last."""
RETURN_SCALE = 0.3
"""This brings their sum to what a code's unit can reach, even with a collision."""


class DepartureScribe(Scribe):
    """For the form `images`: every few periods a row with the rewards that followed, and its mirror image."""

    def __init__(self, policy: SightPolicy, score: Tally) -> None:
        assert isinstance(policy, ImagesNavigator)
        self._parts = policy.observation, policy.view, policy.departure
        self._notes: list[list[np.ndarray]] = []
        self._rewards: list[float] = []

    def note(self, reward: float, over: bool) -> None:
        if len(self._rewards) % EVERY == 0:
            self._notes.append([part.copy() for part in self._parts])
        self._rewards.append(reward)

    def trail(self) -> Trail | None:
        if not self._notes:
            return None
        seen, mirrored, departures = map(np.array, zip(*self._notes, strict=True))
        coming = RETURN_SCALE * _faded(self._rewards).sum(axis=1)[::EVERY]
        both = unbroken(seen, departures, coming), unbroken(mirrored, departures * MIRRORED, coming)
        return Trail._make(map(np.concatenate, zip(*both, strict=True)))


class CorridorScribe(Scribe):
    """For the form `memory`: the corridors that were chosen, and the highest risk that followed."""

    def __init__(self, policy: SightPolicy, score: Tally) -> None:
        assert isinstance(policy, MemoryNavigator)
        self._navigator, self._tally = policy, score
        self._notes: list[tuple[np.ndarray, Array, float]] = []

    def note(self, reward: float, over: bool) -> None:
        self._notes.append((self._navigator.observation.copy(), self._navigator.action.copy(), self._tally.risk))

    def trail(self) -> Trail | None:
        return _corridor_trail(*map(list, zip(*self._notes, strict=True))) if self._notes else None

    @staticmethod
    def watch(policy: SightPolicy, states: States) -> Trail:
        """The corridor straight ahead of the robot."""
        assert isinstance(policy, MemoryNavigator)
        corridors, route = [], policy.route
        for estimate, _ in states:
            locate(route, estimate)
            corridors.append(np.empty(LANES, np.float32))
            read_corridor(nearby(policy.obstacles, route.position, REACH), route.yaw, LENGTH, corridors[-1])
        return _corridor_trail(corridors, [np.zeros(policy.actions)] * len(corridors), [nan] * len(corridors))


def _corridor_trail(corridors: list[np.ndarray], velocities: list[Array], risks: list[float]) -> Trail:
    """From one of each for every period. Rewards run from 0.5, with nothing near, to -0.5."""
    rewards, rows = 0.5 - _faded(np.square(risks)).max(axis=1), slice((len(risks) - 1) % EVERY, None, EVERY)
    return unbroken(corridors[rows], velocities[rows], rewards[rows])


def _faded(values: ArrayLike) -> Array:
    """(periods, HORIZON): for each period, its value and those that follow it, fading."""
    coming = np.lib.stride_tricks.sliding_window_view(np.append(values, np.zeros(HORIZON - 1)), HORIZON)
    return coming * FADING ** np.arange(HORIZON)
