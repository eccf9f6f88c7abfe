"""What all preference learners share: a belief about the utility, and the action that it favours."""

import numpy as np

from athletic.arrays import Array
from athletic.learning.preference.evidence import Evidence
from athletic.learning.preference.posterior import Posterior, laplace
from athletic.learning.preference.prior import Prior

Pair = tuple[Array, Array]


class NothingLeft(Exception):
    """Fewer than two actions could be found that are not known to fail."""


def two_of(actions: Array) -> Pair | None:
    """The first two that differ."""
    others = actions[(actions != actions[:1]).any(axis=1)]
    return (actions[0], others[0]) if len(others) else None


class Learner:
    """Fits the published model and asks about random pairs. Subclasses do better.

    A learner is built anew after each answer, so it has no state to store. It does notice failures that are added to
    its evidence later.
    """

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.domain = evidence, evidence.domain
        self.models = self.fit()

    def fit(self) -> list[tuple[float, Posterior]]:
        """Posteriors, with weights that add up to one."""
        return [(1.0, laplace(Prior(self.domain), self.evidence.actions, self.evidence.utility_bounds()))]

    def propose(self, rng: np.random.Generator, following: float = np.inf) -> Pair:
        """Two different actions to compare next. `following` is the number of comparisons planned after this one."""
        if not (pair := two_of(self.evidence.allowed(self.domain.draw(rng, 200)))):
            raise NothingLeft
        return pair

    def ranking(self) -> Array:
        """The actions that were seen and never failed, from the highest mean utility down."""
        actions = self.evidence.actions[self.evidence.sound()]
        mean = np.sum([weight * model.mean(actions) for weight, model in self.models], axis=0)
        return actions[np.argsort(-mean, kind="stable")]

    def advantage(self, actions: Array, over: Array) -> tuple[Array, Array]:
        """The mean and standard deviation of each action's utility less that of `over`."""
        first, second = np.zeros((2, len(actions)))
        for weight, model in self.models:
            mean, deviation = model.gaps(actions, over)
            first += weight * mean
            second += weight * (mean**2 + deviation**2)
        return first, np.sqrt(np.maximum(second - first**2, 0))
