"""Levenberg-Marquardt on the augmented Lagrangian of the collocation problem."""

import math

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.chain import chain_step
from double_pendulum_control.mpc.collocation import (
    KNOT,
    SHARED,
    SIZE,
    closing_cost,
    defects,
    limits,
    opening_cost,
    prices,
)
from double_pendulum_control.mpc.plan import MOST_KNOTS
from double_pendulum_control.mpc.task import Task, height

_LINKS_PER_SWING, _SETTLING_LINKS_PER_SWING = 36, 24
_SETTLING_LINKS = 14
_FEWEST, _MOST = 3, MOST_KNOTS - _SETTLING_LINKS - 1
"""Rising links."""
LOOSE, TIGHT = 0.3, 12.0
"""The weight of the equations of motion. It grows from the first, at which a guess is free to move, to the second."""
_TIGHTENING = 1.35
_DAMPING = (1.0, 0.1, 0.0, 0.0, 0.0, 0.0, 0.01, 1.0, 1.0, 0.01, 0.01, 0.03)


class Search:
    """One local optimisation, which can be advanced a few iterations at a time and compared with others."""

    def __init__(self, task: Task, path: Array, state: Array, torque: float, weight: float) -> None:
        """The guess is a `path` with rows of time and knot. `torque` is the one that acts before `state`."""
        self._task, self._torque = task, torque
        self._settling = task["swing"] / _SETTLING_LINKS_PER_SWING
        self._goal = np.array([*np.round(path[-1, 1:3] / math.pi) * math.pi, 0.0, 0.0, 0.0])
        rise = max(_rise(task, path), 0.01 * task["swing"])
        self._rising = min(max(math.ceil(rise * _LINKS_PER_SWING / task["swing"]), _FEWEST), _MOST)
        self._links = np.zeros((self._rising + _SETTLING_LINKS, SIZE))
        self._links[:, 0] = math.log(rise)
        _lay(task, path, self.times, state, self._links)
        self._multipliers = np.zeros((len(self._links), 4))
        self._progress = np.array([weight, 0.01])
        self.cost = math.inf
        """Roughly the cost once the equations hold."""

    @property
    def size(self) -> int:
        """An iteration's work is proportional to this."""
        return len(self._links)

    @property
    def sound(self) -> bool:
        """Whether the cost is a number, and the links are still short enough to mean anything."""
        stretch = self.rise / self._rising * _LINKS_PER_SWING / self._task["swing"]
        return math.isfinite(self.cost) and 1e-3 < stretch < 2.2

    @property
    def rise(self) -> float:
        return math.exp(min(self._links[0, 0], 10.0))

    @property
    def times(self) -> Array:
        steps = np.arange(len(self._links) + 1) - self._rising
        return self.rise + steps * np.where(steps < 0, self.rise / self._rising, self._settling)

    @property
    def knots(self) -> Array:
        return np.vstack([self._links[:1, SHARED:-KNOT], self._links[:, -KNOT:]])

    def improve(self, constants: Array, final: Array, iterations: int) -> None:
        problem = (constants, self._task, self._rising, self._settling, self._torque, self._goal, final)
        self.cost = _improve(problem, self._links, self._multipliers, self._progress, iterations)


@compiled
def _rise(task: Task, path: Array) -> float:
    for k in range(len(path) - 2, -1, -1):
        if height(task, path[k, 1], path[k, 2]) < task.up:
            return path[k + 1, 0]
    return 0.0


@compiled
def _lay(task: Task, path: Array, times: Array, state: Array, links: Array) -> None:
    """Sample the path, and bend its start to the state."""
    row, peak, offset = 0, 0.0, np.zeros(KNOT)
    for k in range(len(times)):
        while row < len(path) - 2 and path[row + 1, 0] < times[k]:
            row += 1
        following = min(row + 1, len(path) - 1)
        share = min((times[k] - path[row, 0]) / max(path[following, 0] - path[row, 0], 1e-9), 1.0)
        for j in range(KNOT):
            value = path[row, 1 + j] + share * (path[following, 1 + j] - path[row, 1 + j])
            if j < 4:
                offset[j] = offset[j] if k else state[j] - value
                value += offset[j] * max(1 - 5 * times[k] / task.swing, 0.0)
            else:
                peak = max(peak, abs(value))
            if k < len(links):
                links[k, SHARED + j] = value
            if k:
                links[k - 1, SHARED + KNOT + j] = value
    for k in range(len(links)):
        links[k, 1] = min(peak, task.max_torque) if task.peak_torque else task.max_torque


