"""A task's control cycles, with the estimator and motion capture running beside them."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.vectors import inverse, put, quaternion, rotate, vector
from hardware_interface.mujoco_plant import Plant
from quadruped_locomotion.estimator import Filter, update_estimate
from quadruped_locomotion.learned.interface import Interface
from quadruped_locomotion.messages import Estimate, Imu, Legs
from quadruped_locomotion.training.task import Progress, run_cycle


@compiled
def read_sensors(plant: Plant, estimator: Filter, legs: Legs, imu: Imu) -> None:
    bench, per_leg = plant.bench, plant.joints.shape[1] // 4
    legs.stamp = bench.stamp
    for j in range(4 * per_leg):
        slot = j // per_leg * 3 + j % per_leg
        legs.position[slot], legs.velocity[slot] = plant.joints[0, j], plant.joints[1, j]
    for i in range(4):
        legs.foot_force[i], imu.orientation[i] = plant.foot_force[i], bench.orientation[i]
    put(imu.angular_velocity, vector(bench.angular_velocity))
    put(imu.acceleration, vector(bench.acceleration))
    update_estimate(estimator, legs, imu)


@compiled
def run_period(
    plant: Plant,
    random: np.random.Generator,
    interface: Interface,
    progress: Progress,
    action: Array,
    sensors: tuple[Filter, Legs, Imu, Estimate],
    captured_at: int,
    mean: Array,
) -> None:
    """Add the odometry's mean velocity to `mean`. Motion capture gives the truth, in the cycle `captured_at`."""
    estimator, legs, imu, capture = sensors
    for cycle in range(progress.cycles):
        run_cycle(plant, random, interface, progress, action)
        read_sensors(plant, estimator, legs, imu)
        if cycle == captured_at:
            put(capture.velocity, rotate(inverse(quaternion(plant.qpos[3:])), vector(plant.qvel)))
        for axis in range(3):
            mean[axis] += estimator.estimate.velocity[axis] / progress.cycles if captured_at < 0 else 0.0
    for axis in range(3):
        mean[axis] += capture.velocity[axis]
