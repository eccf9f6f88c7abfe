"""One simulated episode without ROS, on the same objects that the nodes wrap."""

import numpy as np

from athletic.errors import UserError
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.plant import PERIOD, Plant
from double_pendulum_control.policy import Policy
from double_pendulum_control.switch import LqrSwitch
from double_pendulum_control.trajectory import Trajectory
from hardware_interface.shaping import CommandShaper
from hardware_interface.simulated import SimulatedBackend


def run_episode(config: PendulumConfig) -> Trajectory:
    """From hanging at rest, for as long as the rules say. As in the competition, only torque is limited."""
    estimator, policy, switch = Estimator(config), Policy(config), LqrSwitch(config)
    shaper, backend = CommandShaper(config), SimulatedBackend(config, Plant(config.plant).step)
    backend.enable()
    measurement = backend.exchange(shaper.limp)
    steps = round(RULES[config.rules].duration / PERIOD)
    states, torques = np.empty((steps, 4)), np.empty((steps, 2))
    for k in range(steps):
        state = estimator.update(measurement.stamp, measurement.values())
        torque = switch.torque(state, policy.torque(measurement.stamp, state))
        if not np.isfinite(torque).all():
            raise UserError(f"{config.controller} gave the torque {torque} at {k * PERIOD:.3f} s")
        command = shaper.shape(state[:2], state[2:], torque, "", measurement)
        states[k], torques[k] = backend.state, command.effort
        if estimator.predicts:
            estimator.sent(command.effort)
        measurement = backend.exchange(command)
    return Trajectory(np.arange(steps) / round(1 / PERIOD), states, torques)
