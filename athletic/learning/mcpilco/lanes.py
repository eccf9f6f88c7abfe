"""Particles side by side: the last axis of an array has one lane for each.

A loop over a constant number of lanes compiles to vector instructions. Asserting an array's width tells the compiler
its strides, without which it could not rule out that rows overlap.
"""

import math

import numpy as np

from athletic.compiled import compiled

LANES = 32


@compiled
def wrapped(angle: float) -> float:
    """The same angle in [-pi, pi), in a form that vectorises."""
    return angle - 2 * math.pi * np.floor(angle * (0.5 / math.pi) + 0.5)


@compiled
def sine_cosine(angle: float) -> tuple[float, float]:
    """To within 1e-7. The C library's functions would keep a loop from being vectorised."""
    x = 0.25 * wrapped(angle)
    y = x * x
    sine = x * (1 + y * (-1 / 6 + y * (1 / 120 + y * (-1 / 5040 + y * (1 / 362880)))))
    cosine = 1 + y * (-1 / 2 + y * (1 / 24 + y * (-1 / 720 + y * (1 / 40320 + y * (-1 / 3628800)))))
    sine, cosine = 2 * sine * cosine, 1 - 2 * sine * sine
    return 2 * sine * cosine, 1 - 2 * sine * sine
