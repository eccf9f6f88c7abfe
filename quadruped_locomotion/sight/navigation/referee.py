"""Judging a walk to a goal, on the simulator's truth."""

from collections.abc import Sequence
from math import cos, hypot, inf, sin
from typing import NamedTuple

import mujoco
import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record
from athletic.vectors import clip, quaternion, roll_pitch_yaw
from hardware_interface.mujoco_world import Box
from quadruped_locomotion.sight.interface import PERIOD
from quadruped_locomotion.sight.navigation.route import FLANK, SPINE
from quadruped_locomotion.simulation import FALLEN_TILT, Wiring

REACHED = 0.3
"""[m] from the trunk's centre to the goal."""
MARGIN = 0.1
"""[m] that the shortest way keeps from obstacles. The trunk's centre never comes as near."""
SAFE = 0.25
"""[m] between the robot and an obstacle, at which the risk is 0."""
TIME_COST, RISK_COST, FAILURE_COST = 0.05, 0.5, 2.0
"""[m] of progress: per s, per s times the square of the risk, and for a collision or a fall."""


class Tally(Record):
    distance: float
    """[m] along the shortest way to the goal."""
    risk: float
    """From 0 to 1, at which the robot touches an obstacle."""
    fell: bool
    collided: bool


class FloorPlan(NamedTuple):
    footprints: Array
    """(obstacles, 4): x and y of the centre, and half the length and width."""
    corners: Array
    """(n, 3): x, y and the distance that is left, of each point at which the shortest way may bend. The goal leads."""


def make_plan(boxes: Sequence[Box], goal: tuple[float, float]) -> FloorPlan:
    footprints = np.array([(*box.centre[:2], box.size[0] / 2, box.size[1] / 2) for box in boxes])
    signs = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])[:, None]
    points = np.vstack([goal, *(footprints[:, :2] + signs * (footprints[:, 2:] + MARGIN + 1e-6))])
    plan = FloorPlan(footprints, np.column_stack([points, [0.0] + [inf] * (len(points) - 1)]))
    before = None
    while before != (before := plan.corners[:, 2].tolist()):
        for corner in plan.corners:
            corner[2] = way_left(plan, corner[0], corner[1])
    return plan


@compiled
def way_left(plan: FloorPlan, x: float, y: float) -> float:
    """The length of the shortest way from a point to the goal; infinite if there is none."""
    shortest = inf
    for corner in plan.corners:
        length = corner[2] + hypot(corner[0] - x, corner[1] - y)
        if length < shortest and _in_sight(plan.footprints, x, y, corner[0] - x, corner[1] - y):
            shortest = length
    return shortest


@compiled
def _in_sight(footprints: Array, x: float, y: float, dx: float, dy: float) -> bool:
    """A segment misses a rectangle if one of their three axes separates them."""
    for box in footprints:
        u, v, a, b = x + dx / 2 - box[0], y + dy / 2 - box[1], box[2] + MARGIN, box[3] + MARGIN
        if abs(u) < a + abs(dx) / 2 and abs(v) < b + abs(dy) / 2 and abs(u * dy - v * dx) < a * abs(dy) + b * abs(dx):
            return False
    return True


def add_bumpers(spec: mujoco.MjSpec) -> None:
    """After all other sensors, one for each obstacle, which counts the contacts with it."""
    for index, geom in enumerate(spec.worldbody.geoms[1:]):
        geom.name = f"obstacle/{index}"
        watched = {"objtype": mujoco.mjtObj.mjOBJ_GEOM, "objname": geom.name}
        spec.add_sensor(type=mujoco.mjtSensor.mjSENS_CONTACT, intprm=[1, 0, 1], **watched)


@compiled
def judge(tally: Tally, plan: FloorPlan, qpos: Array, bumps: Array, wires: Wiring) -> tuple[float, bool, bool]:
    """Bring the tally up to date after a period. Gives its reward, and whether the robot has failed, and arrived."""
    roll, pitch, yaw = roll_pitch_yaw(quaternion(qpos[3:]))
    for count in bumps:
        tally.collided = tally.collided or count > 0
    # The simulation takes any touch of the trunk for a fall.
    tally.fell = (wires.fell and not tally.collided) or not max(abs(roll), abs(pitch)) < FALLEN_TILT
    failed, clearance = tally.fell or tally.collided, inf
    for box in plan.footprints:
        for k in range(-2, 3):
            x, y = qpos[0] + k / 2 * SPINE * cos(yaw), qpos[1] + k / 2 * SPINE * sin(yaw)
            gap = hypot(max(abs(x - box[0]) - box[2], 0.0), max(abs(y - box[1]) - box[3], 0.0))
            clearance = min(clearance, gap - FLANK)
    tally.risk = 1.0 if failed else clip(1 - clearance / SAFE, 0.0, 1.0)
    reward = -PERIOD * (TIME_COST + RISK_COST * tally.risk**2) - FAILURE_COST * failed
    distance, away = way_left(plan, qpos[0], qpos[1]), hypot(qpos[0] - plan.corners[0, 0], qpos[1] - plan.corners[0, 1])
    if distance < inf:
        reward, tally.distance = reward + tally.distance - distance, distance
    return reward, failed, away < REACHED and not failed
