"""A sampled estimate of a regulator's region of attraction."""

from collections.abc import Callable

import numpy as np

from athletic.arrays import Array


def attraction_level(
    cost_to_go: Array, converges: Callable[[Array], bool], start: float, samples: int = 2000, seed: int = 0
) -> float:
    """A level `rho`, at most `start`, such that sampled errors with `e'Pe <= rho` all converge.

    Errors are drawn on the ellipsoid's surface, where failure is likeliest, and each failure shrinks it until that
    error converges too. The result is evidence, not proof, so it is cut by a further fifth.
    """
    directions = np.random.default_rng(seed).normal(size=(samples, len(cost_to_go)))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    level = start
    for error in directions @ np.linalg.inv(np.linalg.cholesky(cost_to_go)):
        while not converges(np.sqrt(level) * error):
            level *= 0.9
            if level < 1e-12 * start:
                return 0.0
    return 0.8 * level
