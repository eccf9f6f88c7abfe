"""A coarse way to the top from everywhere: the planner's first guesses, and its estimate of their cost.

It is Dijkstra's search, run backwards in time from the top with a few levels of torque. Each cell of a grid over the
states keeps the cheapest state that has fallen into it, so every path is a true motion of the model.
"""

import heapq
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.mpc.task import Task, height, running_cost
from double_pendulum_control.plant import State, rk4, without_dry_friction, wrap

_CELLS = (26, 26, 26, 13)
"""Over both angles, the passive joint's momentum, which torque cannot change at once, and the driven joint's speed."""
_LEVELS = (0.0, 0.1, -0.1, 0.25, -0.25, 0.5, -0.5, 1.0, -1.0)
_STEPS_PER_SWING = 70
_LONGEST_EDGE = 20
_TOP_SPEED = 50.0
"""[rad per swing], above which the steps are too long."""
_DAWDLING = 0.15
"""The price of time while up."""
_TRESPASS = 30.0
"""The price of twice the planned speed, or of a radian too far. A pendulum that is thrown hard has no choice."""
_DETOUR = 0.02
"""Swings lost for each squared cell between a state and the start of its path."""
_TORQUE, _SECONDS, _COST, _PARENT = 4, 5, 6, 7


class Tree:
    def __init__(self, constants: Array, task: Task) -> None:
        self._constants, self._task = without_dry_friction(constants), task
        self._nodes = _grow(self._constants, task)

    def guesses(self, state: Array, reach: int) -> Iterator[Array]:
        """Paths from within `reach` cells of the state, the most promising first, and no two alike.

        A path's rows are time, state and torque. Its angles carry on from the state's, and keep to the limits if
        any do.
        """
        task, seen, trespassing = self._task, set(), []
        cells, costs = _neighbours(self._constants, task, self._nodes, tuple(state), reach)
        for cell in cells[np.argsort(costs)].tolist():
            path, allowed = _path(task, self._nodes, cell, state)
            seconds, q1, q2 = path[-1, :3].tolist()
            kind = round(q1 / math.pi), round(q2 / math.pi), round(6 * seconds / task["swing"])
            if kind not in seen:
                seen.add(kind)
                if allowed:
                    yield path
                else:
                    trespassing.append(path)
        if len(trespassing) == len(seen):
            yield from trespassing


@compiled
def _coordinates(p: Array, task: Task, x: State) -> State:
    """In cells. Those of momentum and speed widen away from zero."""
    coupling = p[3] * math.cos(x[1])
    if task.driven:
        momentum = ((p[0] + 2 * coupling) * x[2] + (p[1] + coupling) * x[3]) / math.sqrt(4 * p[0] * (p[4] + p[5]))
    else:
        momentum = ((p[1] + coupling) * x[2] + p[2] * x[3]) / math.sqrt(8 * p[2] * p[5])
    speed = x[2 + task.driven] * task.swing / 12
    return (
        (x[0] / (2 * math.pi) * _CELLS[0] + 0.5) % _CELLS[0],
        (x[1] / (2 * math.pi) * _CELLS[1] + 0.5) % _CELLS[1],
        (1 + momentum / math.sqrt(1 + momentum**2)) / 2 * _CELLS[2],
        (1 + speed / math.sqrt(1 + speed**2)) / 2 * _CELLS[3],
    )


@compiled
def _cell(a: float, b: float, c: float, d: float) -> int:
    angles = math.floor(a) % _CELLS[0] * _CELLS[1] + math.floor(b) % _CELLS[1]
    return (angles * _CELLS[2] + min(int(c), _CELLS[2] - 1)) * _CELLS[3] + min(int(d), _CELLS[3] - 1)


