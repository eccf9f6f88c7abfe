"""A quadruped with five-bar legs, read from its MJCF file. `config/quadruped/minitaur.xml` shows the form.

A leg's extension is the mean of its two motors' angles. Its swing, positive forwards, is half the rear's less the
front's.
"""

from math import atan2, cos, pi, sin
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from quadruped_locomotion.kinematics import Body, leg_length
from quadruped_locomotion.settings import QuadrupedSettings

SLOTS = np.array([0, 1, 3, 4, 6, 7, 9, 10])
"""The motors' places in arrays that have three for each leg."""
MAX_SPEED = 60.0
"""[rad/s] MJCF has no such limit, and the motors' own is far beyond what the linkage bears."""


def read_mjcf(path: Path) -> mujoco.MjModel:
    if not path.is_file():
        raise UserError(f"{path}: no such MJCF file")
    try:
        return mujoco.MjModel.from_xml_path(str(path))
    except ValueError as error:
        raise UserError(f"{path} is not valid MJCF: {' '.join(str(error).split())}") from None


def joint_names(settings: QuadrupedSettings, kind: str) -> tuple[str, ...]:
    """Each leg's front and rear `motor` or `knee`. The leg of the foot `FL_foot` has the joint `FL_front_motor`."""
    return tuple(f"{foot.removesuffix('_foot')}_{bar}_{kind}" for foot in settings.feet for bar in ("front", "rear"))


def measure(settings: QuadrupedSettings) -> tuple[str, Body]:
    """The root link's name, and those constants that the estimator and a learned policy need."""
    path, model = settings.urdf, read_mjcf(settings.urdf)
    if settings.motor is None:
        raise UserError(f"five-bar legs need the settings of their motor; {path} does not hold them")

    def named(kind: str, count: int, name: str) -> Any:
        names = [getattr(model, kind)(index).name for index in range(count)]
        if name not in names:
            raise UserError(f"{path}: {unknown(kind, name, names)}")
        return getattr(model, kind)(name)

    motors, knees = (
        [named("joint", model.njnt, name) for name in joint_names(settings, kind)] for kind in ("motor", "knee")
    )
    feet, root = [named("body", model.nbody, name) for name in settings.feet], model.body(1)
    if settings.imu != root.name:
        raise UserError(f"{path}: the IMU must be on the trunk, {root.name}")
    body = Body(
        mass=model.body_mass.sum(),
        foot_radius=model.geom_size[feet[0].geomadr[0], 0],
        imu_orientation=(1, 0, 0, 0),
        bars=np.linalg.norm([model.body_pos[knees[0].bodyid[0]], feet[0].pos], axis=1),
    )
    body.offsets[:, 0] = [model.body_pos[motor.bodyid[0]] for motor in motors[::2]]
    body.stance[SLOTS], body.folded[SLOTS] = np.ravel(settings.stance), np.ravel(settings.folded)
    body.lower[SLOTS], body.upper[SLOTS] = np.transpose([motor.range for motor in motors])
    body.effort_limit[SLOTS], body.velocity_limit[SLOTS] = settings.motor.full_demand, MAX_SPEED
    for leg, (front, rear) in enumerate(settings.stance):
        length, swing = leg_length(body.bars[0], body.bars[1], (front + rear) / 2)[0], (rear - front) / 2
        body.stance_feet[leg] = body.offsets[leg, 0] + [length * sin(swing), 0, -length * cos(swing)]
    body.height = -body.stance_feet[:, 2].mean()
    return root.name, body


def knee_angles(body: Body, motors: Array) -> Array:
    """(8,): the angles that close the loops, for the (8,) motors' angles."""
    upper, lower = body.bars

    def bend(extension: float) -> float:
        toe = -leg_length(upper, lower, extension)[0]
        return atan2(-upper * sin(extension), toe - upper * cos(extension)) % (2 * pi) - extension

    return np.repeat([bend(extension) - bend(pi / 2) for extension in motors.reshape(4, 2).mean(axis=1)], 2)
