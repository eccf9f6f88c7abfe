"""Where a quadruped's links are, for drawing."""

from xml.etree import ElementTree

import numpy as np
import pinocchio as pin

from athletic.arrays import Array
from quadruped_locomotion.model import Quadruped


class Skeleton:
    def __init__(self, robot: Quadruped) -> None:
        urdf = robot.settings.urdf
        self.description = urdf.read_text("utf-8-sig", "replace")
        self._model = model = pin.buildModelFromUrdf(str(urdf))
        self._data = model.createData()
        self._joints = [model.getJointId(name) for name in robot.joints]
        self._feet = robot.settings.feet
        self._tree = [
            (joint.findall("parent")[0].attrib["link"], joint.findall("child")[0].attrib["link"])
            for joint in ElementTree.parse(urdf).iterfind("joint")
        ]

    def legs(self, position: Array, orientation: Array, angles: Array) -> Array:
        """(4, 4, 3): each leg's joints and foot, for a root link at `position` and `orientation` (w, x, y, z)."""
        self._pose(angles)
        joints = np.reshape([self._data.oMi[joint].translation for joint in self._joints], (4, 3, 3))
        feet = np.array([[self._link(foot).translation] for foot in self._feet])
        return position + np.concatenate((joints, feet), axis=1) @ pin.Quaternion(*orientation).matrix().T

    def links(self, angles: Array) -> list[tuple[str, str, list[float], list[float]]]:
        """For each joint of the URDF: parent, child, and the child's position and (x, y, z, w) in the parent."""
        self._pose(angles)
        poses = [
            pin.SE3ToXYZQUAT(self._link(parent).actInv(self._link(child))).tolist() for parent, child in self._tree
        ]
        return [(*names, pose[:3], pose[3:]) for names, pose in zip(self._tree, poses, strict=True)]

    def _pose(self, angles: Array) -> None:
        q = np.zeros(self._model.nq)
        q[[self._model.idx_qs[joint] for joint in self._joints]] = angles
        pin.framesForwardKinematics(self._model, self._data, q)

    def _link(self, name: str) -> pin.SE3:
        return self._data.oMf[self._model.getFrameId(name, pin.FrameType.BODY)]