@compiled
def _expand(problem: tuple, links: Array, weight: float, g: Array, h: Array, values: Array, slopes: Array) -> float:
    """The cost of all but the equations of motion, with its gradient and Hessian; the defects, with their slopes."""
    p, task, rising, settling, torque, goal, final = problem
    cost, step = 0.0, math.exp(links[0, 0]) / rising
    g.fill(0.0)
    h.fill(0.0)
    for k in range(len(links)):
        z, gk, hk, dt = links[k], g[k], h[k], step if k < rising else settling
        defects(p, task.driven, z, dt, k < rising, values[k], slopes[k])
        cost += prices(task, z, dt, k < rising, gk, hk) + limits(task, z, k >= rising - 1, weight, gk, hk)
    cost += opening_cost(task, links[0], torque, weight, g[0], h[0])
    return cost + closing_cost(links[-1], goal, final, g[-1], h[-1])


@compiled
def _penalty(values: Array, multipliers: Array, weight: float) -> float:
    total = 0.0
    for k in range(len(values)):
        for row in range(4):
            total += values[k, row] * (multipliers[k, row] + weight * values[k, row])
    return total


@compiled
def _improve(problem: tuple, links: Array, multipliers: Array, progress: Array, iterations: int) -> float:
    """`progress` holds the weight of the equations and the damping."""
    n, task = len(links), problem[1]
    scale = task.scale * task.swing / (5 * task.weight**2)
    g, h, trial = np.empty((n, SIZE)), np.empty((n, SIZE, SIZE)), np.empty((n, SIZE))
    values, slopes, foreseen = np.empty((n, 4)), np.empty((n, 4, SIZE)), np.empty((n, 4))
    weight = scale * progress[0]
    cost = _expand(problem, links, 2 * scale * TIGHT, g, h, values, slopes)
    for _ in range(iterations):
        merit = cost + _penalty(values, multipliers, weight)
        for k in range(n):
            for i in range(SIZE):
                h[k, i, i] += progress[1] * task.scale * _DAMPING[i]
                for row in range(4):
                    g[k, i] += (multipliers[k, row] + 2 * weight * values[k, row]) * slopes[k, row, i]
                s0, s1, s2, s3 = slopes[k, 0, i], slopes[k, 1, i], slopes[k, 2, i], slopes[k, 3, i]
                for j in range(SIZE):
                    products = s0 * slopes[k, 0, j] + s1 * slopes[k, 1, j] + s2 * slopes[k, 2, j] + s3 * slopes[k, 3, j]
                    h[k, i, j] += 2 * weight * products
        step = chain_step(g, h, SHARED)
        for k in range(n):
            for row in range(4):
                foreseen[k, row] = values[k, row]
                for i in range(SIZE):
                    foreseen[k, row] += slopes[k, row, i] * step[k, i]
        for size in (1.0, 0.4, 0.1, 0.0):
            for k in range(n):
                for i in range(SIZE):
                    trial[k, i] = links[k, i] + size * step[k, i] if size else links[k, i]
            cost = _expand(problem, trial, 2 * scale * TIGHT, g, h, values, slopes)
            if cost + _penalty(values, multipliers, weight) < merit:
                break
        for k in range(n):
            for i in range(SIZE):
                links[k, i] = trial[k, i]
            for row in range(4 if size else 0):
                multipliers[k, row] += size * 2 * weight * foreseen[k, row]
        progress[1] = min(max(progress[1] * (0.4 if size == 1 else 1.5 if size > 0.2 else 5), 1e-5), 1e3)
        progress[0] = min(progress[0] * _TIGHTENING, TIGHT)
        weight = scale * progress[0]
    return cost + _penalty(values, multipliers, weight)
