"""A trained ReLU network, run without torch."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.storage import Arrays

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    sizes: NDArray[np.int64]
    """Of the input, each hidden layer, and the output."""
    weights: Floats
    """(variants, n): for each layer, its matrix (inputs, outputs) and then its bias."""

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Network":
        """From `layerN.weight` (outputs, inputs) and `layerN.bias`, counted from 0."""
        sizes: list[int] = []
        parts = []
        for layer in range(max(1, sum(name.endswith(".weight") for name in arrays))):
            weight, bias = (arrays.get(f"layer{layer}.{part}", np.empty(0)) for part in ("weight", "bias"))
            sizes = sizes or list(weight.shape[1:2])
            if weight.ndim != 2 or weight.shape != (bias.size, sizes[-1]) or not weight.size:
                raise UserError(f"layer {layer} of the network is missing, or does not fit the one before it")
            sizes.append(bias.size)
            parts += [weight.T.ravel(), bias.ravel()]
        return cls(np.array(sizes), np.concatenate(parts, dtype=np.float32)[None])

    def to_arrays(self) -> Arrays:
        """Of the first variant."""
        arrays: Arrays = {}
        rest = self.weights[0]
        for layer, (inputs, outputs) in enumerate(pairwise(self.sizes)):
            weight, bias, rest = np.split(rest, [inputs * outputs, (inputs + 1) * outputs])
            arrays |= {f"layer{layer}.weight": weight.reshape(inputs, outputs).T, f"layer{layer}.bias": bias}
        return arrays

    def __call__(self, inputs: Floats) -> Floats:
        """(n, outputs). The rows are shared out among the variants in equal blocks."""
        if inputs.shape[1] != self.sizes[0]:
            raise UserError(f"the network takes {self.sizes[0]} inputs, not {inputs.shape[1]}")
        return forward(self.sizes, self.weights, inputs)


@compiled
def forward(sizes: NDArray[np.int64], weights: Floats, inputs: Floats) -> Floats:
    """The work of calling a `Network`. Layers are too small for BLAS to pay, and half their inputs are zero."""
    outputs = np.empty((len(inputs), sizes[-1]), np.float32)
    below, above = np.empty(sizes.max(), np.float32), np.empty(sizes.max(), np.float32)
    for row in range(len(inputs)):
        variant, start = row * len(weights) // len(inputs), np.uint64(0)
        for i in range(sizes[0]):
            below[i] = inputs[row, i]
        for layer in range(len(sizes) - 1):
            # Unsigned indices need no check for counting from the end, so these loops become vector instructions.
            height, width = np.uint64(sizes[layer]), np.uint64(sizes[layer + 1])
            for j in range(width):
                above[j] = weights[variant, start + height * width + j]
            for i in range(height):
                value = below[i]
                if layer == 0 or not value <= 0:
                    for j in range(width):
                        above[j] += value * weights[variant, start + i * width + j]
            below, above, start = above, below, start + height * width + width
        for i in range(sizes[-1]):
            outputs[row, i] = below[i]
    return outputs
