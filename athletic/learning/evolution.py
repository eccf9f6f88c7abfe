"""An evolution strategy with mirrored samples and ranks (Salimans et al., arXiv 1703.03864), for refining weights."""

import numpy as np

from athletic.arrays import Array
from athletic.learning.network import Floats


def mirrored_noise(pairs: int, size: int, seed: tuple[int, ...]) -> Floats:
    """(2 pairs, size), each direction followed by its opposite. Workers draw it again from the seed."""
    noise = np.random.default_rng(seed).standard_normal((pairs, 1, size), np.float32)
    return np.concatenate([noise, -noise], axis=1).reshape(2 * pairs, size)


def ascent(noise: Floats, merits: Array) -> Floats:
    """The way uphill, in units of the noise. Equal merits give no step."""
    ranks = np.sign(merits[:, None] - merits).mean(axis=1)
    return (ranks.astype(np.float32) @ noise) / np.float32(len(merits))
