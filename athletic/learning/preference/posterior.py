"""Gaussian approximations of the posterior, in forms that never invert the prior's covariance.

Laplace's approximation is that of Chu and Ghahramani, Preference Learning with Gaussian Processes, ICML 2005. Both it
and expectation propagation follow chapter 3 of Rasmussen and Williams, Gaussian Processes for Machine Learning, with
the observed combinations z = rows @ f in the place of f.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dtrtri
from scipy.special import log_ndtr

from athletic.arrays import Array
from athletic.learning.preference.evidence import Bounds
from athletic.learning.preference.prior import Prior

_NEWTON_STEPS, _SWEEPS = 100, 12
_DAMPING = 0.7
_LEAST_PRECISION = 1e-8


@dataclass(frozen=True)
class Posterior:
    prior: Prior
    actions: Array
    bounds: Bounds
    weights: Array
    """Of each observation in the mean."""
    root: Array
    """Square root of the precision that each observation adds."""
    factor: Array
    """Lower Cholesky factor of I + root G root, where G is the prior covariance of the observed combinations."""
    log_evidence: float = 0.0

    def mean(self, at: Array) -> Array:
        return self.prior.mean(at) + self.weights @ self._cross(at)

    def marginals(self, at: Array) -> tuple[Array, Array]:
        """The mean and standard deviation at each action."""
        mean, explained = self._condition(at)
        return mean, np.sqrt(np.maximum(self.prior.variance(at) - np.einsum("ij,ij->j", explained, explained), 0))

    def gaps(self, at: Array, over: Array) -> tuple[Array, Array]:
        """The mean and standard deviation of the value at each action less that at the action `over`."""
        points = np.vstack((over, at))
        mean, explained = self._condition(points)
        variance = self.prior.variance(points)
        variance += variance[0] - 2 * self.prior.covariance(points[:1], points)[0]
        variance -= ((explained - explained[:, :1]) ** 2).sum(axis=0)
        return mean[1:] - mean[0], np.sqrt(np.maximum(variance[1:], 0))

    def joint(self, at: Array) -> tuple[Array, Array]:
        """The mean and the covariance matrix."""
        mean, explained = self._condition(at)
        return mean, self.prior.covariance(at, at) - explained.T @ explained

    def _cross(self, at: Array) -> Array:
        return self.bounds.rows @ self.prior.covariance(self.actions, at)

    def _condition(self, at: Array) -> tuple[Array, Array]:
        cross = self._cross(at)
        explained = solve_triangular(self.factor, self.root[:, None] * cross, lower=True, check_finite=False)
        return self.prior.mean(at) + self.weights @ cross, explained


def laplace(prior: Prior, actions: Array, bounds: Bounds) -> Posterior:
    """Centred on the mode, which Newton's method finds. A step is halved until it is an improvement."""
    gram, low, high = _observed(prior, actions, bounds)

    def objective(weights: Array) -> float:
        z = gram @ weights
        return float(log_interval(low - z, high - z)[0].sum() - 0.5 * weights @ z)

    weights = np.zeros(len(low))
    for _ in range(_NEWTON_STEPS):
        z = gram @ weights
        _, slope, precision = log_interval(low - z, high - z)
        root, factor, target = _solve(gram, precision, precision * z + slope)
        step, value = target - weights, objective(weights)
        if np.abs(gram @ step).max(initial=0) < 1e-9:
            break
        while objective(weights + step) < value - 1e-9 * (1 + abs(value)):
            step /= 2
        weights = weights + step
    return Posterior(prior, actions, bounds, weights, root, factor, float(value - np.log(np.diag(factor)).sum()))


def propagate(prior: Prior, actions: Array, bounds: Bounds, lapse: float = 0.0) -> Posterior:
    """Expectation propagation, with all observations updated at once.

    It matches the posterior's mean, which lies well beyond its mode when answers are nearly free of noise. `lapse` is
    the share of answers that are taken to be the toss of a coin, so that no single one can outweigh the rest.
    """
    gram, low, high = _observed(prior, actions, bounds)
    precision, shift = np.full(len(low), _LEAST_PRECISION), np.zeros(len(low))
    if not len(low):
        return Posterior(prior, actions, bounds, shift, precision, gram)
    settled = False
    for sweep in range(_SWEEPS + 1):
        root, factor, weights = _solve(gram, precision, shift)
        # Each observation's belief about itself, leaving itself out.
        kept = (dtrtri(factor, lower=True)[0] ** 2).sum(axis=0)
        variance = np.maximum((1 / kept - 1) / precision, 1e-9)
        z = gram @ weights
        mean = z - variance * weights
        spread = np.sqrt(1 + variance)
        log_p, slope, bend = log_interval((low - mean) / spread, (high - mean) / spread)
        log_total = np.logaddexp(log_p + np.log1p(-lapse), np.log(lapse / 2)) if lapse else log_p
        if settled or sweep == _SWEEPS:
            break
        meant = (1 - lapse) * np.exp(log_p - log_total)
        bend = np.maximum(meant * (bend - (1 - meant) * slope**2) / spread**2, _LEAST_PRECISION)
        slope = meant * slope / spread
        matched = bend / (1 - variance * bend)
        change = slope + matched * (mean + variance * slope) - shift
        precision += _DAMPING * (matched - precision)
        shift = shift + _DAMPING * change
        settled = np.abs(change).max() < 0.01
    sites = 0.5 * (np.log(kept) + (z**2 / kept - mean**2) / variance)
    log_evidence = (log_total - sites).sum() - np.log(np.diag(factor)).sum() + 0.5 * shift @ z
    return Posterior(prior, actions, bounds, weights, root, factor, float(log_evidence))


def log_interval(low: Array, high: Array) -> tuple[Array, Array, Array]:
    """log(Φ(high - z) - Φ(low - z)) at z = 0, its slope, and minus its second derivative, exact far into the tails."""
    mirrored = low > -high
    lower, upper = np.where(mirrored, -high, low), np.where(mirrored, -low, high)
    log_upper = log_ndtr(upper)
    log_p = log_upper + np.log1p(-np.exp(log_ndtr(lower) - log_upper))
    at_low, at_high = (np.exp(-0.5 * (edge**2 + np.log(2 * np.pi)) - log_p) for edge in (low, high))
    slope = at_low - at_high
    bend = slope**2 + np.where(at_high > 0, high, 0) * at_high - np.where(at_low > 0, low, 0) * at_low
    return log_p, slope, np.clip(bend, 0, 1)


def _observed(prior: Prior, actions: Array, bounds: Bounds) -> tuple[Array, Array, Array]:
    """The prior covariance of the observed combinations, and their bounds less their prior means."""
    offset = bounds.rows @ prior.mean(actions)
    gram = bounds.rows @ (bounds.rows @ prior.covariance(actions, actions)).T
    return gram, bounds.low - offset, bounds.high - offset


def _solve(gram: Array, precision: Array, shift: Array) -> tuple[Array, Array, Array]:
    """The `root`, `factor` and `weights` of the prior times exp(shift z - precision z² / 2)."""
    root = np.sqrt(precision)
    matrix = gram * np.outer(root, root)
    matrix.flat[:: len(root) + 1] += 1
    factor = cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return root, factor, shift - root * cho_solve((factor, True), root * (gram @ shift), check_finite=False)