@compiled
def _grow(p: Array, task: Task) -> Array:
    """For each cell: its state; the torque and the seconds to its parent; its cost; its parent."""
    nodes = np.full((_CELLS[0] * _CELLS[1] * _CELLS[2] * _CELLS[3], 8), np.inf)
    dt, top = task.swing / _STEPS_PER_SWING, (math.pi if task.high[0] >= math.pi else -math.pi, 0.0, 0.0, 0.0)
    root = _cell(*_coordinates(p, task, top))
    for i, value in enumerate((*top, 0.0, 0.0, 0.0, -1.0)):
        nodes[root, i] = value
    queue = [(0.0, root)]
    while queue:
        cost, parent = heapq.heappop(queue)
        if cost > nodes[parent, _COST]:
            continue
        for level in _LEVELS:
            x, u = (nodes[parent, 0], nodes[parent, 1], nodes[parent, 2], nodes[parent, 3]), level * task.usual_torque
            # A path does not know its peak, so that is priced as if it lasted a swing.
            total, peak = cost, task.peak_torque * u * u / (task.usual_torque * task.swing)
            for steps in range(1, _LONGEST_EDGE):
                x = rk4(p, x, u * (1 - task.driven), u * task.driven, -dt)
                time = _DAWDLING if height(task, x[0], x[1]) > task.up else 1.0
                haste = max(abs(x[2]) / task.max_speed[0], abs(x[3]) / task.max_speed[1], 1.0) - 1
                beyond = max(task.low[0] - x[0], x[0] - task.high[0], task.low[1] - x[1], x[1] - task.high[1], 0.0)
                total += dt * (time + peak + running_cost(task, x, u) + _TRESPASS * task.scale * (haste + beyond))
                if not max(abs(x[2]), abs(x[3])) < _TOP_SPEED / task.swing:
                    break
                cell = _cell(*_coordinates(p, task, x))
                if cell != parent:
                    total += task.torque_rate * (u - nodes[parent, _TORQUE]) ** 2 / (10 * dt)
                    if total < nodes[cell, _COST]:
                        for i, value in enumerate((*x, u, steps * dt, total, float(parent))):
                            nodes[cell, i] = value
                        heapq.heappush(queue, (total, cell))
                        break
                    if steps > 1:
                        break
    return nodes


@compiled
def _neighbours(p: Array, task: Task, nodes: Array, x: State, reach: int) -> tuple[NDArray[np.int64], Array]:
    """The cells near a state that have a path, and what going by each would cost."""
    here, width = _coordinates(p, task, x), 2 * reach + 1
    cells, costs, found = np.empty(width**4, np.int64), np.empty(width**4), 0
    for n in range(width**4):
        a, b = here[0] + n % width - reach, here[1] + n // width % width - reach
        c, d = here[2] + n // width**2 % width - reach, here[3] + n // width**3 - reach
        if 0 <= c < _CELLS[2] and 0 <= d < _CELLS[3] and nodes[_cell(a, b, c, d), _COST] < np.inf:
            node = nodes[_cell(a, b, c, d)]
            there = _coordinates(p, task, (node[0], node[1], node[2], node[3]))
            angles = (wrap(node[0] - x[0]) ** 2 + wrap(node[1] - x[1]) ** 2) * (_CELLS[0] / (2 * math.pi)) ** 2
            distance = angles + (there[2] - here[2]) ** 2 + (there[3] - here[3]) ** 2 / 4
            cells[found], costs[found] = _cell(a, b, c, d), node[_COST] + _DETOUR * task.scale * task.swing * distance
            found += 1
    return cells[:found], costs[:found]


@compiled
def _path(task: Task, nodes: Array, cell: int, state: Array) -> tuple[Array, bool]:
    length, last = 1, cell
    while nodes[last, _PARENT] >= 0:
        length, last = length + 1, int(nodes[last, _PARENT])
    path, time, allowed = np.empty((length, 6)), 0.0, True
    for k in range(length):
        path[k, 0] = time
        for j in range(5):
            path[k, 1 + j] = nodes[cell, j]
        for j in range(2):
            before = path[k - 1, 1 + j] if k else state[j]
            path[k, 1 + j] = before + wrap(nodes[cell, j] - before)
            allowed &= min(task.low[j], state[j] - 0.5) < path[k, 1 + j] < max(task.high[j], state[j] + 0.5)
        time, cell = time + nodes[cell, _SECONDS], int(nodes[cell, _PARENT])
    for j in range(2):
        allowed &= task.low[j] <= path[-1, 1 + j] <= task.high[j]
    return path, allowed
