"""The default learner: several priors weighted by their evidence, and the pair whose better half is best.

The score of a pair is EUBO (Lin, Astudillo, Frazier and Bakshy, AISTATS 2022), changed to count only what a noisy
answer can reveal, and to look beyond the next answer by exaggerating that. The exaggeration fades as the questions
run out, so that the last ones settle which of the leaders is best.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, softmax

from athletic.arrays import Array
from athletic.learning.preference.learner import Learner, Pair, two_of
from athletic.learning.preference.posterior import Posterior, propagate
from athletic.learning.preference.prior import Prior


class Hypothesis(NamedTuple):
    shares: dict[str, float]
    """Of the parts of a `Prior`."""
    odds: float
    """Before the first answer."""
    optimism: float
    """The factor on what an answer can reveal, while there are many questions left to follow it up."""
    deviations: float
    """By which an action's mean is raised when the shortlist is drawn up."""


HYPOTHESES = (
    # Local bumps, as published.
    Hypothesis({"rough": 1.0}, odds=1.0, optimism=3.0, deviations=1.2),
    # Trends and broad hills, from which single actions depart.
    Hypothesis(
        {"slope": 0.8, "curve": 0.08, "dome": 0.01, "broad": 0.3, "rough": 0.05, "quirk": 0.15},
        odds=3.0,
        optimism=2.0,
        deviations=1.7,
    ),
    # One smooth hill.
    Hypothesis({"slope": 0.8, "curve": 0.05, "dome": 0.25, "rough": 0.002}, odds=0.5, optimism=2.0, deviations=1.7),
)
LAST_OPTIMISM, OPTIMISM_PER_QUESTION = 0.7, 0.12
"""Optimism is at most the first, plus the second for each question still to follow."""
LAPSE = 0.2
"""The share of answers taken to be the toss of a coin, half of which are wrong."""
LEAST_WEIGHT = 0.03
LEAST_CHANCE = 0.6
"""Of working, for an action to be proposed while there are any such."""

_LEADERS, _DISTANT, _NEARBY, _CROSSED, _HOPEFUL, _SAFE = 4, 100, 250, 250, 32, 6
_CROSSING = 0.2
"""The chance of each parameter to be drawn anew."""


class Mixture(Learner):
    def fit(self) -> list[tuple[float, Posterior]]:
        actions, bounds = self.evidence.actions, self.evidence.utility_bounds(rate_falls=True)
        models = [propagate(Prior(self.domain, **one.shares), actions, bounds, LAPSE) for one in HYPOTHESES]
        weights = softmax(np.log([one.odds for one in HYPOTHESES]) + [model.log_evidence for model in models])
        kept = np.flatnonzero(weights > LEAST_WEIGHT)
        self._hypotheses = [HYPOTHESES[index] for index in kept]
        return [(weights[index] / weights[kept].sum(), models[index]) for index in kept]

    def propose(self, rng: np.random.Generator, following: float = np.inf) -> Pair:
        leaders = self.ranking()[:_LEADERS]
        if not len(leaders):
            return two_of(self._likely_to_work(self.domain.draw(rng, _DISTANT))) or super().propose(rng)
        candidates = self._likely_to_work(self._candidates(leaders, rng))
        points = np.unique(np.vstack((leaders, self._shortlist(candidates, leaders[0]))), axis=0)
        if len(points) < 2:
            return super().propose(rng)
        scores = np.where(np.eye(len(points)), -np.inf, 0)
        for (weight, model), hypothesis in zip(self.models, self._hypotheses, strict=True):
            optimism = min(hypothesis.optimism, LAST_OPTIMISM + OPTIMISM_PER_QUESTION * following)
            scores += weight * self._pair_scores(*model.joint(points), optimism)
        # Shuffled, so that an operator cannot learn which side the favourite is on.
        first, second = rng.permutation(np.unravel_index(scores.argmax(), scores.shape))
        return points[first], points[second]

    def chance_of_working(self, actions: Array) -> Array:
        """From a Gaussian-process classifier of the actions that failed against those that did not."""
        prior = Prior(replace(self.domain, signal_variance=9.0), rough=0.3, broad=0.5, slope=0.5, level=2.0)
        mean, deviation = propagate(prior, *self.evidence.success_bounds()).marginals(actions)
        return ndtr(mean / np.sqrt(1 + deviation**2))

    def _candidates(self, leaders: Array, rng: np.random.Generator) -> Array:
        """Random grid points, points near a leader, leaders with some parameters drawn anew, and suggested points."""
        domain, evidence = self.domain, self.evidence
        near, crossed = (
            leaders[rng.integers(len(leaders), size=count) * rng.integers(2, size=count)]  # mostly the first
            for count in (_NEARBY, _CROSSED)
        )
        # Between the lengthscale and a quarter of the range, since the lengthscale holds under one hypothesis only.
        reach = np.sqrt(domain.lengthscale * domain.span / 4)
        near += reach * rng.standard_normal(near.shape) * rng.uniform(0.13, 0.65, (_NEARBY, 1))
        crossed = np.where(rng.random(crossed.shape) < _CROSSING, domain.draw(rng, _CROSSED), crossed)
        suggested = np.delete(evidence.actions, [*evidence.shown, *evidence.failed], axis=0)
        return np.vstack((domain.tidy(np.vstack((domain.draw(rng, _DISTANT), near, crossed))), suggested))

    def _shortlist(self, candidates: Array, leader: Array) -> Array:
        """Those that may beat the leader by the most, and those that are expected to."""
        expected, hoped = np.zeros((2, len(candidates)))
        for (weight, model), hypothesis in zip(self.models, self._hypotheses, strict=True):
            mean, deviation = model.gaps(candidates, leader)
            expected += weight * mean
            hoped += weight * (mean + hypothesis.deviations * deviation)
        return candidates[[*np.argsort(-hoped)[:_HOPEFUL], *np.argsort(-expected)[:_SAFE]]]

    def _likely_to_work(self, candidates: Array) -> Array:
        candidates = self.evidence.allowed(candidates)
        if not self.evidence.failed or not len(candidates):
            return candidates
        chance = self.chance_of_working(candidates)
        return candidates[chance >= min(LEAST_CHANCE, np.quantile(chance, 0.9))]

    def _pair_scores(self, mean: Array, covariance: Array, optimism: float) -> Array:
        variance = np.diag(covariance)
        doubt = np.maximum(variance[:, None] + variance - 2 * covariance, 1e-9 * self.domain.signal_variance)
        revealed = optimism * doubt / np.sqrt(doubt + 2 * self.domain.preference_noise**2)
        gap = (mean[:, None] - mean) / revealed
        return mean + revealed * (gap * ndtr(gap) + np.exp(-0.5 * gap**2) / np.sqrt(2 * np.pi))
