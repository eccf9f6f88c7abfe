"""The swing-up from any state as a sum of squares, by Gauss collocation.

A knot is `(q1, q2, w1, w2, u)`. Between knots the angles are cubic and the torque is linear, and the equations of
motion are to hold at two points. They are written for torque, so nothing unstable or stiff is ever integrated, and a
guess need not obey them. The first `rising` links share a free duration, which is the time until the pendulum is up.
In the others it stays up and settles.

A link's variables are the logarithm of that duration, the peak torque, and its two knots.
"""

import math

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.mpc.task import Task, height
from double_pendulum_control.plant import PERIOD, State

SHARED, KNOT, SIZE = 2, 5, 12
_START, _END = SHARED, SHARED + KNOT
_GAUSS = (0.5 - math.sqrt(3) / 6, 0.5 + math.sqrt(3) / 6)
_SHARPNESS = 20.0
"""[s/rad] Dry friction is rounded off to this, to keep the problem smooth."""
_SMALL_POWER, _SMALL_TORQUE = 0.3, 0.1
"""Below these, the prices of absolute values turn quadratic."""
_CLEARANCE = 0.006
"""Of the tip over the line, as a share of the length."""


@compiled
def torques(p: Array, x: State, a1: float, a2: float) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """For each joint: the torque that these accelerations take, and its slopes by `q1, q2, w1, w2, a1, a2`."""
    q1, q2, w1, w2 = x
    s, c = p[3] * math.sin(q2), p[3] * math.cos(q2)
    outer, outer_slope = p[5] * math.sin(q1 + q2), p[5] * math.cos(q1 + q2)
    f1, f2, d1, d2 = p[6] * w1, p[7] * w2, p[6], p[7]
    if p[8] != 0.0 or p[9] != 0.0:
        f1, d1 = f1 + p[8] * math.atan(_SHARPNESS * w1), d1 + p[8] * _SHARPNESS / (1 + (_SHARPNESS * w1) ** 2)
        f2, d2 = f2 + p[9] * math.atan(_SHARPNESS * w2), d2 + p[9] * _SHARPNESS / (1 + (_SHARPNESS * w2) ** 2)
    m11, m12, swirl = p[0] + 2 * c, p[1] + c, w2 * (2 * w1 + w2)
    u1 = m11 * a1 + m12 * a2 - s * swirl + p[4] * math.sin(q1) + outer + f1
    u2 = m12 * a1 + p[2] * a2 + s * w1 * w1 + outer + f2
    bend1, bend2 = outer_slope - s * (2 * a1 + a2) - c * swirl, outer_slope - s * a1 + c * w1 * w1
    return (
        (u1, p[4] * math.cos(q1) + outer_slope, bend1, d1 - 2 * s * w2, -2 * s * (w1 + w2), m11, m12),
        (u2, outer_slope, bend2, 2 * s * w1, d2, m12, p[2]),
    )


@compiled
def defects(p: Array, driven: int, z: Array, dt: float, free: bool, values: Array, slopes: Array) -> None:
    """Fill in the four torques that a link's motion lacks, and their slopes (4, `SIZE`)."""
    rate = 1 / dt
    for point in range(2):
        s = _GAUSS[point]
        # Hermite's basis for the change of angle and the two speeds, with its first and second derivatives.
        a, a1, a2 = s * s * (3 - 2 * s), 6 * s * (1 - s) * rate, (6 - 12 * s) * rate * rate
        b, b1, b2 = s * (1 - s) ** 2 * dt, (1 - s) * (1 - 3 * s), (6 * s - 4) * rate
        c, c1, c2 = s * s * (s - 1) * dt, s * (3 * s - 2), (6 * s - 2) * rate
        turn = z[_END] - z[_START], z[_END + 1] - z[_START + 1]
        v, w = (z[_START + 2], z[_START + 3]), (z[_END + 2], z[_END + 3])
        x = (
            z[_START] + a * turn[0] + b * v[0] + c * w[0],
            z[_START + 1] + a * turn[1] + b * v[1] + c * w[1],
            a1 * turn[0] + b1 * v[0] + c1 * w[0],
            a1 * turn[1] + b1 * v[1] + c1 * w[1],
        )
        needed = torques(p, x, a2 * turn[0] + b2 * v[0] + c2 * w[0], a2 * turn[1] + b2 * v[1] + c2 * w[1])
        for joint in range(2):
            row, t, drives = 2 * point + joint, needed[joint], 1.0 if joint == driven else 0.0
            values[row] = t[0] - drives * ((1 - s) * z[_START + 4] + s * z[_END + 4])
            slopes[row, _START + 4], slopes[row, _END + 4], stretch = drives * (s - 1), -drives * s, 0.0
            for j, (dq, dw, da) in enumerate(((t[1], t[3], t[5]), (t[2], t[4], t[6]))):
                slopes[row, _END + j] = dq * a + dw * a1 + da * a2
                slopes[row, _START + j] = dq - slopes[row, _END + j]
                slopes[row, _START + 2 + j] = dq * b + dw * b1 + da * b2
                slopes[row, _END + 2 + j] = dq * c + dw * c1 + da * c2
                stretch += (dq * b - da * b2) * v[j] + (dq * c - da * c2) * w[j] - (dw * a1 + 2 * da * a2) * turn[j]
            slopes[row, 0], slopes[row, 1] = stretch if free else 0.0, 0.0


