"""Gaussian-process priors over a function of the action."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from athletic.arrays import Array
from athletic.learning.preference.domain import Domain


@dataclass(frozen=True)
class Prior:
    """A sum of independent parts. The default is the published prior, which has only the first.

    The variances are shares of the domain's signal variance, averaged over the box.
    """

    domain: Domain
    rough: float = 1.0
    """Squared-exponential, with the domain's lengthscales."""
    broad: float = 0.0
    """Squared-exponential, with lengthscales of half of each range."""
    slope: float = 0.0
    """Linear in each parameter."""
    curve: float = 0.0
    """Quadratic in each parameter."""
    quirk: float = 0.0
    """Independent from one action to the next, however close they are."""
    dome: float = 0.0
    """No random part but the mean: a paraboloid that is highest in the middle of the box."""
    level: float = 0.0
    """A constant in the mean."""

    def mean(self, actions: Array) -> Array:
        return self.level - np.sqrt(self.dome * self.domain.signal_variance) * self._squares(actions).sum(axis=1)

    def variance(self, actions: Array) -> Array:
        shares = self.rough + self.broad + self.quirk + (self._trend(actions) ** 2).sum(axis=1)
        return self.domain.signal_variance * shares + self.domain.diagonal_jitter

    def covariance(self, left: Array, right: Array) -> Array:
        """(len(left), len(right))"""
        domain = self.domain
        distances = cdist(left / domain.lengthscale, right / domain.lengthscale, "sqeuclidean")
        total = self._trend(left) @ self._trend(right).T
        total[distances == 0] += self.quirk + domain.diagonal_jitter / domain.signal_variance
        if self.rough:
            total += self.rough * np.exp(-0.5 * distances)
        if self.broad:
            total += self.broad * np.exp(-0.5 * cdist(domain.centred(left), domain.centred(right), "sqeuclidean"))
        return domain.signal_variance * total

    def _squares(self, actions: Array) -> Array:
        """Legendre's second polynomial of each parameter, scaled so that the sum has unit variance over the box."""
        return (3 * self.domain.centred(actions) ** 2 - 1) * np.sqrt(1.25 / actions.shape[1])

    def _trend(self, actions: Array) -> Array:
        lines = self.domain.centred(actions) * np.sqrt(3 / actions.shape[1])
        return np.hstack((np.sqrt(self.slope) * lines, np.sqrt(self.curve) * self._squares(actions)))
