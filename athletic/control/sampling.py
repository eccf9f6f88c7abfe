"""The cross-entropy method: a planner that needs only the costs of sampled plans."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from athletic.settings import Settings

Floats = NDArray[np.float32]


class SamplingSettings(Settings):
    samples: int = Field(128, ge=4, le=10_000, description="in each iteration")
    iterations: int = Field(3, ge=1, le=100)
    elites: int = Field(12, ge=2, description="the best samples, to which the next distribution is fitted")

    @model_validator(mode="after")
    def _selects(self) -> "SamplingSettings":
        if self.elites >= self.samples:
            raise ValueError("elites must be fewer than samples")
        return self


def cross_entropy(
    cost: Callable[[Floats], Floats], size: int, settings: SamplingSettings, random: np.random.Generator
) -> Floats:
    """Search from a standard normal distribution. `cost` takes (size, samples), and gives one number for each sample.

    The answer is the last elites' mean, since the single best sample is the one that most exploits a model's errors.
    It is NaN if too few costs are finite.
    """
    mean, deviation = np.zeros((size, 1), np.float32), np.ones((size, 1), np.float32)
    for _ in range(settings.iterations):
        # Opposite pairs cancel in the mean wherever the cost is indifferent.
        half = random.standard_normal((size, (settings.samples + 1) // 2), np.float32)
        samples = mean + deviation * np.hstack([half, -half])[:, : settings.samples]
        costs = cost(samples)
        best = np.argsort(costs)[: settings.elites]
        if not np.isfinite(costs[best]).all():
            return np.full(size, np.nan, np.float32)
        elites = samples[:, best]
        mean, deviation = elites.mean(axis=1, keepdims=True), elites.std(axis=1, keepdims=True)
    return mean[:, 0]
