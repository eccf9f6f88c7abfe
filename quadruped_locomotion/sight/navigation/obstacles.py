"""Points of the obstacles that the cameras have shown, in odom. One that a later image sees through is forgotten."""

from math import cos, floor, hypot, inf, sin

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, flags, floats
from athletic.vectors import clip, inverse, put, quaternion, rotate, sub, vector
from hardware_interface.camera import Depth, Lens, optical_pose
from quadruped_locomotion.kinematics import pose_legs
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import Stride
from quadruped_locomotion.sight.memory import points_seen
from quadruped_locomotion.sight.navigation.route import FLANK, SPINE

CELL, CELLS = 0.05, 64
STEP, HEADROOM = 0.04, 0.6
"""[m] Whatever is further than a step above or below the floor, and not overhead, is an obstacle."""
LEG_MARGIN = 0.08
"""[m] around a leg in which nothing counts. It is generous, since one stray point would block the way."""
THROUGH = 0.03
"""[m] by which the four pixels around a point must all reach beyond it, for it to be forgotten."""
BUFFER, BRAKING = 0.07, 0.4
"""No part of the robot is sent nearer to a point than `BUFFER` m, or at a speed that gets there in `BRAKING` s."""


class Obstacles(Record):
    """The latest point in each square cell. Cells that are a multiple of `CELLS` apart share a place."""

    points: Array = floats(CELLS * CELLS, 3)
    known: NDArray[np.int64] = flags(CELLS * CELLS)


@compiled
def notice(obstacles: Obstacles, stride: Stride, lens: Lens, image: Depth, estimate: Estimate, joints: Array) -> None:
    """Take in an image, given the estimate and the joints of when it was taken. The floor is at the lowest foot."""
    position, attitude, ground = vector(estimate.position), quaternion(estimate.orientation), inf
    pose_legs(stride.body, joints, stride.legs)
    for leg in range(4):
        ground = min(ground, position[2] + rotate(attitude, vector(stride.legs.feet[leg]))[2] - stride.body.foot_radius)
    (origin, facing), (height, width) = optical_pose(lens, position, attitude), image.shape
    for place in range(CELLS * CELLS):
        if obstacles.known[place]:
            x, y, depth = rotate(inverse(facing), sub(vector(obstacles.points[place]), origin))
            u, v = lens.centre[0] + lens.focal[0] * x / depth, lens.centre[1] + lens.focal[1] * y / depth
            if depth > 0 and 0 <= u < width - 1 and 0 <= v < height - 1:
                row, column, through = int(v), int(u), True
                for corner in range(4):
                    through = through and depth + THROUGH < image[row + corner // 2, column + corner % 2] < inf
                obstacles.known[place] = not through
    seen = points_seen(lens, image, position, attitude, stride.legs, LEG_MARGIN)
    for row in range(height):
        for column in range(width):
            x, y, z = seen[row, column, 0], seen[row, column, 1], seen[row, column, 2]
            if abs(z - ground) > STEP and z - ground < HEADROOM:
                place = floor(x / CELL) % CELLS * CELLS + floor(y / CELL) % CELLS
                put(obstacles.points[place], (x, y, z))
                obstacles.known[place] = True


@compiled
def nearby(obstacles: Obstacles, position: Array, reach: float) -> Array:
    """(n, 2): the offsets from a position to the points within reach of it, seen from above."""
    offsets, count = np.empty((CELLS * CELLS, 2)), 0
    for place in range(CELLS * CELLS):
        if obstacles.known[place]:
            x, y = obstacles.points[place, 0] - position[0], obstacles.points[place, 1] - position[1]
            if hypot(x, y) < reach:
                offsets[count, 0], offsets[count, 1], count = x, y, count + 1
    return offsets[:count]


@compiled
def keep_clear(offsets: Array, yaw: float, velocity: Array) -> None:
    """Take out of a velocity what would bring the body too near to these points. Zero stays zero."""
    c, s = cos(yaw), sin(yaw)
    for _ in range(3):
        for point in range(len(offsets)):
            x, y = c * offsets[point, 0] + s * offsets[point, 1], c * offsets[point, 1] - s * offsets[point, 0]
            lever = clip(x, -SPINE, SPINE)
            gap = hypot(x - lever, y) + 1e-9
            ahead, left = (x - lever) / gap, y / gap
            approach = ahead * velocity[0] + left * (velocity[1] + lever * velocity[2])
            # This is the least change, where turning counts as the speed that it gives the ends of the body.
            excess = max(approach - max(gap - FLANK - BUFFER, 0.0) / BRAKING, 0.0) / (1 + (left * lever / SPINE) ** 2)
            velocity[0], velocity[1] = velocity[0] - excess * ahead, velocity[1] - excess * left
            velocity[2] -= excess * left * lever / SPINE**2
