"""The robot as five links pinned at the stance foot: the small form of `model` that optimiser and controller use.

Links are torso, swing thigh, swing shin, stance thigh and stance shin, each with its absolute angle θ. Every point of
the robot is a weighted sum of the directions `d(θ) = (-sin θ, -cos θ)`, and the weights come from the Pinocchio model.

`loads` and `follow` are plain arithmetic on the first index of their arguments. The same lines therefore run on
CasADi symbols, on a whole mesh of numbers at once, and compiled.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compilable
from biped_preference.model import FEET, JOINTS, HybridModel, armature

TO_LINKS = np.array([[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 1, 1, 0, 0], [1, 0, 0, 1, 0], [1, 0, 0, 1, 1]], float)
"""Link angles from (pitch, swing hip, swing knee, stance hip, stance knee)."""
OTHER_LINKS = [0, 3, 4, 1, 2]
"""Exchanges the legs in an array of five link values."""
MOMENT, FORCE_X, FORCE_Z = 4, 5, 6
"""Rows of a load, after the four joint torques: the moment at the stance foot, and the ground force."""


class Chain(NamedTuple):
    coupling: Array
    """(5, 5): the mass-weighted products of the links' weights, in kg m²."""
    first_moment: Array
    """(5,): the weights of the centre of mass, times the mass."""
    inertia: Array
    """(5,): of each link about its own centre of mass."""
    armature: float
    mass: float
    gravity: float
    points: Array
    """(6, 5): the weights of the torso's top, the hip, the swing knee and foot, and the stance knee and foot."""
    thigh: float
    shin: float


TOP, HIP, SWING_FOOT = 0, 1, 3
"""Rows of `Chain.points`."""


@cache
def chain() -> Chain:
    """The constants of the shipped URDF."""
    model = HybridModel().model
    torso, thigh = (-model.jointPlacements[model.getJointId(name)].translation[2] for name in JOINTS[:2])
    shin = -model.frames[model.getFrameId(FEET[0])].placement.translation[2]
    along = np.diag([torso, thigh, shin, thigh, shin])
    hip = -along[3] - along[4]
    points = np.array([hip - along[0], hip, hip + along[1], hip + along[1] + along[2], hip + along[3], np.zeros(5)])
    links = list(model.inertias)[1:]
    centres = points[[0, 1, 2, 1, 4]] + np.diag([-link.lever[2] for link in links])
    masses = np.array([link.mass for link in links])
    inertia = np.array([link.inertia[1, 1] for link in links])
    coupling, gravity = centres.T * masses @ centres, -model.gravity.linear[2]
    return Chain(coupling, masses @ centres, inertia, armature(), masses.sum(), gravity, points, thigh, shin)


@compilable
def hip_advance(robot: Chain, pitch: Any, hip: Any, knee: Any) -> Any:
    """The phase variable: how far the hip is ahead of the foot of the leg with these angles, linearised, in m."""
    return (robot.thigh + robot.shin) * (pitch + hip) + robot.shin * knee


@compilable
def link_angles(robot: Chain, advance: Any, joints: Any, out: Any) -> None:
    """Fill `out` (5,) from the phase variable and the joints (4,). It is linear, so it serves for rates too."""
    out[0] = (advance - robot.shin * joints[3]) / (robot.thigh + robot.shin) - joints[2]
    out[1], out[3] = out[0] + joints[0], out[0] + joints[2]
    out[2], out[4] = out[1] + joints[1], out[3] + joints[3]


@compilable
def loads(robot: Chain, sin: Any, cos: Any, rate: Any, acceleration: Any, base_x: Any, base_z: Any, out: Any) -> None:
    """Fill `out` (7,) with the load that a motion of the links takes while the foot accelerates by `base`.

    Gravity is an upward `base_z`. With no `rate`, a jump in velocities in place of `acceleration` gives impulses.
    """
    ax = [sin[k] * rate[k] ** 2 - cos[k] * acceleration[k] for k in range(5)]
    az = [cos[k] * rate[k] ** 2 + sin[k] * acceleration[k] for k in range(5)]
    out[FORCE_X], out[FORCE_Z] = robot.mass * base_x, robot.mass * base_z
    for j in range(5):
        fx, fz = robot.first_moment[j] * base_x, robot.first_moment[j] * base_z
        for k in range(5):
            fx, fz = fx + robot.coupling[j, k] * ax[k], fz + robot.coupling[j, k] * az[k]
        out[(j + 4) % 5] = sin[j] * fz - cos[j] * fx + robot.inertia[j] * acceleration[j]
        out[FORCE_X] += robot.first_moment[j] * ax[j]
        out[FORCE_Z] += robot.first_moment[j] * az[j]
    # So far each row holds the moment on one link. A hip carries thigh and shin, and the foot all five.
    for hip in (0, 2):
        out[hip] += out[hip + 1]
        out[MOMENT] += out[hip]
        out[hip] += robot.armature * (acceleration[hip + 1] - acceleration[0])
        out[hip + 1] += robot.armature * (acceleration[hip + 2] - acceleration[hip + 1])


@compilable
def follow(robot: Chain, sin: Any, cos: Any, rate: Any, bend: Any, slope: Any, out: Any, unit: Any) -> Any:
    """Accelerate the links by `bend + slope * a`, with the one `a` that needs no moment at the foot, and return it.

    `out` (7,) receives the load, and `unit` (7,) the load per unit of `a`.
    """
    loads(robot, sin, cos, rate, bend, 0.0, robot.gravity, out)
    loads(robot, sin, cos, 0 * slope, slope, 0.0, 0.0, unit)
    acceleration = -out[MOMENT] / unit[MOMENT]
    for row in range(7):
        out[row] += unit[row] * acceleration
    return acceleration


def locate(weights: Array, sin: Any, cos: Any) -> tuple[Any, Any]:
    """x and z of points, from the stance foot."""
    return -weights @ sin, -weights @ cos


def velocity(weights: Array, sin: Any, cos: Any, rate: Any) -> tuple[Any, Any]:
    """Of points, along x and z."""
    return -weights @ (cos * rate), weights @ (sin * rate)
