"""Many episodes in step with each other, in the official simulation, so that Python's overhead is shared."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.benchmark.sweeps import Variation
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.loop import ControlLoop
from double_pendulum_control.plant import PERIOD, Plant, rk4
from hardware_interface.shaping import CommandShaper

BATCH = 32
_RUNAWAY = 1e3
"""[rad/s] Negative friction can spin the plant up until the integration overflows. Such an episode has failed,
as has one whose torque is not a number, and it stands still from then on."""

Loop = Callable[[int, Array], Array]
"""From the step's number and the measured states (n, 4) to the commanded torques (n, 2)."""


def simulate(variations: Sequence[Variation], loop: Loop, config: PendulumConfig, steps: int) -> tuple[Array, Array]:
    """True states (n, steps + 1, 4) and applied torques (n, steps, 2).

    As in the official program, each step is: delay, measurement noise, controller, response, torque noise, limit,
    disturbance, and one Runge-Kutta step however stiff the friction is.
    """
    constants = np.array([Plant(each.plant).constants for each in variations])
    lags = np.array([(each.delay, each.response) for each in variations], dtype=float)
    outside = np.zeros((len(variations), steps + 1, 4))
    for each, rows in zip(variations, outside, strict=True):
        if each.velocity_noise or each.torque_noise:
            spread = [each.velocity_noise, each.velocity_noise, each.torque_noise]
            rows[:, :3] = spread * np.random.default_rng(each.seed).standard_normal((steps + 1, 3))
        rows[:, 3] = each.pushes(np.linspace(0.0, steps * PERIOD, steps + 1))
    states, torques = np.empty((len(variations), steps + 1, 4)), np.zeros((len(variations), steps, 2))
    states[:, 0] = [each.start for each in variations]
    measured, limits = states[:, 0].copy(), config.per_joint("max_torque")
    measured[:, 2:] += outside[:, 0, :2]
    for k in range(steps):
        measured = _step(constants, lags, outside, limits, config.driven, k, loop(k, measured), states, torques)
    return states, torques


class Pipeline:
    """The control loop on batches of episodes.

    It is given what an official entry is given: the time and the measured state, but no measured torque.
    """

    def __init__(self, config: PendulumConfig) -> None:
        self._config = config
        self.loop, self._shaper = ControlLoop(config), CommandShaper(config)

    def batches(self, variations: Sequence[Variation]) -> Iterator[Sequence[Variation]]:
        """Cut into groups of as many as the controller can run at once."""
        size = BATCH if self.loop.policy.batches else 1
        return (variations[first : first + size] for first in range(0, len(variations), size))

    def run(self, variations: Sequence[Variation], steps: int) -> tuple[Array, Array]:
        """One of `batches`, from a fresh start. See `simulate`."""
        self.loop.reset(len(variations))
        readings = np.zeros((len(variations), 6))

        def loop(k: int, measured: Array) -> Array:
            readings[:, :4] = measured
            states, torques = self.loop.answer(k * round(PERIOD * 1e9), readings)
            readings[:, 4:] = commands = self._shaper.effort(states[:, 2:], torques)
            self.loop.estimator.sent(commands)
            return commands

        return simulate(variations, loop, self._config, steps)


@compiled
def _step(
    constants: Array,
    lags: Array,
    outside: Array,
    limits: Array,
    driven: int,
    k: int,
    commands: Array,
    states: Array,
    torques: Array,
) -> Array:
    """Fill in `torques[:, k]` and `states[:, k + 1]`, and give the next measurements."""
    measured = np.empty((len(states), 4))
    for i in range(len(states)):
        for j in range(2):
            before = torques[i, k - 1, j] - (outside[i, k - 1, 3] if j == driven else 0.0) if k else 0.0
            torque = commands[i, j] if lags[i, 1] == 1 else before + lags[i, 1] * (commands[i, j] - before)
            torque += outside[i, k, 2] if j == driven else 0.0
            torque = limits[j] if torque > limits[j] else -limits[j] if torque < -limits[j] else torque
            torques[i, k, j] = torque + (outside[i, k, 3] if j == driven else 0.0)
        x = (states[i, k, 0], states[i, k, 1], states[i, k, 2], states[i, k, 3])
        if abs(x[2]) + abs(x[3]) < _RUNAWAY:
            x = rk4(constants[i], x, torques[i, k, 0], torques[i, k, 1], PERIOD)
            if not abs(x[2]) + abs(x[3]) < _RUNAWAY:
                x = (0.0, 0.0, _RUNAWAY, 0.0)
        seen = max(k + 1 - int(lags[i, 0]), 0)
        for j in range(4):
            states[i, k + 1, j] = x[j]
            measured[i, j] = states[i, seen, j] + (outside[i, k + 1, j - 2] if j >= 2 else 0.0)
    return measured
