"""AMBER-3M's hybrid model, on Pinocchio (Tucker, Csomay-Shanklin, Ma and Ames, ICRA 2021).

`q` is `(x, z, pitch, swing hip, swing knee, stance hip, stance knee)`: x forward and z up locate the top of the torso,
and angles turn about +y, so that positive pitch leans forward and a positive knee is bent. The URDF's left leg stands
for the swing leg.
"""

from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin

from athletic.arrays import Array
from athletic.paths import config_file

JOINTS = ("left_hip", "left_knee", "right_hip", "right_knee")
FEET = ("left_foot", "right_foot")
OTHER_LEG = [2, 3, 0, 1]
"""Exchanges the legs in an array of four joint values."""

Leg = Literal["swing", "stance"]
_PLANE = [0, 2]
_RELABEL = [0, 1, 2, *(3 + joint for joint in OTHER_LEG)]


def urdf_path() -> Path:
    return config_file("biped/amber3m.urdf")


def armature() -> float:
    """The inertia of a rotor as its joint feels it, in kg m²."""
    (rotor,) = ElementTree.parse(urdf_path()).iter("rotor")
    return float(rotor.attrib["inertia"]) * float(rotor.attrib["gear_ratio"]) ** 2


class HybridModel:
    """Single support on a pinned point foot, ended by a plastic impact. Vectors in the plane are (x, z)."""

    def __init__(self) -> None:
        boom = pin.JointModelComposite()
        for joint in (pin.JointModelPX(), pin.JointModelPZ(), pin.JointModelRY()):
            boom.addJoint(joint)
        self.model = pin.buildModelFromUrdf(str(urdf_path()), boom)
        self.model.armature[3:] = armature()
        self.data = self.model.createData()
        self._feet = dict(zip(("swing", "stance"), map(self.model.getFrameId, FEET), strict=True))

    def mass_matrix(self, q: Array) -> Array:
        """(7, 7), with the rotors."""
        return pin.crba(self.model, self.data, q).copy()

    def foot(self, q: Array, leg: Leg) -> Array:
        """(2,) in m."""
        pin.framesForwardKinematics(self.model, self.data, q)
        return self.data.oMf[self._feet[leg]].translation[_PLANE]

    def foot_jacobian(self, q: Array, leg: Leg) -> Array:
        """(2, 7)"""
        return pin.computeFrameJacobian(self.model, self.data, q, self._feet[leg], pin.LOCAL_WORLD_ALIGNED)[_PLANE]

    def inverse_dynamics(self, q: Array, dq: Array, ddq: Array) -> tuple[Array, Array, float]:
        """The joint torques (4,) and ground force (2,) behind a motion, and the moment that it lacks at the foot.

        The robot can make the motion only if that moment is zero.
        """
        needed = pin.rnea(self.model, self.data, q, dq, ddq).copy()
        rest = needed - self.foot_jacobian(q, "stance").T @ needed[:2]
        return rest[3:], needed[:2], float(rest[2])

    def forward_dynamics(self, q: Array, dq: Array, torque: Array) -> tuple[Array, Array]:
        """The accelerations (7,) and the ground force (2,) under joint torques (4,)."""
        pin.forwardKinematics(self.model, self.data, q, dq, np.zeros(7))
        drift = pin.getFrameClassicalAcceleration(self.model, self.data, self._feet["stance"], pin.LOCAL_WORLD_ALIGNED)
        force = np.concatenate((np.zeros(3), torque)) - pin.nonLinearEffects(self.model, self.data, q, dq)
        return self._constrained(q, "stance", force, -drift.linear[_PLANE])

    def impact(self, q: Array, dq: Array) -> tuple[Array, Array, Array]:
        """The state after touchdown, with the legs exchanged and the landed foot at x = 0, and the impulse (2,)."""
        after, impulse = self._constrained(q, "swing", self.mass_matrix(q) @ dq, np.zeros(2))
        pose = q[_RELABEL]
        pose[0] -= self.foot(q, "swing")[0]
        return pose, after[_RELABEL], impulse

    def _constrained(self, q: Array, leg: Leg, force: Array, foot_motion: Array) -> tuple[Array, Array]:
        jacobian = self.foot_jacobian(q, leg)
        system = np.block([[self.mass_matrix(q), -jacobian.T], [jacobian, np.zeros((2, 2))]])
        solution = np.linalg.solve(system, np.concatenate((force, foot_motion)))
        return solution[:7], solution[7:]
