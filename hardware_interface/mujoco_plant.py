"""One control cycle of a MuJoCo robot in compiled code, with motor limits, latency and sensor noise."""

from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.native import c_procedure
from athletic.records import Record, floats
from athletic.vectors import GRAVITY, add, along, clip, compose, put, quaternion, rotate, rotation, vector
from hardware_interface.dc_motor import DcMotor, motor_torque
from hardware_interface.mujoco_world import Noise, Push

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
