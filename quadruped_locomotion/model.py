"""A quadruped's constants, read from its URDF by Pinocchio."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from athletic.paths import check_file
from athletic.vectors import GRAVITY
from hardware_interface.mujoco_world import Mechanism
from quadruped_locomotion import five_bar
from quadruped_locomotion.kinematics import Body
from quadruped_locomotion.settings import QuadrupedSettings

ROOT_JOINT = 1
MAX_URDF_BYTES = 20e6
HEIGHT_RANGE = (0.6, 1.2)
"""The heights that may be asked for, relative to the stance pose's."""


@dataclass(frozen=True)
class Quadruped:
    settings: QuadrupedSettings
    root: str
    """The name of the URDF's root link, whose pose the estimator gives."""
    joints: tuple[str, ...]
    """Leg by leg, from hip to knee."""
    body: Body

    @property
    def slots(self) -> NDArray[np.int64]:
        """The places of `joints` in arrays that have three for each leg, as those of `Body` and `Legs` do."""
        return five_bar.SLOTS if self.settings.five_bar else np.arange(12)

    @property
    def body_height(self) -> float:
        """[m] at which the leg controller holds the root link above the ground."""
        return self.settings.controller.body_height or float(self.body.height + self.body.foot_radius)

    @property
    def mechanism(self) -> Mechanism:
        """The robot as the MuJoCo backend takes it."""
        settings, limits = self.settings, (self.body.effort_limit[self.slots], self.body.velocity_limit[self.slots])
        described = settings.urdf, self.joints, *limits, settings.armature
        return Mechanism(*described, imu=settings.imu, feet=settings.feet, motor=settings.motor, passive=self._knees)

    def require_serial_legs(self) -> None:
        if self.settings.five_bar:
            raise UserError(
                f"the convex MPC needs three joints in each leg, and the {self.settings.urdf.stem} has two. "
                "It walks under a learned policy: see controller:= and athletic quadruped evaluate"
            )

    def _knees(self, angles: Array) -> dict[str, float]:
        if not self.settings.five_bar:
            return {}
        names = five_bar.joint_names(self.settings, "knee")
        return dict(zip(names, five_bar.knee_angles(self.body, angles).tolist(), strict=True))


def load_quadruped(settings: QuadrupedSettings) -> Quadruped:
    """Read the URDF, and check that it and the settings describe a robot that can stand."""
    if settings.five_bar:
        root, body = five_bar.measure(settings)
        robot = Quadruped(settings, root, five_bar.joint_names(settings, "motor"), body)
    else:
        robot = _with_serial_legs(settings)
    robot.body.contact_force = settings.contact_force * robot.body.mass * GRAVITY
    _check(robot)
    check_height(robot.body, settings.controller.body_height)
    return robot


def _with_serial_legs(settings: QuadrupedSettings) -> Quadruped:
    document, model = _read(settings.urdf)
    links = {frame.name: frame for frame in model.frames if frame.type == pin.FrameType.BODY}
    for name in (settings.imu, *settings.feet):
        if name not in links:
            raise UserError(f"{settings.urdf}: {unknown('link', name, links)}")
    if links[settings.imu].parentJoint != ROOT_JOINT:
        raise UserError(f"{settings.urdf}: the IMU link {settings.imu} is not fixed to the trunk")
    chains = [list(model.supports[links[name].parentJoint])[2:] for name in settings.feet]
    ids = [joint for chain in chains for joint in chain]
    if any(len(chain) != 3 for chain in chains) or len(set(ids)) != 12 or model.nq != 7 + 12:
        raise UserError(f"{settings.urdf}: each foot needs three revolute joints of its own, and no others may move")
    q, v = [model.idx_qs[i] for i in ids], [model.idx_vs[i] for i in ids]
    imu = links[settings.imu].placement
    spheres = [_foot_sphere(document, name, settings.urdf) for name in settings.feet]
    body = Body(
        foot_radius=np.mean([radius for _, radius in spheres]),
        imu_position=imu.translation,
        imu_orientation=np.roll(pin.Quaternion(imu.rotation).coeffs(), 1),
        stance=np.ravel(settings.stance),
        folded=np.ravel(settings.folded),
        lower=model.lowerPositionLimit[q],
        upper=model.upperPositionLimit[q],
        effort_limit=model.effortLimit[v],
        velocity_limit=model.velocityLimit[v],
        damping=model.damping[v],
        friction=model.friction[v],
    )
    tips = [links[name].placement.act(centre) for name, (centre, _) in zip(settings.feet, spheres, strict=True)]
    _measure_links(model, chains, tips, body)
    _measure_stance(model, chains, tips, body, settings.armature)
    return Quadruped(settings, next(iter(links)), tuple(model.names[i] for i in ids), body)


def heights(body: Body) -> tuple[float, float]:
    """The lowest and the highest that the root link may be held above the ground, to the millimetre."""
    lowest, highest = (round(float(share * body.height + body.foot_radius), 3) for share in HEIGHT_RANGE)
    return lowest, highest


