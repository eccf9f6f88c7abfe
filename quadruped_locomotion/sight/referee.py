"""Judging a crossing, on the simulator's truth."""

from math import inf, sqrt
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, flags, floats
from athletic.vectors import clip, quaternion, roll_pitch_yaw
from quadruped_locomotion.courses import BRINK
from quadruped_locomotion.simulation import FALLEN_TILT, Simulation, Wiring

NEARBY = 0.2
"""[m] A foot has dropped once its centre is below the top of the nearest stone and of all others this near."""
SAFE, LOST = 0.07, -0.03
"""[m] from a foot to its stone's edge, at which a footfall's risk is 0 and 1."""
RISK_COST = 0.05
"""[m] of progress that a footfall costs, times the square of its risk."""


class Score(Record):
    course: float
    progress: float
    """Of the trunk beyond the brink, in m, up to the course's length. It starts below zero."""
    fell: bool
    dropped: bool
    standing: NDArray[np.int64] = flags(4)
    risks: Array = floats(4)
    """The highest so far, in each leg's present or last stance."""
    landed: NDArray[np.int64] = flags(4)
    lifted: NDArray[np.int64] = flags(4)
    """Whether a stance has begun, and ended, in the last period."""


class Truth(NamedTuple):
    qpos: Array
    positions: Array
    halves: Array
    feet: NDArray[np.int64]
    stones: NDArray[np.int64]
    """These two are rows of the two before."""


def make_truth(simulation: Simulation) -> Truth:
    model, data = simulation.backend.model, simulation.backend.data
    feet = [model.body(name).geomadr[0] for name in simulation.robot.settings.feet]
    stones = np.flatnonzero((model.geom_group == 0) & (model.geom_type == mujoco.mjtGeom.mjGEOM_BOX))
    return Truth(data.qpos, data.geom_xpos, model.geom_size, np.array(feet, np.int64), stones)


@compiled
def judge(score: Score, truth: Truth, swinging: NDArray[np.int64], wires: Wiring) -> tuple[float, bool, bool]:
    """Bring the score up to date after a period. Gives its reward, and whether the robot has failed, and crossed."""
    roll, pitch, _ = roll_pitch_yaw(quaternion(truth.qpos[3:]))
    score.fell = wires.fell or not max(abs(roll), abs(pitch)) < FALLEN_TILT
    progress = min(truth.qpos[0] - BRINK, score.course)
    reward, score.progress = progress - score.progress, progress
    for leg in range(4):
        margin, dropped = footing(truth, leg)
        standing = dropped or not swinging[leg]
        score.landed[leg], score.lifted[leg] = standing > score.standing[leg], standing < score.standing[leg]
        score.standing[leg], score.dropped = standing, score.dropped or dropped
        if standing:
            before = 0.0 if score.landed[leg] else score.risks[leg]
            score.risks[leg] = 1.0 if dropped else clip((SAFE - margin) / (SAFE - LOST), before, 1.0)
            reward -= RISK_COST * (score.risks[leg] ** 2 - before**2)
    failed = score.fell or score.dropped
    return reward, failed, progress >= score.course and not failed


@compiled
def footing(truth: Truth, leg: int) -> tuple[float, bool]:
    """How far a foot is inside the edge of a stone, seen from above, and whether it has dropped."""
    foot, margin, nearest, lowest = truth.feet[leg], -inf, inf, inf
    for stone in truth.stones:
        x = abs(truth.positions[foot, 0] - truth.positions[stone, 0]) - truth.halves[stone, 0]
        y = abs(truth.positions[foot, 1] - truth.positions[stone, 1]) - truth.halves[stone, 1]
        inside, top = (
            -sqrt(x * x + y * y) if min(x, y) > 0 else -max(x, y),
            truth.positions[stone, 2] + truth.halves[stone, 2],
        )
        if inside > margin:
            margin, nearest = inside, top
        if inside > -NEARBY:
            lowest = min(lowest, top)
    return margin, truth.positions[foot, 2] < min(nearest, lowest)
