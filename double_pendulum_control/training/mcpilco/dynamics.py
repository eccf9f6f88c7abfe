"""One step of the particles on the learned model, with its derivatives.

A particle's state is `(q1, q2, w1, w2)` and its previous torque. Its model is the ten terms of
`identification.equations.TERMS`, plus radial basis functions for the torques that those leave unexplained.
"""

import math

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.mcpilco.lanes import LANES, sine_cosine
from athletic.learning.mcpilco.radial import evaluate
from double_pendulum_control.controllers.forms.radial import by_state, observe

SIZE = 5
_CREEP = 0.2
"""[rad/s] Dry friction turns round over this speed. The plant's sharper turn would need far shorter steps."""
_FASTEST = 40.0
"""[rad/s] Particles are held below this, so that the integration cannot overflow."""
_REACH, _WEIGHT = (0.0, 0.5, 0.5, 1.0), (1 / 6, 1 / 3, 1 / 3, 1 / 6)
"""Of the stages of the classical Runge-Kutta method."""


@compiled
def step(
    terms: Array,
    residual: tuple[Array, Array, Array],
    pushes: Array,
    lead: Array,
    driven: int,
    dt: float,
    k: int,
    states: Array,
    actions: Array,
    jacobians: Array,
) -> None:
    """A `rollout.Step`, given its first six arguments.

    `terms` is (10, LANES), `residual` holds centres, scales and weights (2, functions, LANES), and `pushes`
    (steps, 2, LANES) is noise on the joints. On the robot the policy acts far more often than once a step, so the
    torque is extrapolated by `lead` (LANES,) steps: half a step, less any lag.
    """
    x, (centres, scales, weights) = states[k], residual
    forces = np.zeros((2, SIZE + 2, LANES))  # each joint's torque, and its slopes by the state and the action
    for j in range(2):
        if len(centres):
            seen = observe(x)
            by_state(seen, evaluate(seen, centres, scales, weights[j]), forces[j])
        for p in range(LANES):
            forces[j, 0, p] += pushes[k, j, p]
    for p in range(LANES):
        ahead, torque = lead[p] if k else 0.0, actions[k, 0, p]
        forces[driven, 0, p] += torque + ahead * (torque - x[4, p])
        forces[driven, 5, p], forces[driven, 6, p] = -ahead, 1 + ahead
    moved = _runge_kutta(terms, x, forces, dt)
    for i in range(4):
        for p in range(LANES):
            states[k + 1, i, p] = moved[i, 0, p] if i < 2 else min(max(moved[i, 0, p], -_FASTEST), _FASTEST)
        for j in range(SIZE + 1):
            for p in range(LANES):
                jacobians[k, i, j, p] = moved[i, 1 + j, p]
    for p in range(LANES):
        states[k + 1, 4, p], jacobians[k, 4, SIZE, p] = actions[k, 0, p], 1.0


@compiled
def _runge_kutta(terms: Array, x: Array, forces: Array, dt: float) -> Array:
    """The next `(q1, q2, w1, w2)`. Like `forces`, each has its value and then its slopes along the second axis."""
    start, rate = np.zeros((4, SIZE + 2, LANES)), np.zeros((4, SIZE + 2, LANES))
    stage, moved = np.empty((4, SIZE + 2, LANES)), np.empty((4, SIZE + 2, LANES))
    for i in range(4):
        for p in range(LANES):
            start[i, 0, p], start[i, 1 + i, p] = x[i, p], 1.0
    flat_start, flat_rate, flat_stage, flat_moved = start.ravel(), rate.ravel(), stage.ravel(), moved.ravel()
    for s in range(4):
        for n in range(start.size):
            flat_stage[n] = flat_start[n] + _REACH[s] * dt * flat_rate[n]
        a = _accelerations(terms, stage, forces)
        for i in range(2):
            for j in range(SIZE + 2):
                for p in range(LANES):
                    rate[i, j, p] = stage[2 + i, j, p]
                    rate[2 + i, j, p] = (
                        a[i, 1, p] * stage[0, j, p]
                        + a[i, 2, p] * stage[1, j, p]
                        + a[i, 3, p] * stage[2, j, p]
                        + a[i, 4, p] * stage[3, j, p]
                        + a[i, 5, p] * forces[0, j, p]
                        + a[i, 6, p] * forces[1, j, p]
                    )
            for p in range(LANES):
                rate[2 + i, 0, p] = a[i, 0, p]
        before = flat_moved if s else flat_start
        for n in range(start.size):
            flat_moved[n] = before[n] + _WEIGHT[s] * dt * flat_rate[n]
    return moved


@compiled
def _accelerations(t: Array, x: Array, forces: Array) -> Array:
    """(2, 7, LANES): each joint's, and its slopes by `(q1, q2, w1, w2, u1, u2)`. See `plant.acceleration`."""
    assert t.shape[1] == LANES and x.shape[1:] == (SIZE + 2, LANES) and forces.shape[1:] == (SIZE + 2, LANES)
    a = np.empty((2, 7, LANES))
    for p in range(LANES):
        (s1, c1), (s2, c2), w1, w2 = sine_cosine(x[0, 0, p]), sine_cosine(x[1, 0, p]), x[2, 0, p], x[3, 0, p]
        h_sin, h_cos = t[3, p] * s2, t[3, p] * c2
        m11, m12, m22 = t[0, p] + 2 * h_cos, t[1, p] + h_cos, t[2, p]
        inverse = 1 / (m11 * m22 - m12 * m12)
        i11, i12, i22 = m22 * inverse, -m12 * inverse, m11 * inverse
        weight, stiffness = t[5, p] * (s1 * c2 + c1 * s2), t[5, p] * (c1 * c2 - s1 * s2)
        r1, r2 = 1 / math.sqrt(w1 * w1 + _CREEP**2), 1 / math.sqrt(w2 * w2 + _CREEP**2)
        dry1, dry2, whirl = t[8, p] * (math.pi / 2) * r1, t[9, p] * (math.pi / 2) * r2, w2 * (2 * w1 + w2)
        f1 = forces[0, 0, p] + h_sin * whirl - t[4, p] * s1 - weight - (t[6, p] + dry1) * w1
        f2 = forces[1, 0, p] - h_sin * w1 * w1 - weight - (t[7, p] + dry2) * w2
        a1, a2 = i11 * f1 + i12 * f2, i12 * f1 + i22 * f2
        a[0, 0, p], a[1, 0, p] = a1, a2
        f1, f2 = -t[4, p] * c1 - stiffness, -stiffness
        a[0, 1, p], a[1, 1, p] = i11 * f1 + i12 * f2, i12 * f1 + i22 * f2
        f1, f2 = h_cos * whirl - stiffness + h_sin * (2 * a1 + a2), h_sin * a1 - h_cos * w1 * w1 - stiffness
        a[0, 2, p], a[1, 2, p] = i11 * f1 + i12 * f2, i12 * f1 + i22 * f2
        f1, f2 = 2 * h_sin * w2 - t[6, p] - dry1 * (_CREEP * r1) ** 2, -2 * h_sin * w1
        a[0, 3, p], a[1, 3, p] = i11 * f1 + i12 * f2, i12 * f1 + i22 * f2
        f1, f2 = 2 * h_sin * (w1 + w2), -t[7, p] - dry2 * (_CREEP * r2) ** 2
        a[0, 4, p], a[1, 4, p] = i11 * f1 + i12 * f2, i12 * f1 + i22 * f2
        a[0, 5, p], a[1, 5, p], a[0, 6, p], a[1, 6, p] = i11, i12, i12, i22
    return a
