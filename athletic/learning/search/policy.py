"""The policies that are searched. Each runs as one network on the observation and, if it has one, a clock."""

from math import cos, pi, sin, tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats, Network, forward
from athletic.learning.search.settings import SearchSettings
from athletic.learning.storage import Arrays


class Policy(NamedTuple):
    """A `Network`'s fields, as compiled code takes them. A clock adds its sine and cosine to the end of the input."""

    sizes: NDArray[np.int64]
    weights: Floats
    frequency: float
    """Of the clock in Hz, or 0 without one."""

    @classmethod
    def from_arrays(cls, arrays: Arrays, observations: int, actions: int) -> "Policy":
        """Refuses arrays that do not take and give so many numbers."""
        network, frequency = Network.from_arrays(arrays), arrays.get("frequency", np.zeros(1))
        if frequency.size != 1 or frequency.item() < 0:
            raise UserError("the clock's frequency must be one number, and not negative")
        inputs, outputs = network.sizes[0] - 2 * bool(frequency.item()), network.sizes[-1]
        if (inputs, outputs) != (observations, actions):
            raise UserError(f"the policy maps {inputs} numbers to {outputs}, not {observations} to {actions}")
        return cls(network.sizes, network.weights, float(frequency.item()))

    def to_arrays(self) -> Arrays:
        clock = {"frequency": np.array([self.frequency])} if self.frequency else {}
        return Network(self.sizes, self.weights).to_arrays() | clock


@compiled
def act(policy: Policy, observation: Array, time: float) -> Array:
    """The action, in [-1, 1], this many seconds after the start."""
    inputs = np.empty((1, policy.sizes[0]), np.float32)
    for i in range(len(observation)):
        inputs[0, i] = observation[i]
    if policy.frequency:
        inputs[0, -2], inputs[0, -1] = sin(2 * pi * policy.frequency * time), cos(2 * pi * policy.frequency * time)
    outputs, action = forward(policy.sizes, policy.weights, inputs), np.empty(policy.sizes[-1])
    for i in range(len(action)):
        action[i] = tanh(outputs[0, i])
    return action


class PolicyFamily:
    """Turns the vector that a strategy moves into a policy."""

    def __init__(self, settings: SearchSettings, observations: int, actions: int) -> None:
        self._settings, self._observations = settings, observations
        self._clock = 2 * settings.form.startswith("clock")
        hidden = [settings.hidden] * settings.form.endswith("network")
        self._sizes = np.array([observations + self._clock, *hidden, actions])
        self._seen = 0 if settings.form == "clock" else observations
        self._first_layer = (self._seen + self._clock + 1) * int(self._sizes[1])
        self.size = self._first_layer + sum((units + 1) * actions for units in hidden)

    def start(self, random: np.random.Generator) -> Array:
        """A policy that gives zero. A hidden layer starts random, since nothing would pass one of zeros."""
        vector = np.zeros(self.size)
        if len(self._sizes) > 2:
            vector[: self._first_layer] = random.normal(0, self._sizes[0] ** -0.5, self._first_layer)
        return vector

    def policy(self, vector: Array, mean: Array, deviation: Array) -> Policy:
        """The observations' mean and deviation are folded into the first layer, so a policy needs nothing else."""
        settings, seen = self._settings, self._seen
        first = np.zeros((self._sizes[0] + 1, self._sizes[1]))
        first[self._observations - seen :] = vector[: self._first_layer].reshape(-1, self._sizes[1])
        first[:seen] *= settings.feedback
        if settings.normalise:
            first[:seen] /= np.maximum(deviation[:seen, None], settings.min_deviation)
            first[-1] -= (mean[:seen, None] * first[:seen]).sum(axis=0)
        weights = np.concatenate([first.ravel(), vector[self._first_layer :]], dtype=np.float32)
        return Policy(self._sizes, weights[None], settings.frequency if self._clock else 0.0)
