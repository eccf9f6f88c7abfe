"""What the encoder of the form `memory` learns from an episode, and from a recording."""

from collections.abc import Iterable
from math import nan

import numpy as np

from athletic.arrays import Array
from athletic.learning.predictive.task import Trail
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.navigation.obstacles import nearby
from quadruped_locomotion.sight.navigation.policy import MemoryNavigator
from quadruped_locomotion.sight.navigation.route import locate
from quadruped_locomotion.sight.navigation.steering import LANES, LENGTH, REACH, read_corridor
from quadruped_locomotion.sight.policy import SightPolicy

EVERY = 4
"""Periods from one row to the next."""
HORIZON, FADING = 40, 0.985
"""A row's reward comes of the highest risk within so many periods, which each count this much less than the last."""


def corridor_trail(corridors: list[np.ndarray], velocities: list[Array], risks: list[float]) -> Trail:
    """From one of each for every period. Rewards run from 0.5, with nothing near, to -0.5."""
    coming = np.lib.stride_tricks.sliding_window_view(np.append(np.square(risks), np.zeros(HORIZON - 1)), HORIZON)
    rewards = 0.5 - (coming * FADING ** np.arange(HORIZON)).max(axis=1)
    rows = np.arange(len(risks))[(len(risks) - 1) % EVERY :: EVERY]
    return Trail(np.array(corridors)[rows], np.array(velocities)[rows], rewards[rows], rows < rows[-1])


def watch_corridors(policy: SightPolicy, states: Iterable[tuple[Estimate, Array]]) -> Trail:
    """The corridor straight ahead of the robot."""
    assert isinstance(policy, MemoryNavigator)
    corridors, route = [], policy.route
    for estimate, _ in states:
        locate(route, estimate)
        corridors.append(np.empty(LANES, np.float32))
        read_corridor(nearby(policy.obstacles, route.position, REACH), route.yaw, LENGTH, corridors[-1])
    return corridor_trail(corridors, [np.zeros(policy.actions)] * len(corridors), [nan] * len(corridors))
