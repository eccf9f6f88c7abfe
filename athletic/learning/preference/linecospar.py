"""LineCoSpar: Thompson sampling on random lines through the best action so far.

As run in Tucker, Csomay-Shanklin, Ma and Ames, Preference-Based Learning for User-Guided HZD Gait Generation on
Bipedal Walking Robots, ICRA 2021.
"""

import numpy as np

from athletic.arrays import Array
from athletic.learning.preference.evidence import SAME_ACTION
from athletic.learning.preference.learner import Learner, Pair

_REDRAWS = 50


class LineCoSpar(Learner):
    def propose(self, rng: np.random.Generator, following: float = np.inf) -> Pair:
        ranking = self.ranking()
        if not len(ranking):
            return super().propose(rng)
        line = self.evidence.allowed(self.line(ranking[0], rng))
        points = np.unique(np.vstack((ranking, line)), axis=0)
        if len(points) < 2:
            return super().propose(rng)
        mean, covariance = self.models[0][1].joint(points)
        samples = rng.multivariate_normal(mean, covariance, 2 + _REDRAWS, method="cholesky")
        first, *others = samples.argmax(axis=1)
        # Where every sample agrees, the original compares an action with itself; this takes the runner-up.
        runner_up = np.argsort(samples[-1])[-2]
        return points[first], points[next((other for other in others if other != first), runner_up)]

    def line(self, through: Array, rng: np.random.Generator) -> Array:
        """Points a whole number of strides from `through`, in the direction of a random grid point. Not rounded."""
        domain = self.domain
        direction = next(
            point - through for point in super().propose(rng) if np.abs((point - through) / domain.span).max() > 0
        )
        stride = domain.step * direction / np.linalg.norm(direction)
        reach = int(1 / np.abs(stride / domain.span).max()) + 1
        points = through + np.arange(-reach, reach + 1)[:, None] * stride
        return domain.admit(points[(np.abs(domain.centred(points)) <= 1 + SAME_ACTION).all(axis=1)])