def check_height(body: Body, height: float) -> None:
    """Refuse a `controller.body_height` that the legs cannot hold."""
    lowest, highest = heights(body)
    if height and not lowest <= height <= highest:
        raise UserError(f"controller.body_height must be from {lowest:g} to {highest:g} m, not {height:g}")


def _read(path: Path) -> tuple[ElementTree.Element, pin.Model]:
    check_file(path, "URDF", MAX_URDF_BYTES)
    try:
        document = ElementTree.parse(path).getroot()
        return document, pin.buildModelFromUrdf(str(path), pin.JointModelFreeFlyer())
    except (ElementTree.ParseError, ValueError, RuntimeError) as error:
        raise UserError(f"{path} is not a valid URDF: {error}") from None


def _foot_sphere(document: ElementTree.Element, foot: str, path: Path) -> tuple[Array, float]:
    """The centre, in the foot link, and the radius."""
    for collision in document.iterfind(f"link[@name='{foot}']/collision"):
        if (sphere := collision.find("geometry/sphere")) is not None:
            origin = collision.find("origin[@xyz]")
            centre = np.zeros(3) if origin is None else np.array(origin.attrib["xyz"].split(), float)
            return centre, float(sphere.attrib["radius"])
    raise UserError(f"{path}: the foot {foot} needs a collision sphere")


def _measure_links(model: pin.Model, chains: list[list[int]], tips: list[Array], body: Body) -> None:
    data = model.createData()
    jacobian = pin.computeJointJacobians(model, data, pin.neutral(model))
    for leg, chain in enumerate(chains):
        points = [np.zeros(3), *(data.oMi[i].translation for i in chain), data.oMi[chain[-1]].act(tips[leg])]
        body.offsets[leg] = np.diff(points, axis=0)
        body.axes[leg] = [jacobian[3:, model.idx_vs[i]] for i in chain]
        body.masses[leg] = [model.inertias[i].mass for i in chain]
        body.moments[leg] = [data.oMi[i].rotation @ model.inertias[i].lever * model.inertias[i].mass for i in chain]


def _measure_stance(model: pin.Model, chains: list[list[int]], tips: list[Array], body: Body, armature: float) -> None:
    data, q = model.createData(), pin.neutral(model)
    q[[model.idx_qs[i] for chain in chains for i in chain]] = body.stance
    model.armature[6:] = armature
    inertia = pin.crba(model, data, q).copy()
    body.mass = pin.computeTotalMass(model)
    for name, link in list(zip(model.names, model.inertias, strict=True))[ROOT_JOINT:]:
        if not link.mass > 0:
            raise UserError(f"the URDF of {model.name} needs a mass above zero on the link that {name} moves")
    body.centre = pin.centerOfMass(model, data, q)
    jacobian = pin.computeJointJacobians(model, data, q)
    turning = np.zeros((model.nv, 3))  # the velocities when the trunk turns about the centre of mass over still feet
    turning[:6] = np.vstack([pin.skew(body.centre), np.eye(3)])
    for leg, chain in enumerate(chains):
        v = [model.idx_vs[i] for i in chain]
        body.leg_inertia[leg] = inertia[np.ix_(v, v)]
        body.stance_feet[leg] = foot = data.oMi[chain[-1]].act(tips[leg])
        motion = jacobian[:3] - pin.skew(foot) @ jacobian[3:]
        turning[v] = -np.linalg.pinv(motion[:, v]) @ motion[:, :6] @ turning[:6]
    body.inertia = turning.T @ inertia @ turning
    body.inverse_inertia = np.linalg.pinv(body.inertia).astype(float)
    body.height = -body.stance_feet[:, 2].mean()


def _check(robot: Quadruped) -> None:
    body, urdf = robot.body, robot.settings.urdf
    for j, name in zip(robot.slots, robot.joints, strict=True):
        turns = robot.settings.five_bar or body.axes.reshape(12, 3)[j].any()
        if not turns or min(body.effort_limit[j], body.velocity_limit[j]) <= 0:
            raise UserError(f"{urdf}: {name} must be revolute, with effort and velocity limits above zero")
        for label, angle in (("stance", body.stance[j]), ("folded", body.folded[j])):
            if not body.lower[j] <= angle <= body.upper[j]:
                raise UserError(f"{label}: {name} at {angle} is outside its range, {body.lower[j]} to {body.upper[j]}")
    if not np.array_equal(
        np.sign(body.stance_feet - body.centre), [[1, 1, -1], [1, -1, -1], [-1, 1, -1], [-1, -1, -1]]
    ):
        raise UserError("feet: in the stance pose they must be front left, front right, rear left and rear right")
    if np.ptp(body.stance_feet[:, 2]) > 0.1 * body.height:
        raise UserError("stance: the four feet must be level")
