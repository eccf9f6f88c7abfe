"""Networks as flat vectors, in the layout of `Network.weights`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from athletic.learning.network import Floats


def draw_weights(sizes: Sequence[int], random: np.random.Generator) -> Floats:
    """Each layer keeps the size of its input. Biases are zero."""
    layers = [np.append(random.normal(0, n**-0.5, (n, m)), np.zeros(m)) for n, m in pairwise(sizes)]
    return np.concatenate(layers, dtype=np.float32)