@compiled
def square(g: Array, h: Array, weight: float, value: float, i: int, di: float, j: int, dj: float) -> float:
    """Add `weight value^2`, whose value has the slopes `di` and `dj` by the variables `i > j`."""
    g[i] += 2 * weight * value * di
    g[j] += 2 * weight * value * dj
    h[i, i] += 2 * weight * di * di
    h[i, j] += 2 * weight * di * dj
    h[j, j] += 2 * weight * dj * dj
    return weight * value * value


@compiled
def prices(task: Task, z: Array, dt: float, rising: bool, g: Array, h: Array) -> float:
    """What a link costs by the task's prices. Adds to the gradient and the Gauss-Newton Hessian."""
    u, speed = z[_END + 4], z[_END + 2 + task.driven]
    cost = square(g, h, dt * task.torque, u, _END + 4, 1.0, 0, 0.0)
    for j in range(_END + 2, _END + 4):
        cost += square(g, h, dt * task.velocity, z[j], j, 1.0, 0, 0.0)
    # Absolute values are reweighted into squares.
    power, effort = math.sqrt((u * speed) ** 2 + _SMALL_POWER**2), math.sqrt(u * u + _SMALL_TORQUE**2)
    square(g, h, dt * task.energy / (2 * power), u * speed, _END + 4, speed, _END + 2 + task.driven, u)
    square(g, h, dt * task.effort / (2 * effort), u, _END + 4, 1.0, 0, 0.0)
    cost += dt * (task.energy * (power - _SMALL_POWER) + task.effort * (effort - _SMALL_TORQUE) + rising)
    rough = square(g, h, task.torque_rate / dt, u - z[_START + 4], _END + 4, 1.0, _START + 4, -1.0)
    if rising:
        g[0] += cost - rough
        h[0, 0] += cost + rough
    return cost + rough


@compiled
def limits(task: Task, z: Array, up: bool, weight: float, g: Array, h: Array) -> float:
    """Like `prices`, for what the link's second knot exceeds. `weight` is that of a squared newton metre."""
    cost, u = 0.0, z[_END + 4]
    if abs(u) > z[1]:
        cost += square(g, h, weight, abs(u) - z[1], _END + 4, math.copysign(1.0, u), 1, -1.0)
    weight *= task.weight**2
    for j in range(2):
        angle, speed = z[_END + j], z[_END + 2 + j]
        if abs(speed) > task.max_speed[j]:
            excess = speed - math.copysign(task.max_speed[j], speed)
            cost += square(g, h, weight / 2000, excess, _END + 2 + j, 1.0, 0, 0.0)
        if not task.low[j] < angle < task.high[j]:
            cost += square(g, h, weight / 10, angle - min(max(angle, task.low[j]), task.high[j]), _END + j, 1.0, 0, 0.0)
    lack = height(task, z[_END], z[_END + 1]) - task.up - _CLEARANCE if up else 0.0
    if lack < 0:
        outer = (1 - task.upper_share) * math.sin(z[_END] + z[_END + 1])
        cost += square(g, h, 15 * weight, lack, _END + 1, outer, _END, task.upper_share * math.sin(z[_END]) + outer)
    return cost


@compiled
def opening_cost(task: Task, z: Array, torque: float, weight: float, g: Array, h: Array) -> float:
    """Of the first link: the peak torque, and the jump from `torque`. Pins the state."""
    cost, u = task.peak_torque * z[1], z[_START + 4]
    g[1] += task.peak_torque
    if not task.peak_torque or z[1] > task.max_torque:
        cost += square(g, h, 100 * weight, z[1] - task.max_torque, 1, 1.0, 0, 0.0)
    if abs(u) > z[1]:
        cost += square(g, h, weight, abs(u) - z[1], _START + 4, math.copysign(1.0, u), 1, -1.0)
    cost += square(g, h, task.torque_rate / PERIOD, u - torque, _START + 4, 1.0, 0, 0.0)
    for i in range(_START, _START + 4):
        h[i, i] += 1e30
    return cost


@compiled
def closing_cost(z: Array, goal: Array, final: Array, g: Array, h: Array) -> float:
    """Of the last link: `e' final e` for its second knot's error."""
    cost = 0.0
    for i in range(KNOT):
        for j in range(KNOT):
            cost += (z[_END + i] - goal[i]) * final[i, j] * (z[_END + j] - goal[j])
            g[_END + i] += 2 * final[i, j] * (z[_END + j] - goal[j])
            h[_END + i, _END + j] += 2 * final[i, j]
    return cost
