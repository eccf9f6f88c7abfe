"""Trials in the simulator, without ROS. A trial holds what was measured, and the torque that the controllers asked for.

So the hardware node's friction compensation is part of the robot, and is learned along with the rest.
"""

from itertools import islice

import numpy as np

from double_pendulum_control.benchmark.episode import cycles
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.plant import PERIOD
from double_pendulum_control.trajectory import Trajectory


def simulated_trial(config: PendulumConfig, seconds: float) -> Trajectory:
    """As on the robot, and unlike a scored episode, it ends early at a limit of speed or position."""
    low, high, fastest = map(config.per_joint, ("min_position", "max_position", "max_speed"))
    rows = []
    for k, (_, measured, torque, _) in enumerate(islice(cycles(config), round(seconds / PERIOD))):
        rows.append([k * PERIOD, *measured.position, *measured.velocity, *torque])
        if ((measured.position < low) | (measured.position > high) | (np.abs(measured.velocity) > fastest)).any():
            break
    table, limits = np.array(rows), config.per_joint("max_torque")
    return Trajectory(table[:, 0], table[:, 1:5], table[:, 5:].clip(-limits, limits))
