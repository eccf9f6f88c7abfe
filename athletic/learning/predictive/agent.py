"""An encoder with a head, as a robot runs it. What the head does with the code is up to the task."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats, Network, forward
from athletic.learning.storage import Arrays


class Agent(NamedTuple):
    sizes: NDArray[np.int64]
    weights: Floats
    """These two are the encoder's `Network`."""
    whitening: Array
    """(2, code): the code's mean and deviation."""
    head: Array

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Agent":
        network = Network.from_arrays(arrays)
        whitening, head = (np.array(arrays.get(name, []), float) for name in ("whitening", "head"))
        if whitening.shape != (2, network.sizes[-1]) or whitening[1].min() <= 0 or head.ndim != 1:
            raise UserError("the head or the whitening is missing, or does not fit the encoder")
        return cls(network.sizes, network.weights, whitening, head)

    def to_arrays(self) -> Arrays:
        return Network(self.sizes, self.weights).to_arrays() | {"whitening": self.whitening, "head": self.head}


@compiled
def encode(agent: Agent, observations: Floats) -> Floats:
    """(n, code), from (n, observations): the network's output through a softsign, and whitened."""
    codes = forward(agent.sizes, agent.weights, observations)
    for row in range(len(codes)):
        for unit in range(codes.shape[1]):
            value = codes[row, unit]
            codes[row, unit] = (value / (1 + abs(value)) - agent.whitening[0, unit]) / agent.whitening[1, unit]
    return codes
