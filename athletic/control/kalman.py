"""The two steps of a Kalman filter whose sensors read the state directly. Both work in place."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled


@compiled
def propagate(covariance: Array, jacobian: Array, input_variance: float) -> None:
    """`P <- A P A' + s B B'`, for a step with the Jacobian `[A B]` and white noise of variance `s` on its inputs."""
    states, size = jacobian.shape
    product = np.zeros((states, size))
    for i in range(states):
        for j in range(states):
            for m in range(states):
                product[i, j] += jacobian[i, m] * covariance[m, j]
        for j in range(states, size):
            product[i, j] = input_variance * jacobian[i, j]
    for i in range(states):
        for j in range(i + 1):
            total = 0.0
            for m in range(size):
                total += product[i, m] * jacobian[j, m]
            covariance[i, j] = covariance[j, i] = total


@compiled
def correct(state: Array, covariance: Array, index: int, reading: float, variance: float) -> None:
    """Take in a reading of `state[index]`. Independent readings can be taken one after another."""
    column = covariance[index].copy()
    spread = column[index] + variance
    surprise = reading - state[index]
    for i in range(len(state)):
        state[i] += column[i] / spread * surprise
        for j in range(len(state)):
            covariance[i, j] -= column[i] * column[j] / spread
