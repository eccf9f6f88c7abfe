"""Trials in the simulator, without ROS. A trial holds what was measured, and the torque that the controllers asked for.

So the hardware node's friction compensation is part of the robot, and is learned along with the rest.
"""

import numpy as np

from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.plant import PERIOD, Plant
from double_pendulum_control.trajectory import Trajectory
from hardware_interface.shaping import CommandShaper
from hardware_interface.simulated import SimulatedBackend


def simulated_trial(config: PendulumConfig, seconds: float) -> Trajectory:
    """As on the robot, and unlike a scored episode, it ends early at a limit of speed or position."""
    loop = ControlLoop(config)
    shaper, backend = CommandShaper(config), SimulatedBackend(config, Plant(config.plant).step)
    low, high, fastest = map(config.per_joint, ("min_position", "max_position", "max_speed"))
    backend.enable()
    measured, rows = backend.exchange(shaper.limp), []
    for k in range(round(seconds / PERIOD)):
        (state,), (torque,) = loop.answer(measured.stamp, measured.values()[None])
        rows.append([k * PERIOD, *measured.position, *measured.velocity, *torque])
        if ((measured.position < low) | (measured.position > high) | (np.abs(measured.velocity) > fastest)).any():
            break
        command = shaper.shape(state[:2], state[2:], torque, "", measured)
        loop.estimator.sent(command.effort)
        measured = backend.exchange(command)
    table, limits = np.array(rows), config.per_joint("max_torque")
    return Trajectory(table[:, 0], table[:, 1:5], table[:, 5:].clip(-limits, limits))
