"""Writing down what an encoder learns from, in an episode or in a recording."""

from collections.abc import Iterable
from itertools import islice
from math import nan
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.learning.predictive.task import Trail
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.images_policy import Eyes
from quadruped_locomotion.sight.policy import SightPolicy

EVERY = 4
"""Periods from one row to the next, unless the footfalls set them. That is about half a period of the trot."""

States = Iterable[tuple[Estimate, Array]]


class Scribe:
    def __init__(self, policy: SightPolicy, score: Any) -> None:
        """`score` is the referee's record."""

    def note(self, reward: float, over: bool) -> None:
        """After each period of an episode."""
        raise NotImplementedError

    def trail(self) -> Trail | None:
        raise NotImplementedError

    @staticmethod
    def watch(policy: SightPolicy, states: States) -> Trail | None:
        """From a recording, which shows the policy its images as the estimates and joints are drawn."""
        assert isinstance(policy, Eyes)
        seen = []
        for estimate, joints in islice(states, 0, None, EVERY):
            policy.observe(estimate, joints, np.zeros(4))
            seen.append(policy.observation.copy())
        return unbroken(seen, np.zeros((len(seen), policy.actions)), np.full(len(seen), nan))


def unbroken(observations: Any, actions: Any, rewards: Any) -> Trail:
    """Of rows that follow one another."""
    return Trail(np.array(observations), np.array(actions), np.array(rewards), np.arange(len(rewards))[::-1] > 0)
