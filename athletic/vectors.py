"""Vectors and rotations for compiled code, as tuples, which cost no allocation. Quaternions are (w, x, y, z)."""

from math import asin, atan2, cos, sin, sqrt

from athletic.arrays import Array
from athletic.compiled import compiled

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
GRAVITY = 9.81


@compiled
def vector(source: Array) -> Vector:
    """The first three elements of an array."""
    return source[0], source[1], source[2]


@compiled
def quaternion(source: Array) -> Quaternion:
    """The first four elements of an array, scaled to unit length."""
    size = sqrt(source[0] * source[0] + source[1] * source[1] + source[2] * source[2] + source[3] * source[3])
    return source[0] / size, source[1] / size, source[2] / size, source[3] / size


@compiled
def put(target: Array, values: tuple[float, ...]) -> None:
    """Write a tuple to the start of an array."""
    for i in range(len(values)):
        target[i] = values[i]


@compiled
def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@compiled
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@compiled
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def scale(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def along(a: Vector, b: Vector, factor: float) -> Vector:
    """a + b * factor."""
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def shorten(a: Vector, length: float) -> Vector:
    """The vector, cut to the length if it is longer."""
    size = sqrt(dot(a, a))
    return scale(a, length / size) if size > length else a


@compiled
def times(matrix: Array, a: Vector) -> Vector:
    """A (3, 3) matrix times a vector."""
    return dot(vector(matrix[0]), a), dot(vector(matrix[1]), a), dot(vector(matrix[2]), a)


@compiled
def turn(a: Vector, yaw: float) -> Vector:
    """Rotate about z."""
    c, s = cos(yaw), sin(yaw)
    return c * a[0] - s * a[1], s * a[0] + c * a[1], a[2]


@compiled
def rotate(q: Quaternion, a: Vector) -> Vector:
    axis = (q[1], q[2], q[3])
    twice = scale(cross(axis, a), 2.0)
    return add(along(a, twice, q[0]), cross(axis, twice))


@compiled
def inverse(q: Quaternion) -> Quaternion:
    return q[0], -q[1], -q[2], -q[3]


@compiled
def compose(p: Quaternion, q: Quaternion) -> Quaternion:
    """The rotation that applies q, then p."""
    return (
        p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3],
        p[0] * q[1] + p[1] * q[0] + p[2] * q[3] - p[3] * q[2],
        p[0] * q[2] - p[1] * q[3] + p[2] * q[0] + p[3] * q[1],
        p[0] * q[3] + p[1] * q[2] - p[2] * q[1] + p[3] * q[0],
    )


@compiled
def rotation(axis: Vector, amount: float) -> Quaternion:
    """The rotation whose rotation vector is axis * amount."""
    size = sqrt(dot(axis, axis)) + 1e-30
    factor = sin(0.5 * size * amount) / size
    return cos(0.5 * size * amount), axis[0] * factor, axis[1] * factor, axis[2] * factor


@compiled
def roll_pitch_yaw(q: Quaternion) -> Vector:
    """Angles about the fixed x, y and z axes, as in REP 103."""
    w, x, y, z = q
    return (
        atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
        asin(clip(2 * (w * y - z * x), -1.0, 1.0)),
        atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
    )
