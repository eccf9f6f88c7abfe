"""The noise of the measured velocities, learned without a model.

Two things betray it: velocities that disagree with the change of the angles, and velocities that zigzag. Poor time
stamps cause only the first and a noisy torque only the second, so the smaller of the two estimates counts.
"""

from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled

NOISE = np.dtype(
    [("seen", "i8"), ("reading", "f8", 4), ("change", "f8", 2), ("disagreement", "f8"), ("zigzag", "f8")], align=True
)
_MEMORY = 250
"""Measurements."""
_LEAST = 0.01**2
"""Noise-free motion zigzags about this much [(rad/s)^2]."""


@compiled
def velocity_variance(noise: Any, reading: Array, elapsed: float, configured: float) -> float:
    """Take in a measured state. The result stays at `configured` unless the readings are clearly worse than that."""
    disagreement = zigzag = 0.0
    for j in range(2):
        change = reading[2 + j] - noise.reading[2 + j]
        if noise.seen:
            disagreement += ((reading[j] - noise.reading[j]) / elapsed - reading[2 + j] + change / 2) ** 2
            zigzag += (change - noise.change[j]) ** 2 / 12
        noise.change[j] = change if noise.seen else 0.0
        noise.reading[j], noise.reading[2 + j] = reading[j], reading[2 + j]
    if noise.seen:
        share = 1 / min(noise.seen, _MEMORY)
        noise.disagreement += share * (disagreement - noise.disagreement)
        noise.zigzag += share * (zigzag - noise.zigzag)
    noise.seen += 1
    learned = min(noise.disagreement, noise.zigzag)
    return learned if learned > 2 * configured + _LEAST else configured
