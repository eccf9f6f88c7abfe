"""One simulated episode without ROS, on the same objects that the nodes wrap."""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.benchmark.displacements import SimulatedPendulum
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.plant import PERIOD
from double_pendulum_control.trajectory import Trajectory
from hardware_interface.backend import Measurement
from hardware_interface.shaping import CommandShaper


class Cycle(NamedTuple):
    state: Array
    """The true one."""
    measured: Measurement
    asked: Array
    """The torque that the controllers wanted."""
    applied: Array


def run_episode(
    config: PendulumConfig, start: Array | None = None, loop: ControlLoop | None = None, seconds: float = 0.0
) -> Trajectory:
    """From `start` or hanging at rest, for `seconds` or as the rules say.

    As in the competition, only torque is limited. A `loop` that was made for this configuration spares preparing one.
    """
    steps = round((seconds or RULES[config.rules].duration) / PERIOD)
    states, torques = np.empty((steps, 4)), np.empty((steps, 2))
    for k, cycle in enumerate(islice(cycles(config, start, loop), steps)):
        states[k], torques[k] = cycle.state, cycle.applied
    return Trajectory(np.arange(steps) / round(1 / PERIOD), states, torques)


def cycles(config: PendulumConfig, start: Array | None = None, loop: ControlLoop | None = None) -> Iterator[Cycle]:
    """One control period after another, without end."""
    loop, shaper, backend = loop or ControlLoop(config), CommandShaper(config), SimulatedPendulum(config)
    loop.reset()
    backend.enable()
    if start is not None:
        backend.place(start)
    measurement = backend.exchange(shaper.limp)
    for k in count():
        command, torque = shaper.limp, shaper.limp.effort
        if backend.displacing is None:
            (state,), (torque,) = loop.answer(measurement.stamp, measurement.values()[None])
            if not np.isfinite(torque).all():
                raise UserError(f"{config.controller} gave the torque {torque} at {k * PERIOD:.3f} s")
            command = shaper.shape(state[:2], state[2:], torque, "", measurement)
        applied = command.effort if backend.displacing is None else backend.displacing
        yield Cycle(backend.state, measurement, torque, applied)
        loop.estimator.sent(command.effort)
        measurement = backend.exchange(command)
