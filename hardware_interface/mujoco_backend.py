"""Any URDF robot simulated by MuJoCo, with motor limits, latency and sensor noise."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.native import c_procedure
from athletic.records import Record, assign, floats
from athletic.vectors import GRAVITY, add, along, clip, compose, put, quaternion, rotate, rotation, vector
from hardware_interface.backend import HardwareFault, ImuReading, Measurement, MotorCommand
from hardware_interface.dc_motor import DcMotor, motor_torque
from hardware_interface.mujoco_world import Box, Mechanism, Noise, Push, SimulationSettings, build_model, set_swaying

FULL_TORQUE_SPEED = 0.8
"""Above this share of its speed limit, a motor's driving torque falls linearly to zero."""
LEVELLING_TIME = 1.0
"""The time constant in s with which the IMU's own filter levels its attitude by the accelerometer."""

_mj_step = c_procedure(next(Path(mujoco.__file__).parent.glob("*mujoco.[s0-9]*")), "mj_step", 2)


class Bench(Record):
    """The part of a simulation whose size is the same for every robot."""

    model_address: int
    data_address: int
    step: int
    """The length of a physics step in ns."""
    steps: int
    steps_per_cycle: int
    enabled: bool
    has_imu: bool
    motor: DcMotor
    """All zero for ideal motors."""
    overheated: bool
    noise: Noise
    push: Push
    bias: Array = floats(3)
    attitude_error: Array = floats(3)
    stamp: int
    orientation: Array = floats(4)
    angular_velocity: Array = floats(3)
    acceleration: Array = floats(3)


class Plant(NamedTuple):
    """A simulation as compiled code sees it, for n joints."""

    bench: Bench
    addresses: NDArray[np.int64]
    """(2, n): each joint's place in `qpos` and in `qvel`."""
    limits: Array
    """(2, n): torque and speed."""
    command: Array
    """(5, n): the fields of a `MotorCommand`, which the next cycle sends."""
    in_transit: Array
    """(latency in steps + 1, 5, n)"""
    joints: Array
    """(3, n): measured position, velocity and effort."""
    heat: Array
    """(n,): for how long each DC motor has been overloaded, in s."""
    foot_force: Array
    qpos: Array
    qvel: Array
    ctrl: Array
    sensordata: Array
    root_force: Array


@compiled
def simulate_cycle(plant: Plant, random: np.random.Generator) -> None:
    """Send `plant.command`, advance one control cycle, and read the sensors."""
    bench, queue, motor = plant.bench, plant.in_transit, plant.bench.motor
    for _ in range(bench.steps_per_cycle):
        sent, due = queue[bench.steps % len(queue)], queue[(bench.steps + 1) % len(queue)]
        for j in range(len(plant.ctrl)):
            for field in range(5):
                sent[field, j] = plant.command[field, j] if bench.enabled else 0.0
            q, dq = plant.qpos[plant.addresses[0, j]], plant.qvel[plant.addresses[1, j]]
            torque = due[3, j] * (due[0, j] - q) + due[4, j] * (due[1, j] - dq) + due[2, j]
            limit = plant.limits[0, j]
            if torque * dq > 0 and not motor.voltage:
                limit *= clip((1 - abs(dq) / plant.limits[1, j]) / (1 - FULL_TORQUE_SPEED), 0.0, 1.0)
            torque = clip(torque, -limit, limit) if bench.enabled else 0.0
            if motor.voltage and plant.heat[j] > motor.overheat_time:
                torque, bench.overheated = 0.0, True
            elif motor.voltage and bench.enabled:
                torque = motor_torque(motor, torque, dq)
                plant.heat[j] = plant.heat[j] + bench.step * 1e-9 if abs(torque) > motor.overheat_torque else 0.0
            plant.ctrl[j] = torque
        pushed = 0 <= (bench.steps + 0.5) * bench.step * 1e-9 - bench.push.start < bench.push.duration
        for axis in range(3):
            plant.root_force[axis] = bench.push.force[axis] if pushed else 0.0
        _mj_step(bench.model_address, bench.data_address)
        bench.steps += 1
    bench.stamp = bench.steps * bench.step
    for j in range(len(plant.ctrl)):
        plant.joints[0, j] = plant.qpos[plant.addresses[0, j]] + bench.noise.position * random.standard_normal()
        plant.joints[1, j] = plant.qvel[plant.addresses[1, j]] + bench.noise.velocity * random.standard_normal()
        plant.joints[2, j] = plant.ctrl[j]
    for foot in range(len(plant.foot_force)):
        plant.foot_force[foot] = plant.sensordata[1 + foot] + bench.noise.foot_force * random.standard_normal()
    if bench.has_imu:
        _read_imu(bench, plant.sensordata[1 + len(plant.foot_force) :], random)


@compiled
def _read_imu(bench: Bench, truth: Array, random: np.random.Generator) -> None:
    """The attitude errs as an on-board filter's does: gyro noise adds up, and the accelerometer's bias tilts it."""
    step, period = bench.step * 1e-9, bench.step * 1e-9 * bench.steps_per_cycle
    for axis in range(3):
        bench.acceleration[axis] = truth[axis] + bench.bias[axis] + bench.noise.accelerometer * random.standard_normal()
        bench.angular_velocity[axis] = bench.noise.gyro * random.standard_normal()
    # MuJoCo evaluates sensors before it integrates, so the attitude is brought forward to the joints' instant.
    attitude = compose(quaternion(truth[6:]), rotation(vector(truth[3:]), step))
    error = along(vector(bench.attitude_error), rotate(attitude, vector(bench.angular_velocity)), period)
    bias = rotate(attitude, vector(bench.bias))
    error = along(error, (bias[1] / GRAVITY - error[0], -bias[0] / GRAVITY - error[1], 0.0), period / LEVELLING_TIME)
    put(bench.attitude_error, error)
    put(bench.orientation, compose(rotation(error, 1.0), attitude))
    put(bench.angular_velocity, add(vector(bench.angular_velocity), vector(truth[3:])))


