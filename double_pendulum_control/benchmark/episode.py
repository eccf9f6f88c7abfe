"""One simulated episode without ROS, on the same objects that the nodes wrap."""

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.benchmark.displacements import SimulatedPendulum
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.plant import PERIOD
from double_pendulum_control.trajectory import Trajectory
from hardware_interface.shaping import CommandShaper


def run_episode(
    config: PendulumConfig, start: Array | None = None, loop: ControlLoop | None = None, seconds: float = 0.0
) -> Trajectory:
    """From `start` or hanging at rest, for `seconds` or as the rules say.

    As in the competition, only torque is limited. A `loop` that was made for this configuration spares preparing one.
    """
    loop, shaper, backend = loop or ControlLoop(config), CommandShaper(config), SimulatedPendulum(config)
    loop.reset()
    backend.enable()
    if start is not None:
        backend.place(start)
    measurement = backend.exchange(shaper.limp)
    steps = round((seconds or RULES[config.rules].duration) / PERIOD)
    states, torques = np.empty((steps, 4)), np.empty((steps, 2))
    for k in range(steps):
        states[k], command = backend.state, shaper.limp
        if backend.displacing is None:
            (state,), (torque,) = loop.answer(measurement.stamp, measurement.values()[None])
            if not np.isfinite(torque).all():
                raise UserError(f"{config.controller} gave the torque {torque} at {k * PERIOD:.3f} s")
            command = shaper.shape(state[:2], state[2:], torque, "", measurement)
        torques[k] = command.effort if backend.displacing is None else backend.displacing
        loop.estimator.sent(command.effort)
        measurement = backend.exchange(command)
    return Trajectory(np.arange(steps) / round(1 / PERIOD), states, torques)
