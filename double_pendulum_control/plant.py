"""The equations of motion of the Acrobot and the Pendubot, compiled.

A state is `(q1, q2, w1, w2)`: the shoulder's angle from hanging, the elbow's angle relative to link 1, and their
rates, anticlockwise positive and never wrapped. A torque is `(u1, u2)`. Compiled functions take the model as
`Plant.constants`.
"""

import math

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compilable, compiled
from double_pendulum_control.model import TERM_UNITS, Model, least_inertia

PERIOD = 0.002
"""The benchmark's time step, and the period of the control loop [s]."""
GOAL = np.array([math.pi, 0.0, 0.0, 0.0])
FRICTION_SHARPNESS = 100.0
TERMS = len(TERM_UNITS)
"""`Plant.constants` are this many terms, in which the equations are linear, followed by their `stiffness`."""

State = tuple[float, float, float, float]

compilable(least_inertia)


@compiled
def acceleration(p: Array, q1: float, q2: float, w1: float, w2: float, u1: float, u2: float) -> tuple[float, float]:
    """Angular accelerations of both joints."""
    h_sin, h_cos = p[3] * math.sin(q2), p[3] * math.cos(q2)
    m11, m12, m22 = p[0] + 2 * h_cos, p[1] + h_cos, p[2]
    outer_weight = p[5] * math.sin(q1 + q2)
    f1 = u1 + h_sin * w2 * (2 * w1 + w2) - p[4] * math.sin(q1) - outer_weight - p[6] * w1
    f2 = u2 - h_sin * w1 * w1 - outer_weight - p[7] * w2
    if p[8] != 0.0 or p[9] != 0.0:
        f1 -= p[8] * math.atan(FRICTION_SHARPNESS * w1)
        f2 -= p[9] * math.atan(FRICTION_SHARPNESS * w2)
    inverse = 1.0 / (m11 * m22 - m12 * m12)
    return (m22 * f1 - m12 * f2) * inverse, (m11 * f2 - m12 * f1) * inverse


@compiled
def rk4(p: Array, x: State, u1: float, u2: float, dt: float) -> State:
    """One classical Runge-Kutta step with the torque held."""
    q1, q2, w1, w2 = x
    half = dt / 2
    a1, a2 = acceleration(p, q1, q2, w1, w2, u1, u2)
    v1, v2 = w1 + half * a1, w2 + half * a2
    b1, b2 = acceleration(p, q1 + half * w1, q2 + half * w2, v1, v2, u1, u2)
    s1, s2 = w1 + half * b1, w2 + half * b2
    c1, c2 = acceleration(p, q1 + half * v1, q2 + half * v2, s1, s2, u1, u2)
    t1, t2 = w1 + dt * c1, w2 + dt * c2
    d1, d2 = acceleration(p, q1 + dt * s1, q2 + dt * s2, t1, t2, u1, u2)
    sixth = dt / 6
    return (
        q1 + sixth * (w1 + 2 * (v1 + s1) + t1),
        q2 + sixth * (w2 + 2 * (v2 + s2) + t2),
        w1 + sixth * (a1 + 2 * (b1 + c1) + d1),
        w2 + sixth * (a2 + 2 * (b2 + c2) + d2),
    )


@compiled
def advance(p: Array, x: State, u1: float, u2: float, dt: float) -> State:
    """Integrate over `dt`: in one step without friction, as the benchmark does, else in as many as keep it stable."""
    steps = max(1, math.ceil(dt * p[TERMS]))
    for _ in range(steps):
        x = rk4(p, x, u1, u2, dt / steps)
    return x


@compiled
def step(p: Array, x: Array, u: Array, dt: float) -> Array:
    """`advance` on arrays."""
    return np.array(advance(p, (x[0], x[1], x[2], x[3]), u[0], u[1], dt))


@compiled
def rollout(p: Array, start: Array, torques: Array, dt: float) -> Array:
    """The `n + 1` states that `n` torques lead through."""
    states = np.empty((len(torques) + 1, 4))
    states[0] = start
    x = (start[0], start[1], start[2], start[3])
    for k in range(len(torques)):
        x = advance(p, x, torques[k, 0], torques[k, 1], dt)
        states[k + 1] = x
    return states


@compiled
def linearise(p: Array, x: State, u1: float, u2: float, dt: float, jacobian: Array) -> State:
    """`advance`, also filling `jacobian` (4, 6) with its derivatives by `(q1, q2, w1, w2, u1, u2)`."""
    d = 1e-7
    centre = advance(p, x, u1, u2, dt)
    for j in range(6):
        nudged = (x[0] + d * (j == 0), x[1] + d * (j == 1), x[2] + d * (j == 2), x[3] + d * (j == 3))
        moved = advance(p, nudged, u1 + d * (j == 4), u2 + d * (j == 5), dt)
        for i in range(4):
            jacobian[i, j] = (moved[i] - centre[i]) / d
    return centre


@compiled
def wrap(angle: float) -> float:
    """The same angle in [-pi, pi)."""
    return (angle + math.pi) % (2 * math.pi) - math.pi


@compiled
def goal_error(x: State) -> State:
    """The state minus the upright goal, with angles wrapped."""
    return wrap(x[0] - math.pi), wrap(x[1]), x[2], x[3]


@compilable
def stiffness(p: Array) -> float:
    """RK4 steps per second that keep friction stable; infinite if the terms give no valid mass matrix."""
    # Near rest, dry friction acts as a stiff damper; RK4 follows it for steps up to about 2 / rate.
    damping = max(p[6] + FRICTION_SHARPNESS * p[8], p[7] + FRICTION_SHARPNESS * p[9], 0.0)
    inertia = least_inertia(p[0], p[1], p[2], p[3])
    return damping / inertia / 2 if inertia > 0 else math.inf


def without_dry_friction(constants: Array) -> Array:
    smooth = constants.copy()
    smooth[8:TERMS] = 0.0
    smooth[TERMS] = stiffness(smooth)
    return smooth


class Plant:
    """A model made ready for the compiled functions."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.constants = np.array(
            [
                *model.inertia_terms(),
                model.gravity * (model.m1 * model.r1 + model.m2 * model.l1),
                model.gravity * model.m2 * model.r2,
                model.b1,
                model.b2,
                model.cf1,
                model.cf2,
                0.0,
            ]
        )
        self.constants[TERMS] = stiffness(self.constants)

    def step(self, state: Array, torque: Array, dt: float = PERIOD) -> Array:
        """The state after holding `torque` for `dt` seconds."""
        return step(self.constants, state, torque, dt)

    def rollout(self, start: Array, torques: Array, dt: float = PERIOD) -> Array:
        """The states (n + 1, 4) under torques (n, 2)."""
        return rollout(self.constants, start, torques, dt)
