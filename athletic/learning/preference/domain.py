"""The box of actions in which a learner searches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array


@dataclass(frozen=True)
class Domain:
    """Each array has one entry per parameter, in that parameter's own unit."""

    low: Array
    high: Array
    step: Array
    """Of the grid that random actions are drawn from."""
    lengthscale: Array
    integer: NDArray[np.bool_]
    signal_variance: float
    preference_noise: float
    diagonal_jitter: float

    @property
    def span(self) -> Array:
        return self.high - self.low

    def centred(self, actions: Array) -> Array:
        """The actions with each range mapped to [-1, 1]."""
        return 2 * (actions - self.low) / self.span - 1

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """Grid points, uniformly: (count, parameters)."""
        steps = np.floor(self.span / self.step + 1e-9).astype(int)
        return self.admit(self.low + self.step * rng.integers(steps + 1, size=(count, len(steps))))

    def admit(self, actions: Array) -> Array:
        """The nearest actions that lie in the box and are whole where they must be."""
        return np.clip(np.where(self.integer, np.round(actions), actions), self.low, self.high)

    def tidy(self, actions: Array) -> Array:
        """`admit`, after rounding to three or four digits of each range so that an operator can read the values."""
        scale = 10.0 ** (2 - np.floor(np.log10(self.span)))
        return self.admit(np.round(actions * scale) / scale)
