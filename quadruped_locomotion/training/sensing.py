"""A task's control cycles, with the estimator and motion capture running beside them."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.vectors import inverse, put, quaternion, rotate, vector
from hardware_interface.mujoco_plant import Plant
from quadruped_locomotion.estimator import Filter
from quadruped_locomotion.learned.interface import Interface
from quadruped_locomotion.messages import Estimate, Imu, Legs
from quadruped_locomotion.simulation import read_sensors
from quadruped_locomotion.training.task import Progress, run_cycle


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
