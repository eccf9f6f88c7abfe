"""The form `memory`: score the cells of the height memory around each nominal foothold, and step on the best.

The encoder codes the patch of ground around one cell. The head weighs that code against the detour, and steers the
body after its feet. Right legs see their patches mirrored, so that all four share the weights.
"""

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent, encode
from athletic.records import Record, floats
from athletic.vectors import clip, put, sub, vector
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import COMMITTED, PERIOD, SWING_HEIGHT, Stride, conclude, follow
from quadruped_locomotion.sight.memory import CELL, COLUMNS, ROWS, Memory, cell, recentre

ALONG, ACROSS = (-7, -5, -3, -2, -1, 0, 1, 2, 3, 5, 7), (-4, -2, -1, 0, 1, 2, 4)
"""The cells of a patch, counted from its centre."""
PATCH = len(ALONG) * len(ACROSS) + 1
"""The last number is the centre's height above the leg's footprint."""
DEEP = 0.15
"""[m] A height in a patch is in this unit, from -1 to 1. What has not been seen counts as -1."""
SEARCH = (9, 5)
"""Cells on either side of the nominal foothold that are tried, along and across."""
CORRECTION = 2
"""Cells by which a decision may move the foothold of a leg that is in the air."""
CLIMB = 0.2
"""[m] above or below its footprint, beyond which a leg cannot step."""
AHEAD, BESIDE, ENOUGH = (0.2, 0.65), 0.2, 10
"""The robot walks on only while it knows of so many cells to step on, so far in m before and beside its shoulders."""
TERMS = 13
"""The head's weights besides those on the code."""


class Choices(Record):
    patches: Array = floats(4, PATCH)
    """Around each leg's foothold, when that was last chosen."""
    detours: Array = floats(4, 2)
    """From the nominal foothold to the chosen one, in dm."""


@compiled
def read_patch(memory: Memory, i: int, j: int, leg: int, footprint: float, patch: Floats) -> None:
    top, side, k = memory.heights[i % ROWS, j % COLUMNS], 1 - 2 * (leg % 2), 0
    for along in ALONG:
        row = (i + along) % ROWS
        for across in ACROSS:
            column = (j + side * across) % COLUMNS
            patch[k] = memory.support[row, column] * (clip((memory.heights[row, column] - top) / DEEP, -1, 1) + 1) - 1
            k += 1
    patch[k] = clip((top - footprint) / DEEP, -1, 1)


@compiled
def decide(
    stride: Stride,
    memory: Memory,
    choices: Choices,
    agent: Agent,
    estimate: Estimate,
    joints: Array,
    phases: Array,
    go: bool,
) -> None:
    """Fill in `stride.decision`."""
    follow(stride, estimate, joints, phases)
    recentre(memory, vector(stride.position))
    gains, detours = agent.head[-TERMS:], choices.detours
    # Two decisions before lift-off, the planner's horizon begins to reach the landing.
    soon = -2 * PERIOD / ((1 - stride.duty) * stride.period)
    for leg in range(4):
        if stride.swung[leg] < soon:
            put(stride.footholds[leg], vector(stride.nominal[leg]))
        elif stride.swung[leg] < COMMITTED:
            _choose(stride, memory, choices, agent, leg)
            step = sub(vector(stride.footholds[leg]), vector(stride.footprints[leg]))
            stride.decision.swing_heights[leg] = SWING_HEIGHT + 0.02 * gains[5] + 0.2 * gains[6] * abs(step[2])
    front, rear = 0.5 * (detours[0] + detours[1]), 0.5 * (detours[2] + detours[3])
    forward = 0.05 * gains[7] + 0.1 * (gains[8] * front[0] + gains[9] * rear[0])
    left, turning = 0.1 * (1 + gains[10]) * (front[1] + rear[1]), 0.3 * gains[11] * (front[1] - rear[1])
    conclude(stride, (forward, left, turning), go and _way_is_open(stride, memory))


@compiled
def _can_bear(memory: Memory, i: int, j: int, footprint: float) -> bool:
    row, column = i % ROWS, j % COLUMNS
    return memory.support[row, column] > 0.5 and abs(memory.heights[row, column] - footprint) < CLIMB


@compiled
def _way_is_open(stride: Stride, memory: Memory) -> bool:
    x, y, count = stride.position[0] + stride.body.stance_feet[0, 0], stride.position[1], 0
    for i in range(cell(x + AHEAD[0]), cell(x + AHEAD[1])):
        for j in range(cell(y - BESIDE), cell(y + BESIDE)):
            count += _can_bear(memory, i, j, 0.5 * (stride.footprints[0, 2] + stride.footprints[1, 2]))
    return count >= ENOUGH


@compiled
def _choose(stride: Stride, memory: Memory, choices: Choices, agent: Agent, leg: int) -> None:
    """If no cell is within reach, the foothold stays what it was."""
    nominal, gains, airborne = vector(stride.nominal[leg]), agent.head[-TERMS:], stride.swung[leg] >= 0
    middle, (rows, columns) = (
        (vector(stride.footholds[leg]), (CORRECTION, CORRECTION)) if airborne else (nominal, SEARCH)
    )
    cells: NDArray[np.int64] = np.empty(((2 * rows + 1) * (2 * columns + 1), 2), np.int64)
    patches, count = np.empty((len(cells), PATCH), np.float32), 0
    for i in range(cell(middle[0]) - rows, cell(middle[0]) + rows + 1):
        for j in range(cell(middle[1]) - columns, cell(middle[1]) + columns + 1):
            if _can_bear(memory, i, j, nominal[2]):
                read_patch(memory, i, j, leg, nominal[2], patches[count])
                cells[count, 0], cells[count, 1], count = i, j, count + 1
    codes, best = encode(agent, patches[:count]), -np.inf
    side, end, partner = 1 - 2 * (leg % 2), 1 - 2 * (leg // 2), choices.detours[3 - leg]
    for k in range(count):
        i, j = cells[k, 0], cells[k, 1]
        x, y = 10 * (i * CELL - nominal[0]), 10 * (j * CELL - nominal[1])
        score = 0.2 * ((gains[0] + gains[1] * end) * x + gains[2] * side * y + gains[12] * x * partner[0])
        score -= 0.4 * (np.exp(gains[3]) * x * x + np.exp(gains[4]) * y * y)
        for unit in range(codes.shape[1]):
            score += agent.head[unit] * codes[k, unit]
        if score > best:
            best, choices.detours[leg, 0], choices.detours[leg, 1] = score, x, y
            put(stride.footholds[leg], (i * CELL, j * CELL, memory.heights[i % ROWS, j % COLUMNS]))
            for n in range(PATCH):
                choices.patches[leg, n] = patches[k, n]
