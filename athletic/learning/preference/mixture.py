"""The default learner: several priors weighted by their evidence, and the pair whose better half is best.

The score of a pair is EUBO (Lin, Astudillo, Frazier and Bakshy, AISTATS 2022), changed to count only what a noisy
answer can reveal, and to look beyond the next answer by exaggerating that.
"""

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, softmax

from athletic.arrays import Array
from athletic.learning.preference.learner import Learner, Pair
from athletic.learning.preference.posterior import Posterior, propagate
from athletic.learning.preference.prior import Prior

PRIORS = (
    {"rough": 1.0},
    {"rough": 0.25, "broad": 0.6, "slope": 0.3, "dome": 0.05},
    {"rough": 0.002, "slope": 0.6, "curve": 0.05, "dome": 0.4},
)
"""Local bumps as published; bumps on a trend; and a single smooth hill."""
LAPSE = 0.1
OPTIMISM = 2.0
SHORTLIST_DEVIATIONS = 1.5
LEAST_WEIGHT = 0.03
LEAST_CHANCE = 0.7
"""Of working, for an action to be proposed while there are any such."""

_LEADERS, _DISTANT, _NEARBY, _SHORTLIST = 4, 200, 300, 48


class Mixture(Learner):
    def fit(self) -> list[tuple[float, Posterior]]:
        bounds = self.evidence.utility_bounds()
        models = [propagate(Prior(self.domain, **shares), self.evidence.actions, bounds, LAPSE) for shares in PRIORS]
        weights = softmax([model.log_evidence for model in models])
        kept = np.flatnonzero(weights > LEAST_WEIGHT)
        return [(weights[index] / weights[kept].sum(), models[index]) for index in kept]

    def propose(self, rng: np.random.Generator) -> Pair:
        leaders = self.ranking()[:_LEADERS]
        candidates = self._candidates(leaders, rng) if len(leaders) else self.domain.draw(rng, _DISTANT)
        candidates = self._likely_to_work(self.evidence.allowed(candidates))
        mean, deviation = np.sum([weight * np.array(model.marginals(candidates)) for weight, model in self.models], 0)
        hopeful = np.argsort(-mean - SHORTLIST_DEVIATIONS * deviation)[:_SHORTLIST]
        points = np.unique(np.vstack((leaders, candidates[hopeful], candidates[np.argsort(-mean)[:8]])), axis=0)
        if len(points) < 2 or not len(self.evidence.actions):
            return super().propose(rng)
        scores = np.sum([weight * self._pair_scores(*model.joint(points)) for weight, model in self.models], axis=0)
        np.fill_diagonal(scores, -np.inf)
        # Shuffled, so that an operator cannot learn which side the favourite is on.
        first, second = rng.permutation(np.unravel_index(scores.argmax(), scores.shape))
        return points[first], points[second]

    def chance_of_working(self, actions: Array) -> Array:
        """From a Gaussian-process classifier of the actions that failed against those that did not."""
        prior = Prior(replace(self.domain, signal_variance=9.0), rough=0.3, broad=0.5, slope=0.5, level=2.0)
        mean, deviation = propagate(prior, *self.evidence.success_bounds()).marginals(actions)
        return ndtr(mean / np.sqrt(1 + deviation**2))

    def _candidates(self, leaders: Array, rng: np.random.Generator) -> Array:
        """Grid points from all over the box, points near the leaders, above all the first, and suggested ones."""
        domain = self.domain
        centres = leaders[rng.integers(len(leaders), size=_NEARBY) * rng.integers(2, size=_NEARBY)]
        offsets = domain.lengthscale * rng.standard_normal(centres.shape) * rng.uniform(0.2, 1.0, (_NEARBY, 1))
        unseen = np.delete(self.evidence.actions, [*self.evidence.shown, *self.evidence.failed], axis=0)
        return np.vstack((domain.tidy(np.vstack((domain.draw(rng, _DISTANT), centres + offsets))), unseen))

    def _likely_to_work(self, candidates: Array) -> Array:
        if not self.evidence.failed or not len(candidates):
            return candidates
        chance = self.chance_of_working(candidates)
        return candidates[chance >= min(LEAST_CHANCE, np.quantile(chance, 0.9))]

    def _pair_scores(self, mean: Array, covariance: Array) -> Array:
        variance = np.diag(covariance)
        doubt = np.maximum(variance[:, None] + variance - 2 * covariance, 1e-9 * self.domain.signal_variance)
        revealed = OPTIMISM * doubt / np.sqrt(doubt + 2 * self.domain.preference_noise**2)
        gap = (mean[:, None] - mean) / revealed
        return mean + revealed * (gap * ndtr(gap) + np.exp(-0.5 * gap**2) / np.sqrt(2 * np.pi))
