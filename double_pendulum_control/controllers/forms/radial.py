"""MC-PILCO's policy: squashed radial basis functions, which give way to a linear regulator near the top."""

import math
from typing import ClassVar

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.mcpilco.lanes import LANES, sine_cosine, wrapped
from athletic.learning.mcpilco.radial import evaluate
from athletic.learning.storage import Arrays

NOTES = 6
"""The rows of what `decide` notes for training: the torque's slopes by the sum of the basis functions, by the
logarithm of `strength`, and by the logarithms of the four rows of `gate`."""


class Radial:
    """`torque = (1 - g) strength squash(sum) + g limit squash(-gain . e / limit)`, with `g = 1 / (1 + |gate e|^4)`.

    `e` is the error from the top, `sum` is that of the basis functions, and `squash(x) = x / sqrt(1 + x^2)`.
    """

    OBSERVATION: ClassVar[tuple[str, ...]] = ("sin q1", "sin q2", "cos q1", "cos q2", "w1", "w2")

    @staticmethod
    def check(arrays: Arrays) -> None:
        count = arrays["weights"].size if "weights" in arrays else 0
        shapes = {"weights": (count,), "centres": (count, 6), "scales": (count, 6), "gate": (4, 4), "gain": (4,)}
        for name, shape in (shapes | {"strength": (), "limit": ()}).items():
            if name not in arrays or arrays[name].shape != shape or arrays[name].dtype != np.float64:
                raise UserError(f"the policy's {name} must be an array of float64 with the shape {shape}")
        if arrays["limit"] <= 0:
            raise UserError("the policy's limit must be positive")

    def __init__(self, arrays: Arrays) -> None:
        """In training, `weights` and `strength` may have a last axis with a value for each lane."""
        weights = arrays["weights"].reshape(len(arrays["weights"]), -1) * np.ones(LANES)
        self.network = (arrays["centres"], arrays["scales"], weights)
        self.blend = (arrays["gate"], arrays["gain"], arrays["strength"] * np.ones(LANES), float(arrays["limit"]))
        self._states, self._actions = np.zeros((1, 4, LANES)), np.zeros((1, 5, LANES))
        self._scratch = (np.zeros((1, 6, LANES)), np.zeros((1, NOTES, LANES)))

    def reset(self, count: int) -> None:
        pass

    def torques(self, time: float, states: Array) -> Array:
        torques = np.empty(len(states))
        for first in range(0, len(states), LANES):
            some = states[first : first + LANES]
            self._states[0, :, : len(some)] = some.T
            decide(self.network, self.blend, *self._scratch, 0, self._states, self._actions)
            torques[first : first + LANES] = self._actions[0, 0, : len(some)]
        return torques


@compiled
def observe(x: Array) -> Array:
    """`Radial.OBSERVATION` (6, LANES)."""
    seen = np.empty((6, LANES))
    for j in range(2):
        for p in range(LANES):
            seen[j, p], seen[2 + j, p] = sine_cosine(x[j, p])
            seen[4 + j, p] = x[2 + j, p]
    return seen


@compiled
def by_state(seen: Array, function: Array, out: Array) -> None:
    """From a function's value and slopes by the observation, to its value and slopes by the state."""
    for p in range(LANES):
        out[0, p] = function[0, p]
    for j in range(2):
        for p in range(LANES):
            out[1 + j, p] = function[1 + j, p] * seen[2 + j, p] - function[3 + j, p] * seen[j, p]
            out[3 + j, p] = function[5 + j, p]


@compiled
def decide(
    network: tuple[Array, Array, Array],
    blend: tuple[Array, Array, Array, float],
    observations: Array,
    notes: Array,
    k: int,
    states: Array,
    actions: Array,
) -> None:
    """Fill `actions[k]` with the torque in `states[k]` and its slopes, and note what training needs."""
    assert states.shape[2] == LANES and actions.shape[2] == LANES and notes.shape[2] == LANES
    (centres, scales, weights), (gate, gain, strength, limit) = network, blend
    seen, total = observe(states[k]), np.empty((5, LANES))
    by_state(seen, evaluate(seen, centres, scales, weights), total)
    for d in range(6):
        for p in range(LANES):
            observations[k, d, p] = seen[d, p]
    near, linear, slopes = np.zeros((4, LANES)), np.zeros(LANES), np.empty((2, LANES))
    for j in range(4):
        for p in range(LANES):
            error = wrapped(states[k, j, p] - math.pi * (j == 0)) if j < 2 else states[k, j, p]
            linear[p] -= gain[j] * error
            for i in range(4):
                near[i, p] += gate[i, j] * error
    for p in range(LANES):
        distance = near[0, p] ** 2 + near[1, p] ** 2 + near[2, p] ** 2 + near[3, p] ** 2
        share = 1 / (1 + distance * distance)
        r_swing, r_hold = 1 / math.sqrt(1 + total[0, p] ** 2), 1 / math.sqrt(1 + (linear[p] / limit) ** 2)
        swing, hold = strength[p] * total[0, p] * r_swing, linear[p] * r_hold
        actions[k, 0, p] = swing + share * (hold - swing)
        notes[k, 0, p], notes[k, 1, p] = (1 - share) * strength[p] * r_swing**3, (1 - share) * swing
        slopes[0, p], slopes[1, p] = share * r_hold**3, 4 * (swing - hold) * share * share * distance
    for j in range(4):
        for p in range(LANES):
            outwards = gate[0, j] * near[0, p] + gate[1, j] * near[1, p] + gate[2, j] * near[2, p]
            outwards += gate[3, j] * near[3, p]
            actions[k, 1 + j, p] = notes[k, 0, p] * total[1 + j, p] - slopes[0, p] * gain[j] + slopes[1, p] * outwards
        for p in range(LANES):
            notes[k, 2 + j, p] = slopes[1, p] * near[j, p] ** 2
