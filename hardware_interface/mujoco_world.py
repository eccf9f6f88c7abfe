"""A MuJoCo model of any URDF robot with its sensors, on a floor with boxes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import cos, pi, sin
from pathlib import Path

import mujoco
import numpy as np
from pydantic import Field

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from athletic.settings import Settings
from hardware_interface.dc_motor import DcMotor

MAX_PHYSICS_STEP = 0.002
SWAYING_MASS = 1e6
"""[kg] A swaying box is a mass on a spring, so heavy that a robot's 150 N moves it by a tenth of a millimetre."""


class Noise(Settings):
    """Standard deviations of each reading."""

    position: float = Field(0.001, ge=0, description="rad")
    velocity: float = Field(0.05, ge=0, description="rad/s")
    gyro: float = Field(0.01, ge=0, description="rad/s")
    accelerometer: float = Field(0.1, ge=0, description="m/s²")
    accelerometer_bias: float = Field(0.05, ge=0, description="m/s² on each axis, constant and of random sign")
    foot_force: float = Field(2.0, ge=0, description="N")


class Push(Settings):
    """A force on the root link's centre of mass."""

    force: tuple[float, float, float] = Field((0.0, 0.0, 0.0), description="N, in world axes")
    start: float = Field(3.0, ge=0, description="s")
    duration: float = Field(0.15, ge=0, description="s")


class SimulationSettings(Settings):
    rate: float = Field(500.0, ge=50, le=5000, description="control cycles per second")
    max_step: float = Field(0.0, ge=0, le=0.005, description="s, of physics; 0: the usual 2 ms")
    latency: float = Field(0.004, ge=0, le=0.2, description="s from a command to the motors, rounded up to a step")
    friction: float = Field(0.8, gt=0, le=3)
    payload: float = Field(0.0, ge=0, le=1000, description="kg, a 15 cm wide block fixed to the root link")
    payload_position: tuple[float, float, float] = Field((0.0, 0.0, 0.1), description="m, in the root link")
    push: Push = Push()
    noise: Noise = Noise()


@dataclass(frozen=True)
class Mechanism:
    """What a simulation needs to know of a robot. Arrays hold one value per joint."""

    urdf: Path
    """Or an MJCF file, for a robot with closed loops."""
    joints: Sequence[str]
    effort_limit: Array
    velocity_limit: Array
    armature: float = 0.0
    """Rotor inertia seen at each joint, in kg m², which a URDF cannot state."""
    floating: bool = True
    imu: str | None = None
    """The link that carries an IMU."""
    feet: Sequence[str] = ()
    """The links that carry force sensors."""
    finish: Callable[[mujoco.MjSpec], None] = lambda spec: None
    """Adds to the completed scene whatever else a URDF cannot state."""
    motor: DcMotor | None = None
    """Without it, a joint gives the torque that is asked for, within its limits."""
    passive: Callable[[Array], Mapping[str, float]] = lambda angles: {}
    """The angles of the joints without a motor, by name, for those of `joints`."""

    def pose(self, model: mujoco.MjModel, qpos: Array, angles: Array) -> None:
        """Write the joints' angles into `qpos`, with any loops closed."""
        for name, angle in (*zip(self.joints, angles, strict=True), *self.passive(angles).items()):
            qpos[model.joint(name).qposadr[0]] = angle


@dataclass(frozen=True)
class Sway:
    """An offset of amplitude * sin(2 pi frequency t + phase) along x, y or z, in m, Hz and rad."""

    axis: int
    amplitude: float
    frequency: float
    phase: float


@dataclass(frozen=True)
class Box:
    """A piece of ground: its centre and full size in m, and its rotation about y in rad."""

    centre: tuple[float, float, float]
    size: tuple[float, float, float]
    pitch: float = 0.0
    mass: float = 0.0
    """In kg, of a box that lies loose; zero fixes it."""
    in_pit: bool = False
    """Whether the floor is lowered to this box's underside."""
    sway: Sway | None = None


def build_model(mechanism: Mechanism, settings: SimulationSettings, boxes: Sequence[Box] = ()) -> mujoco.MjModel:
    """Actuators follow `mechanism.joints`. Sensors are: force on the root link and on each foot, then the IMU's."""
    try:
        spec = mujoco.MjSpec.from_string(mechanism.urdf.read_text("utf-8-sig", "replace"))
        spec.modelfiledir = str(mechanism.urdf.parent)
        _add_robot(spec, mechanism, settings)
        _add_ground(spec, boxes)
        for geom in spec.geoms:
            geom.friction[0] = settings.friction
            geom.solref = [0.01, 1.0]
        longest = max(settings.max_step, 1e-5) if settings.max_step else MAX_PHYSICS_STEP
        spec.option.timestep = 1 / settings.rate / np.ceil(1 / settings.rate / longest)
        # With MuJoCo's default cones a loaded foot creeps over the ground.
        spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
        spec.option.impratio = 100
        off = mujoco.mjtDisableBit
        spec.option.disableflags |= off.mjDSBL_AUTORESET | off.mjDSBL_EULERDAMP
        # With sleeping enabled MuJoCo leaves the ground out of its kinematics; with no tolerance nothing else sleeps.
        spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_SLEEP
        spec.option.sleep_tolerance = 0
        mechanism.finish(spec)
        return spec.compile()
    except ValueError as error:
        raise UserError(f"MuJoCo cannot load {mechanism.urdf}: {' '.join(str(error).split())}") from None


