"""AMBER-3M in MuJoCo, held in its plane as by the boom, on point feet or spring feet."""

from functools import partial

import mujoco
import numpy as np

from athletic.arrays import Array
from biped_preference.chain import chain
from biped_preference.config import PD_GAINS, BipedConfig, Spring
from biped_preference.model import FEET, JOINTS, armature, urdf_path
from biped_preference.stance import standing_base
from hardware_interface.backend import Measurement, MotorCommand
from hardware_interface.mujoco_backend import MujocoBackend
from hardware_interface.mujoco_world import Mechanism, Noise, SimulationSettings

_SLIDE, _HINGE = mujoco.mjtJoint.mjJNT_SLIDE, mujoco.mjtJoint.mjJNT_HINGE
_BOOM = {"x": (_SLIDE, (1, 0, 0)), "z": (_SLIDE, (0, 0, 1)), "pitch": (_HINGE, (0, 1, 0))}
_HARD = (0.99, 0.999, 0.001, 0.5, 2.0)
"""MuJoCo's `solimp`. By default a light foot would sink in by millimetres, which is a spring of its own."""
_SETTLING_ROUNDS, _SETTLING_BOOM, _SETTLING_JOINTS = 400, (60.0, 500.0), 15.0
"""Physics steps, and the damping that stands in for the operator's hands during them."""


class BipedPlant(MujocoBackend):
    """`qpos` starts with x, z and pitch. The robot waits in its home pose until it is first enabled, as if held."""

    def __init__(self, config: BipedConfig) -> None:
        sensors, plant = config.sensors, config.plant
        limits = config.per_joint("max_torque"), config.per_joint("max_speed")
        finish = partial(_finish, plant.spring if config.feet == "spring" else None)
        mechanism = Mechanism(urdf_path(), JOINTS, *limits, armature(), False, "torso", FEET, finish)
        noise = Noise(
            position=sensors.position_noise,
            velocity=sensors.velocity_noise,
            gyro=plant.pitch_rate_noise,
            accelerometer_bias=plant.pitch_bias * chain().gravity,
        )
        world = SimulationSettings(rate=1 / config.period, latency=sensors.delay, friction=plant.friction, noise=noise)
        super().__init__(mechanism, world, config.per_joint("home_position"), seed=sensors.seed)
        self._config = config
        self.home()

    def home(self) -> None:
        """Set the robot down gently in its home pose, as an operator would, and keep it there."""
        model, data, plant, config = self.model, self.data, self.plant, self._config
        mujoco.mj_resetData(model, data)
        home, damping = config.per_joint("home_position"), model.dof_damping.copy()
        data.qpos[:3], data.qpos[plant.addresses[0]] = standing_base(home), home
        model.dof_damping[:2], model.dof_damping[plant.addresses[1]] = _SETTLING_BOOM, _SETTLING_JOINTS
        stiffness = np.asarray(config.gains[PD_GAINS].kp)
        for _ in range(_SETTLING_ROUNDS):
            data.ctrl = stiffness * (home - data.qpos[plant.addresses[0]])
            mujoco.mj_step(model, data)
        model.dof_damping = damping
        self._held: Array | None = data.qpos.copy()
        self._hold(self._held)

    def exchange(self, command: MotorCommand) -> Measurement:
        measurement = super().exchange(command)
        if self._held is not None:
            self._hold(self._held)
        return measurement

    def enable(self) -> None:
        """Let go. The noise starts afresh, so that a run does not depend on how long the robot waited."""
        super().enable()
        if self._held is not None:
            self.random, self._held = np.random.default_rng([self._config.sensors.seed, 1]), None

    def _hold(self, pose: Array) -> None:
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos, self.data.time, self.plant.bench.attitude_error[:] = pose, self.now() / 1e9, 0.0

    def accelerate_belt(self, acceleration: float) -> None:
        """Speed the treadmill up by this many m/s² from now on. Seen from the belt, that tilts gravity forward."""
        self.model.opt.gravity[0] = acceleration


def _finish(spring: Spring | None, spec: mujoco.MjSpec) -> None:
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
    for name, (kind, axis) in _BOOM.items():
        spec.body("torso").add_joint(name=name, type=kind, axis=axis)
    for geom in spec.geoms:
        geom.solimp = _HARD
    # The centre of a foot's small sphere is the tip of the leg, so the floor lies one radius lower.
    spec.worldbody.first_geom().pos[2] = -spec.body(FEET[0]).first_geom().size[0]
    if spring:
        for name in FEET:
            _add_spring(spec.body(name), spring, spec.option.timestep)


def _add_spring(foot: mujoco.MjsBody, spring: Spring, timestep: float) -> None:
    joint = foot.add_joint(name=f"{foot.name}_spring", type=_SLIDE, axis=(0, 0, 1), range=(0, spring.travel))
    joint.stiffness[0], joint.damping[0] = spring.stiffness, spring.damping
    joint.limited, joint.solimp_limit, joint.solref_limit = mujoco.mjtLimited.mjLIMITED_TRUE, _HARD, (0.005, 1.0)
    # This is what an implicit step amounts to. MuJoCo's own hides it from the contact solver, and the robot then hops.
    joint.armature = timestep * (spring.damping + timestep * spring.stiffness)
    foot.parent.mass -= spring.mass
    foot.explicitinertial, foot.mass, foot.ipos, foot.inertia = True, spring.mass, (0, 0, 0), (1e-6, 1e-6, 1e-6)
    foot.fullinertia[0] = np.nan
