"""The heights of the ground around the robot, gathered from depth images. Ground that has moved away fades out."""

from math import floor, isnan, nan

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, flags, floats
from athletic.vectors import Quaternion, Vector, add, along, clip, dot, inverse, put, rotate, scale, sub, vector
from hardware_interface.camera import Depth, Lens, optical_pose, ray
from quadruped_locomotion.kinematics import Kinematics

CELL = 0.02
ROWS, COLUMNS = 96, 64
"""Cells along x and y, centred on the robot."""
LEVEL = 0.025
"""[m] within which two heights are those of one surface."""
RATE = 0.4
"""The share by which an image moves a cell's height and support."""
FORGOTTEN, NEW = 0.1, 0.3
LEG_RADIUS = 0.045
"""[m] A point this near to a thigh or a calf is taken to lie on it."""


class Memory(Record):
    """Cell (i, j) lies at (i, j) * CELL, and is kept at [i % ROWS, j % COLUMNS]."""

    heights: Array = floats(ROWS, COLUMNS)
    support: Array = floats(ROWS, COLUMNS)
    """From 0 to 1: the share of recent looks at the cell's centre that found it at that height."""
    rows: NDArray[np.int64] = flags(ROWS)
    """The i that each row now holds."""
    columns: NDArray[np.int64] = flags(COLUMNS)


@compiled
def cell(length: float) -> int:
    return floor(length / CELL + 0.5)


@compiled
def recentre(memory: Memory, position: Vector) -> None:
    """Forget the cells that the robot has left behind."""
    for i in range(cell(position[0]) - ROWS // 2, cell(position[0]) + ROWS // 2):
        if memory.rows[i % ROWS] != i:
            memory.rows[i % ROWS] = i
            for column in range(COLUMNS):
                memory.support[i % ROWS, column] = 0.0
    for j in range(cell(position[1]) - COLUMNS // 2, cell(position[1]) + COLUMNS // 2):
        if memory.columns[j % COLUMNS] != j:
            memory.columns[j % COLUMNS] = j
            for row in range(ROWS):
                memory.support[row, j % COLUMNS] = 0.0


@compiled
def points_seen(
    lens: Lens, image: Depth, position: Vector, attitude: Quaternion, legs: Kinematics, radius: float
) -> Array:
    """(height, width, 3), given the root link's pose and the legs'. NaN at holes, and within `radius` of a leg."""
    origin, facing = optical_pose(lens, position, attitude)
    right, down, ahead = _axes(facing)
    bones, (height, width) = np.empty((4, 3, 3)), image.shape
    for leg in range(4):
        for joint in range(3):
            point = vector(legs.origins[leg, joint + 1] if joint < 2 else legs.feet[leg])
            put(bones[leg, joint], rotate(inverse(facing), sub(add(position, rotate(attitude, point)), origin)))
    seen = np.empty((height, width, 3))
    for row in range(height):
        for column in range(width):
            depth = image[row, column]
            point = scale(ray(lens, row, column), depth)
            if lens.camera.near < depth < lens.camera.far and not _on_a_leg(bones, point, radius):
                point = along(along(along(origin, right, point[0]), down, point[1]), ahead, point[2])
            else:
                point = nan, nan, nan
            seen[row, column, 0], seen[row, column, 1], seen[row, column, 2] = point
    return seen


@compiled
def remember(
    memory: Memory, lens: Lens, image: Depth, position: Vector, attitude: Quaternion, legs: Kinematics
) -> None:
    """Take in an image, given the root link's pose and the legs' when it was taken."""
    recentre(memory, position)
    (origin, facing), (height, width) = optical_pose(lens, position, attitude), image.shape
    (right, down, ahead), seen = _axes(facing), points_seen(lens, image, position, attitude, legs, LEG_RADIUS)
    for row in range(height):
        for column in range(width):
            if not isnan(seen[row, column, 2]):
                _propose(memory, (seen[row, column, 0], seen[row, column, 1], seen[row, column, 2]))
    for row in range(ROWS):
        for column in range(COLUMNS):
            if memory.support[row, column] < FORGOTTEN:
                continue
            top = memory.heights[row, column]
            offset = sub((memory.rows[row] * CELL, memory.columns[column] * CELL, top), origin)
            nearness = 1 / dot(offset, ahead)
            u = lens.centre[0] + lens.focal[0] * dot(offset, right) * nearness + 0.5
            v = lens.centre[1] + lens.focal[1] * dot(offset, down) * nearness + 0.5
            if nearness > 0 and 0 <= u < width and 0 <= v < height:
                # A hole tells nothing, and nor does something higher that hides the cell.
                rise = seen[int(v), int(u), 2] - top
                if rise < LEVEL:
                    found = rise > -LEVEL
                    memory.support[row, column] += RATE * (found - memory.support[row, column])
                    memory.heights[row, column] += RATE * rise * found


@compiled
def _axes(facing: Quaternion) -> tuple[Vector, Vector, Vector]:
    return rotate(facing, (1.0, 0.0, 0.0)), rotate(facing, (0.0, 1.0, 0.0)), rotate(facing, (0.0, 0.0, 1.0))


@compiled
def _propose(memory: Memory, point: Vector) -> None:
    """Offer a point's height to the four cells around it. A look at each one's centre then confirms it, or not."""
    first, second = floor(point[0] / CELL), floor(point[1] / CELL)
    for i in range(first, first + 2):
        for j in range(second, second + 2):
            row, column = i % ROWS, j % COLUMNS
            vacant = memory.support[row, column] < FORGOTTEN or point[2] > memory.heights[row, column] + LEVEL
            if vacant and memory.rows[row] == i and memory.columns[column] == j:
                memory.heights[row, column], memory.support[row, column] = point[2], NEW


@compiled
def _on_a_leg(bones: Array, point: Vector, radius: float) -> bool:
    """`bones` holds each leg's hip, knee and foot."""
    for leg in range(4):
        for bone in range(2):
            start = bones[leg, bone, 0], bones[leg, bone, 1], bones[leg, bone, 2]
            axis = sub((bones[leg, bone + 1, 0], bones[leg, bone + 1, 1], bones[leg, bone + 1, 2]), start)
            offset = sub(point, start)
            offset = along(offset, axis, -clip(dot(offset, axis) / dot(axis, axis), 0.0, 1.0))
            if dot(offset, offset) < radius**2:
                return True
    return False