def set_swaying(model: mujoco.MjModel, data: mujoco.MjData, boxes: Sequence[Box], time: float = 0.0) -> None:
    """Give each swaying box the place and the speed that it has at this time in s."""
    for index, box in enumerate(boxes):
        if sway := box.sway:
            joint, rate = model.joint(f"sway/{index}"), 2 * pi * sway.frequency
            data.qpos[joint.qposadr] = sway.amplitude * sin(rate * time + sway.phase)
            data.qvel[joint.dofadr] = sway.amplitude * rate * cos(rate * time + sway.phase)


def _add_robot(spec: mujoco.MjSpec, mechanism: Mechanism, settings: SimulationSettings) -> None:
    # Visual meshes may be missing, so the collision shapes are shown; MuJoCo's own switch would drop textures too.
    spec.compiler.fusestatic = spec.compiler.discardvisual = False
    for geom in spec.geoms:
        if not geom.contype:
            spec.delete(geom)
    root = spec.worldbody.first_body()
    for geom in spec.geoms:
        # Links collide with the ground, and not with each other.
        geom.contype, geom.conaffinity, geom.group = 1, 0, 1
        geom.rgba = [0.85, 0.45, 0.1, 1] if geom.parent.name == root.name else [0.25, 0.27, 0.3, 1]
    joints = {joint.name: joint for joint in spec.joints}
    for name in mechanism.joints:
        if name not in joints:
            raise unknown("joint", name, joints)
        joints[name].armature = mechanism.armature
        spec.add_actuator(name=name, target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    if mechanism.floating:
        root.add_freejoint()
    if settings.payload:
        load = root.add_body(name="payload", pos=settings.payload_position)
        shape = {"type": mujoco.mjtGeom.mjGEOM_BOX, "size": [0.075, 0.075, 0.04], "rgba": [0.2, 0.4, 0.8, 1]}
        load.add_geom(mass=settings.payload, contype=1, conaffinity=0, group=1, **shape)
    for link in (root.name, *mechanism.feet):
        _add_sensors(spec, link, "touch", [mujoco.mjtSensor.mjSENS_TOUCH])
    if mechanism.imu:
        kinds = mujoco.mjtSensor
        _add_sensors(
            spec, mechanism.imu, "imu", [kinds.mjSENS_ACCELEROMETER, kinds.mjSENS_GYRO, kinds.mjSENS_FRAMEQUAT]
        )


def _add_sensors(spec: mujoco.MjSpec, link: str, label: str, kinds: Sequence[mujoco.mjtSensor]) -> None:
    bodies = {body.name: body for body in spec.bodies[1:]}
    if link not in bodies:
        raise unknown("link", link, bodies)
    # A touch sensor counts the link's contacts inside its site, so the site is larger than any link.
    site = bodies[link].add_site(name=f"{link}/{label}", size=[10, 10, 10], group=5)
    for kind in kinds:
        spec.add_sensor(type=kind, objtype=mujoco.mjtObj.mjOBJ_SITE, objname=site.name)


def _add_ground(spec: mujoco.MjSpec, boxes: Sequence[Box]) -> None:
    spec.add_texture(
        name="floor",
        type=mujoco.mjtTexture.mjTEXTURE_2D,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_CHECKER,
        rgb1=[0.78, 0.8, 0.82],
        rgb2=[0.68, 0.7, 0.73],
        width=64,
        height=64,
    )
    sky = {"builtin": mujoco.mjtBuiltin.mjBUILTIN_GRADIENT, "rgb1": [0.5, 0.65, 0.85], "rgb2": [1, 1, 1]}
    spec.add_texture(name="sky", type=mujoco.mjtTexture.mjTEXTURE_SKYBOX, width=64, height=64, **sky)
    spec.visual.headlight.ambient = [0.35, 0.35, 0.35]
    material = spec.add_material(name="floor", texrepeat=[2, 2], texuniform=True)
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "floor"
    world = spec.worldbody
    world.add_light(type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, dir=[0.4, 0.3, -1], castshadow=False)
    floor = world.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], material="floor", contype=0, conaffinity=1)
    floor.pos[2] = min((box.centre[2] - box.size[2] / 2 for box in boxes if box.in_pit), default=0.0)
    for index, box in enumerate(boxes):
        shade = 0.5 + 0.08 * sin(60 * (box.centre[2] + box.size[2] / 2))
        place = {"pos": box.centre, "quat": [cos(box.pitch / 2), 0, sin(box.pitch / 2), 0]}
        shape = {"type": mujoco.mjtGeom.mjGEOM_BOX, "size": np.divide(box.size, 2), "conaffinity": 1}
        if box.mass:
            body = world.add_body(**place)
            body.add_freejoint()
            body.add_geom(mass=box.mass, rgba=[0.7, 0.55, 0.3, 1], contype=1, **shape)
        elif box.sway:
            body = world.add_body(gravcomp=1, **place)
            spring = {"axis": np.eye(3)[box.sway.axis], "stiffness": SWAYING_MASS * (2 * pi * box.sway.frequency) ** 2}
            body.add_joint(name=f"sway/{index}", type=mujoco.mjtJoint.mjJNT_SLIDE, **spring)
            body.add_geom(mass=SWAYING_MASS, rgba=[shade - 0.1, shade, shade + 0.2, 1], contype=0, **shape)
        else:
            world.add_geom(rgba=[shade, shade + 0.08, shade, 1], contype=0, **shape, **place)
