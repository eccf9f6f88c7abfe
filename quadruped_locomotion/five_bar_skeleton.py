"""Where the links of a robot with five-bar legs are, and a URDF of it with the loops cut open, for drawing."""

from xml.etree import ElementTree

import mujoco
import numpy as np
import pinocchio as pin
from scipy.spatial.transform import Rotation

from athletic.arrays import Array
from quadruped_locomotion.five_bar import joint_names, read_mjcf
from quadruped_locomotion.model import Quadruped


class FiveBarSkeleton:
    """Has the methods of `Skeleton`."""

    def __init__(self, robot: Quadruped) -> None:
        self._mechanism, self._model = robot.mechanism, read_mjcf(robot.settings.urdf)
        model, self._data = self._model, mujoco.MjData(self._model)
        hips, knees = (
            np.reshape([model.joint(name).bodyid for name in joint_names(robot.settings, kind)], (4, 2))
            for kind in ("motor", "knee")
        )
        feet = [model.body(name).id for name in robot.settings.feet]
        self._loops = np.column_stack([hips[:, 0], knees[:, 0], feet, knees[:, 1], hips[:, 1]])
        self.description = _urdf(model, robot.settings.urdf.stem)

    def legs(self, position: Array, orientation: Array, angles: Array) -> Array:
        """(4, 5, 3): around each leg's loop, from the hip."""
        self._pose(angles)
        return position + self._data.xpos[self._loops] @ _rotation(orientation).as_matrix().T

    def links(self, angles: Array) -> list[tuple[str, str, list[float], list[float]]]:
        self._pose(angles)
        turns, links = _rotation(self._data.xquat), []
        for child in map(self._model.body, range(2, self._model.nbody)):
            parent = self._model.body(child.parentid[0])
            turn = turns[parent.id].inv() * turns[child.id]
            links.append((parent.name, child.name, child.pos.tolist(), turn.as_quat().tolist()))
        return links

    def _pose(self, angles: Array) -> None:
        self._mechanism.pose(self._model, self._data.qpos, angles)
        mujoco.mj_kinematics(self._model, self._data)


def _rotation(quaternions: Array) -> Rotation:
    return Rotation.from_quat(quaternions, scalar_first=True)


def _urdf(model: mujoco.MjModel, name: str) -> str:
    robot = ElementTree.Element("robot", name=name)
    for body in map(model.body, range(1, model.nbody)):
        link = _add(robot, "link", name=body.name)
        for geom in map(model.geom, np.flatnonzero(model.geom_bodyid == body.id)):
            visual = _add(link, "visual")
            _add_origin(visual, geom.pos, _rotation(geom.quat))
            _add_shape(_add(visual, "geometry"), geom.type[0], geom.size)
            _add(_add(visual, "material", name="grey"), "color", rgba=[0.25, 0.27, 0.3, 1])
        if body.id == 1:
            continue
        joint, turn = _add(robot, "joint", name=f"{body.name}_mount", type="fixed"), _rotation(body.quat)
        if body.jntnum[0]:
            hinge = model.joint(body.jntadr[0])
            joint.attrib.update(name=hinge.name, type="continuous")
            _add(joint, "axis", xyz=hinge.axis)
            turn = turn * Rotation.from_rotvec(-hinge.qpos0[0] * hinge.axis)
        _add_origin(joint, body.pos, turn)
        _add(joint, "parent", link=model.body(body.parentid[0]).name)
        _add(joint, "child", link=body.name)
    return ElementTree.tostring(robot, encoding="unicode")


def _add(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
    words = {key: " ".join(map(str, np.ravel(np.asarray(value)))) for key, value in values.items()}
    return ElementTree.SubElement(parent, tag, words)


def _add_origin(parent: ElementTree.Element, position: Array, turn: Rotation) -> None:
    # A quarter turn about y is the gimbal lock of these angles, where scipy would warn.
    _add(parent, "origin", xyz=position, rpy=pin.rpy.matrixToRpy(turn.as_matrix()))


def _add_shape(geometry: ElementTree.Element, kind: int, size: Array) -> None:
    if kind == mujoco.mjtGeom.mjGEOM_BOX:
        _add(geometry, "box", size=2 * size)
    elif kind == mujoco.mjtGeom.mjGEOM_SPHERE:
        _add(geometry, "sphere", radius=size[0])
    else:
        _add(geometry, "cylinder", radius=size[0], length=2 * size[1])
