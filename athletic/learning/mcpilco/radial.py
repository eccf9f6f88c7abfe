"""Sums of radial basis functions, which make up both the policy and the model's unstructured part.

A function is the bell `(1 - d / 8)^8`, zero beyond `d = 8`, with `d = |scale (input - centre)|^2`. That is within 0.04
of `exp(-d)`, and far quicker. Centres and scales are (functions, inputs).
"""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compilable, compiled
from athletic.learning.mcpilco.lanes import LANES


@compilable
def bell(distance: Array) -> tuple[Array, Array]:
    """Its height at a squared distance, and how fast that falls."""
    base = np.maximum(1 - 0.125 * distance, 0.0)
    square = base * base
    fall = square * square * square * base
    return fall * base, fall


def basis(inputs: Array, centres: Array, scales: Array) -> Array:
    """The functions' values (n, functions) at inputs (n, inputs)."""
    squares = scales**2
    return bell(inputs**2 @ squares.T - 2 * inputs @ (squares * centres).T + (squares * centres**2).sum(axis=1))[0]


@compiled
def evaluate(inputs: Array, centres: Array, scales: Array, weights: Array) -> Array:
    """The sum and its slopes (1 + inputs, LANES), for inputs (inputs, LANES) and weights (functions, LANES)."""
    assert inputs.shape[1] == LANES and weights.shape[1] == LANES
    result, work = np.zeros((1 + len(inputs), LANES)), np.empty(LANES)
    for i in range(len(centres)):
        _distances(inputs, centres, scales, i, work)
        for p in range(LANES):
            height, fall = bell(work[p])
            result[0, p] += weights[i, p] * height
            work[p] = weights[i, p] * fall
        for d in range(len(inputs)):
            centre, steepness = centres[i, d], 2 * scales[i, d] ** 2
            for p in range(LANES):
                result[1 + d, p] += work[p] * steepness * (centre - inputs[d, p])
    return result


@compiled
def gradient(
    inputs: Array, centres: Array, scales: Array, weights: Array, factors: Array
) -> tuple[Array, Array, Array]:
    """Of the sums at inputs (steps, inputs, LANES), times factors (steps, LANES) and added up.

    By the centres, by the logarithms of the scales, and by the weights.
    """
    assert inputs.shape[2] == LANES and weights.shape[1] == LANES and factors.shape[1] == LANES
    by_centre, by_scale, by_weight = np.zeros(centres.shape), np.zeros(centres.shape), np.zeros(weights.shape)
    size, work = inputs.shape[1], np.empty(LANES)
    for i in range(len(centres)):
        moments = np.zeros((size, 2, LANES))
        for k in range(len(inputs)):
            now = inputs[k]
            _distances(now, centres, scales, i, work)
            for p in range(LANES):
                height, fall = bell(work[p])
                by_weight[i, p] += factors[k, p] * height
                work[p] = factors[k, p] * fall
            for d in range(size):
                centre = centres[i, d]
                for p in range(LANES):
                    offset = now[d, p] - centre
                    moments[d, 0, p] += work[p] * offset
                    moments[d, 1, p] += work[p] * offset * offset
        for d in range(size):
            for p in range(LANES):
                by_centre[i, d] += 2 * scales[i, d] ** 2 * weights[i, p] * moments[d, 0, p]
                by_scale[i, d] -= 2 * scales[i, d] ** 2 * weights[i, p] * moments[d, 1, p]
    return by_centre, by_scale, by_weight


@compiled
def _distances(inputs: Array, centres: Array, scales: Array, i: int, squared: Array) -> None:
    assert inputs.shape[1] == LANES
    for p in range(LANES):
        squared[p] = 0.0
    for d in range(len(inputs)):
        centre, scale = centres[i, d], scales[i, d]
        for p in range(LANES):
            squared[p] += (scale * (inputs[d, p] - centre)) ** 2