class MujocoBackend:
    """A `Backend` whose clock advances by one control cycle at each exchange. `model` and `data` hold the truth."""

    def __init__(
        self, mechanism: Mechanism, settings: SimulationSettings, pose: Array, boxes: Sequence[Box] = (), seed: int = 0
    ) -> None:
        """Start at rest in the joint angles `pose`; a floating robot is level, and stands on z = 0 at the origin."""
        self.model = model = build_model(mechanism, settings, boxes)
        self.data = data = mujoco.MjData(model)
        self.random = np.random.default_rng(seed)
        timestep, count = model.opt.timestep, len(mechanism.joints)
        joints = [model.joint(name) for name in mechanism.joints]
        bench = Bench(
            model_address=model._address,
            data_address=data._address,
            step=round(timestep * 1e9),
            has_imu=mechanism.imu is not None,
            noise=settings.noise,
            push=settings.push,
            bias=settings.noise.accelerometer_bias * self.random.choice([-1, 1], 3),
        )
        if mechanism.motor:
            assign(bench, "motor", mechanism.motor)
        self.plant = Plant(
            bench,
            np.array([[j.qposadr[0] for j in joints], [j.dofadr[0] for j in joints]], np.int64),
            np.array([mechanism.effort_limit, mechanism.velocity_limit], float),
            np.zeros((5, count)),
            np.zeros((ceil(settings.latency / timestep - 1e-6) + 1, 5, count)),
            np.zeros((3, count)),
            np.zeros(count),
            np.zeros(len(mechanism.feet)),
            data.qpos,
            data.qvel,
            data.ctrl,
            data.sensordata,
            data.xfrc_applied[1],
        )
        mechanism.pose(model, data.qpos, pose)
        if mechanism.floating:
            data.qpos[2] -= self._clearance()
        set_swaying(model, data, boxes)
        mujoco.mj_forward(model, data)
        self._start = data.qpos.copy(), data.qvel.copy(), self.random.bit_generator.state
        # A cycle of no steps compiles the loop now, and not in the first exchange.
        simulate_cycle(self.plant, np.random.default_rng(seed))
        bench.steps_per_cycle = round(1 / settings.rate / timestep)

    def now(self) -> int:
        return int(self.plant.bench.stamp)

    def exchange(self, command: MotorCommand) -> Measurement:
        plant, bench = self.plant, self.plant.bench
        plant.command[:] = command.position, command.velocity, command.effort, command.kp, command.kd
        broken = ~np.isfinite(plant.command).all(axis=0)
        plant.command[:, broken] = 0
        cool = not bench.overheated
        simulate_cycle(plant, self.random)
        if cool and bench.overheated:
            raise HardwareFault(f"{self.model.actuator(int(plant.heat.argmax())).name} has overheated and cut out")
        if broken.any():
            raise HardwareFault(f"the command for {self.model.actuator(int(broken.argmax())).name} is not finite")
        if not np.isfinite(plant.qvel).all():
            raise HardwareFault("the simulation diverged; lower the gains or raise the armature")
        imu = ImuReading(bench.orientation.copy(), bench.angular_velocity.copy(), bench.acceleration.copy())
        position, velocity, effort = plant.joints.copy()
        foot_force = plant.foot_force.copy() if len(plant.foot_force) else None
        return Measurement(int(bench.stamp), position, velocity, effort, imu if bench.has_imu else None, foot_force)

    def push(self, force: tuple[float, float, float], duration: float) -> None:
        """Push the root link from now on, in N along the world's axes, in place of any push still to come."""
        assign(self.plant.bench, "push", Push(force=force, start=self.data.time, duration=duration))

    def restart(self) -> None:
        """Go back to the first pose and the first noise. The clock runs on, and a push is timed from now."""
        bench, (qpos, qvel, noise), elapsed = self.plant.bench, self._start, self.data.time
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:], self.data.time, self.random.bit_generator.state = qpos, elapsed, noise
        self.data.qvel[:] = qvel
        mujoco.mj_forward(self.model, self.data)
        bench.attitude_error[:] = 0
        assign(bench.push, "start", bench.push.start + elapsed)

    def home(self) -> None:
        """Simulated encoders are absolute, so there is nothing to do."""

    def enable(self) -> None:
        """A motor that has cut out is taken to have cooled by now."""
        self.plant.in_transit[:] = self.plant.heat[:] = 0
        self.plant.bench.enabled, self.plant.bench.overheated = True, False

    def disable(self) -> None:
        self.plant.bench.enabled = False

    def close(self) -> None:
        self.disable()

    def _clearance(self) -> float:
        """The height of the robot's lowest point above z = 0, measured from the floor, which is the first geom."""
        mujoco.mj_kinematics(self.model, self.data)
        links = np.flatnonzero(self.model.body_rootid[self.model.geom_bodyid] == 1)
        gaps = [mujoco.mj_geomDistance(self.model, self.data, 0, geom, 100, None) for geom in links]
        return min(gaps, default=0) + self.model.geom_pos[0, 2]
