"""What an operator has said, as noisy bounds on linear functions of the utility."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from athletic.arrays import Array
from athletic.learning.preference.domain import Domain

Preference = Literal["a", "b", "tie"]

RATINGS = 5
SAME_ACTION = 1e-6
"""Actions closer than this share of every range are one action."""
REMEMBERED = 120
"""Successes, and as many failures, from which the chance of a further failure is judged."""


@dataclass(frozen=True)
class Bounds:
    """Observation i says that `low[i] < (rows @ f)[i] + e < high[i]`, with e standard normal."""

    rows: csr_array
    """(observations, actions)"""
    low: Array
    high: Array


class Evidence:
    """Distinct actions in order of first appearance, and everything known about them."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.actions = np.empty((0, len(domain.low)))
        self.shown: set[int] = set()
        """Those that the operator has seen, as opposed to suggested or refused ones."""
        self.failed: set[int] = set()
        """Those that fell, or could not be tried."""
        self._fallen: set[int] = set()
        self._pairs: list[tuple[int, int, bool, float]] = []
        self._ratings: list[tuple[int, int]] = []

    def index(self, action: Array) -> int:
        """The action's number, which is the next one if it is new."""
        known = np.flatnonzero((np.abs(self.actions - action) <= SAME_ACTION * self.domain.span).all(axis=1))
        if len(known):
            return int(known[0])
        self.actions = np.vstack((self.actions, action))
        return len(self.actions) - 1

    def compare(self, a: Array, b: Array, preferred: Preference) -> None:
        pair = self.index(a), self.index(b)
        self.shown.update(pair)
        winner, loser = reversed(pair) if preferred == "b" else pair
        if winner != loser:
            self._pairs.append((winner, loser, preferred == "tie", 1.0))

    def rate(self, action: Array, rating: int) -> None:
        """From 1, very bad, to `RATINGS`. Under the prior, all are equally likely."""
        self._ratings.append((self.index(action), rating))
        self.shown.add(self.index(action))

    def suggest(self, better: Array, than: Array) -> None:
        """A guess at an action that nobody has seen counts as a comparison with twice the noise."""
        loser, winner = self.index(than), self.index(better)
        if winner != loser:
            self._pairs.append((winner, loser, False, 2.0))

    def fail(self, action: Array) -> None:
        self.failed.add(self.index(action))

    def fall(self, action: Array) -> None:
        """A failure that the operator saw, which unlike a refusal says that the action is bad."""
        self.fail(action)
        self._fallen.add(self.index(action))

    def sound(self) -> list[int]:
        """The actions that may be called best: seen, and never failed."""
        return sorted(self.shown - self.failed)

    def allowed(self, candidates: Array) -> Array:
        """The candidates that are not known to fail."""
        if not self.failed:
            return candidates
        span = self.domain.span
        distances = cdist(candidates / span, self.actions[sorted(self.failed)] / span, "chebyshev")
        return candidates[distances.min(axis=1) > SAME_ACTION]

    def utility_bounds(self, rate_falls: bool = False) -> Bounds:
        """The band of indifference is one noise wide on either side, or absent if the operator never calls a tie.

        With `rate_falls`, whatever fell also has the lowest rating, which is no part of the published model.
        """
        noise = self.domain.preference_noise
        band = noise if any(tie for _, _, tie, _ in self._pairs) else 0.0
        thresholds = np.sqrt(self.domain.signal_variance) * ndtri(np.linspace(0, 1, RATINGS + 1))
        observations: list[tuple[dict[int, float], float, float, float]] = []
        for winner, loser, tie, vagueness in self._pairs:
            limits = (-band, band) if tie else (band, np.inf)
            observations.append(({winner: 1.0, loser: -1.0}, *limits, np.sqrt(2) * noise * vagueness))
        for index, rating in self._ratings + [(index, 1) for index in sorted(self._fallen) if rate_falls]:
            observations.append(({index: 1.0}, thresholds[rating - 1], thresholds[rating], 2 * noise))
        rows = np.zeros((len(observations), len(self.actions)))
        for row, (weights, _, _, scale) in zip(rows, observations, strict=True):
            row[list(weights)] = np.array(list(weights.values())) / scale
        low, high, scales = np.array([limits for _, *limits in observations]).reshape(-1, 3).T
        return Bounds(csr_array(rows), low / scales, high / scales)

    def success_bounds(self) -> tuple[Array, Bounds]:
        """The latest actions that worked and that failed, and bounds on a function that is negative at the latter."""
        worked, failed = self.sound()[-REMEMBERED:], sorted(self.failed)[-REMEMBERED:]
        signs = np.repeat([1.0, -1.0], [len(worked), len(failed)])
        return self.actions[worked + failed], Bounds(csr_array(np.diag(signs)), 0 * signs, np.inf * signs**2)
