"""Depth images of a MuJoCo scene, the robot's own links included. Rays are cast in compiled code, with no OpenGL."""

from math import ceil, floor, inf, sqrt
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.vectors import Vector, along, dot, quaternion, rotate, sub, vector
from hardware_interface.camera import Camera, Depth, Lens, make_lens, optical_pose

PLANE, SPHERE, CYLINDER = (int(getattr(mujoco.mjtGeom, f"mjGEOM_{name}")) for name in ("PLANE", "SPHERE", "CYLINDER"))
JUMP = 0.1
"""Neighbouring pixels lie on either side of an edge if their depths differ by this share."""


class Scene(NamedTuple):
    """Views of a simulation's arrays, which follow it as it runs. Shapes other than the three above show as boxes."""

    kinds: NDArray[np.int32]
    halves: Array
    """(geoms, 3): half the size of each one's bounding box."""
    positions: Array
    rotations: Array
    root_position: Array
    root_attitude: Array


def make_scene(model: mujoco.MjModel, data: mujoco.MjData) -> Scene:
    halves = model.geom_aabb[:, 3:].copy()
    return Scene(model.geom_type, halves, data.geom_xpos, data.geom_xmat, data.xpos[1], data.xquat[1])


@compiled
def render(scene: Scene, lens: Lens, image: Depth) -> None:
    """Fill in the true depths; infinite where there is nothing. Each shape is tried only on the pixels around it."""
    origin, attitude = optical_pose(lens, vector(scene.root_position), quaternion(scene.root_attitude))
    right, down = rotate(attitude, (1.0, 0.0, 0.0)), rotate(attitude, (0.0, 1.0, 0.0))
    ahead = rotate(attitude, (0.0, 0.0, 1.0))
    height, width = image.shape
    for row in range(height):
        for column in range(width):
            image[row, column] = inf
    for geom in range(len(scene.kinds)):
        kind, half, matrix = scene.kinds[geom], vector(scene.halves[geom]), scene.rotations[geom]
        # From here on all is in the shape's own frame.
        eye = _into(matrix, sub(origin, vector(scene.positions[geom])))
        x, y, z = _into(matrix, right), _into(matrix, down), _into(matrix, ahead)
        columns, rows = (0, width), (0, height)
        if kind != PLANE:
            nearest = max(-dot(eye, z) - _extent(half, z), lens.camera.near)
            furthest = min(-dot(eye, z) + _extent(half, z), lens.camera.far)
            if nearest > furthest:
                continue
            columns = _span(-dot(eye, x), _extent(half, x), nearest, furthest, lens.focal[0], width)
            rows = _span(-dot(eye, y), _extent(half, y), nearest, furthest, lens.focal[1], height)
        for row in range(rows[0], rows[1]):
            line = along(z, y, (row - lens.centre[1]) / lens.focal[1])
            for column in range(columns[0], columns[1]):
                depth = _hit(kind, half, eye, along(line, x, (column - lens.centre[0]) / lens.focal[0]))
                image[row, column] = min(image[row, column], depth)


@compiled
def photograph(scene: Scene, lens: Lens, random: np.random.Generator, image: Depth) -> None:
    """Fill in what the camera measures, with its range, noise and holes."""
    render(scene, lens, image)
    camera, (height, width) = lens.camera, image.shape
    for row in range(height):
        for column in range(width):
            depth = image[row, column]
            beside, below = image[row, min(column + 1, width - 1)], image[min(row + 1, height - 1), column]
            edge = max(abs(beside - depth), abs(below - depth)) > JUMP * depth
            seen = camera.near < depth < camera.far and random.random() >= camera.holes + edge * camera.edge_holes
            image[row, column] = max(depth + camera.noise * random.standard_normal(), 0.0) if seen else 0.0


@compiled
def _into(matrix: Array, a: Vector) -> Vector:
    return (
        matrix[0] * a[0] + matrix[3] * a[1] + matrix[6] * a[2],
        matrix[1] * a[0] + matrix[4] * a[1] + matrix[7] * a[2],
        matrix[2] * a[0] + matrix[5] * a[1] + matrix[8] * a[2],
    )


@compiled
def _extent(half: Vector, axis: Vector) -> float:
    return half[0] * abs(axis[0]) + half[1] * abs(axis[1]) + half[2] * abs(axis[2])


@compiled
def _span(middle: float, extent: float, nearest: float, furthest: float, focal: float, size: int) -> tuple[int, int]:
    """The range of pixels along one axis in which a box that is aligned with the camera may show."""
    low, high, centre = middle - extent, middle + extent, 0.5 * (size - 1)
    first = centre + focal * min(low / nearest, low / furthest)
    last = centre + focal * max(high / nearest, high / furthest)
    return max(ceil(first), 0), min(floor(last) + 1, size)


@compiled
def _hit(kind: int, half: Vector, eye: Vector, direction: Vector) -> float:
    """The multiple of `direction` at which a ray enters a shape; infinite if it misses, or starts inside."""
    if kind == PLANE:
        return -eye[2] / direction[2] if direction[2] < 0 < eye[2] else inf
    enters, leaves, rounded = -inf, inf, kind in (SPHERE, CYLINDER)
    if rounded:
        flat = 1.0 if kind == SPHERE else 0.0
        start, heading = (eye[0], eye[1], flat * eye[2]), (direction[0], direction[1], flat * direction[2])
        a, b = dot(heading, heading) + 1e-30, dot(start, heading)
        square = b * b - a * (dot(start, start) - half[0] * half[0])
        if square < 0:
            return inf
        enters, leaves = (-b - sqrt(square)) / a, (-b + sqrt(square)) / a
    else:
        enters, leaves = _slab(enters, leaves, half[0], eye[0], direction[0])
        enters, leaves = _slab(enters, leaves, half[1], eye[1], direction[1])
    enters, leaves = _slab(enters, leaves, half[2], eye[2], direction[2])
    return enters if 0 < enters <= leaves else inf


@compiled
def _slab(enters: float, leaves: float, half: float, start: float, step: float) -> tuple[float, float]:
    rate = 1 / step
    one, other = (-half - start) * rate, (half - start) * rate
    return max(enters, min(one, other)), min(leaves, max(one, other))


class SimulatedCamera:
    """A camera on the robot in a running simulation."""

    def __init__(self, camera: Camera, model: mujoco.MjModel, data: mujoco.MjData, random: np.random.Generator) -> None:
        self.lens, self._shape = make_lens(camera), camera.shape
        self._scene, self._random = make_scene(model, data), random
        self.take()  # compiles now, and not at the first real image

    def take(self) -> Depth:
        image = np.empty(self._shape, np.float32)
        photograph(self._scene, self.lens, self._random, image)
        return image
