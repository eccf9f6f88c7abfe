"""The state estimator: an extended Kalman filter on the model, which then predicts across the delay.

Unless `estimator.adapt` is off, it learns the velocities' noise, the delay, the actuator's response and the model.
"""

from typing import Any, NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.kalman import correct, propagate
from double_pendulum_control.adaptation.actuator import ACTUATOR, RESPONSES, note_command, past_torque
from double_pendulum_control.adaptation.identifier import IDENTIFIER, is_plausible, learn, observe, prior
from double_pendulum_control.adaptation.noise import NOISE, velocity_variance
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.plant import PERIOD, TERMS, Plant, advance, linearise

MAX_GAP = 0.1
"""After a longer silence [s], the filter starts afresh."""
_LEAST_VARIANCE = (1e-12, 1e-8)
_EARLIER = 3
"""The delay may be learned to be this many periods shorter than configured."""

_RUN = np.dtype(
    [
        ("state", "f8", 4),
        ("covariance", "f8", (4, 4)),
        ("jacobian", "f8", (4, 6)),
        ("variance", "f8"),
        ("model", "f8", TERMS + 1),
        ("noise", NOISE),
        ("actuator", ACTUATOR),
        ("identifier", IDENTIFIER),
    ],
    align=True,
)


class Belief(NamedTuple):
    """What has been learned, with one row for each run."""

    velocity_noise: Array
    delay: Array
    """[s]"""
    response: Array
    """The share of the way to the command that the torque moves in one period."""
    model: Array
    """As `Plant.constants`."""


class Estimator:
    def __init__(self, config: PendulumConfig) -> None:
        sensors, settings = config.sensors, config.estimator
        self._nominal, self._limits = Plant(config.model).constants, config.per_joint("max_torque")
        self._delay = round(sensors.delay / PERIOD)
        self._shortest = max(self._delay - _EARLIER, 0)
        position = sensors.position_noise**2 + sensors.position_step**2 / 12
        noise = (position, sensors.velocity_noise**2, settings.torque_noise, settings.timing_noise)
        self._arguments = (self._nominal, self._limits, noise, self._shortest, self.predicts, settings.adapt)
        self._fresh = np.zeros(1, _RUN)
        self._fresh["model"], self._fresh["identifier"] = (
            self._nominal,
            prior(config.model, self._delay - self._shortest),
        )
        self.reset()
        self.sent(np.zeros(2))
        self.update(0, np.zeros(6))
        self.reset()

    @property
    def predicts(self) -> bool:
        """Whether a delay is configured. If so, call `sent` each cycle; if not, a reading holds the last command."""
        return self._delay > 0

    @property
    def belief(self) -> Belief:
        delay, response = np.divmod(self._runs["identifier"]["best"], len(RESPONSES))
        runs = self._runs
        return Belief(np.sqrt(runs["variance"]), (self._shortest + delay) * PERIOD, RESPONSES[response], self.models)

    @property
    def models(self) -> Array:
        """`Plant.constants` for each run: the configured ones, until the measurements refute them."""
        return self._runs["model"].copy()

    def reset(self, count: int = 1) -> None:
        """Forget all measurements and commands, and get ready for `count` runs side by side."""
        self._stamp = -(2**62)
        self._runs = np.repeat(self._fresh, count)

    def sent(self, torque: Array) -> None:
        """Note a torque that has gone to the motors, and whose effect the sensors have yet to show."""
        if self._delay:
            _note_all(self._runs, np.ascontiguousarray(torque).reshape(-1, 2), self._limits)

    def update(self, stamp: int, reading: Array) -> Array:
        """The state at the moment when the next command will take effect.

        `reading` is the measured state followed by the torque that acted up to it, and `stamp` is in nanoseconds.
        """
        return self.update_all(stamp, reading[None])[0]

    def update_all(self, stamp: int, readings: Array) -> Array:
        """`update`, with one row for each run."""
        elapsed, self._stamp = (stamp - self._stamp) / 1e9, stamp
        return _estimate_all(self._runs, self._fresh, readings, elapsed, *self._arguments)


@compiled
def _note_all(runs: Any, torques: Array, limits: Array) -> None:
    for i in range(len(runs)):
        note_command(runs[i].actuator, torques[i], limits)


@compiled
def _estimate_all(
    runs: Any,
    fresh: Any,
    readings: Array,
    elapsed: float,
    nominal: Array,
    limits: Array,
    noise: tuple[float, float, float, float],
    shortest: int,
    torque_is_measured: bool,
    adapt: bool,
) -> Array:
    estimates = np.empty((len(runs), 4))
    for i in range(len(runs)):
        run, reading = runs[i], readings[i]
        continuous = 0 < elapsed <= MAX_GAP
        if not continuous:
            run.noise.seen, run.identifier.periods = 0, -1
        run.variance = velocity_variance(run.noise, reading, elapsed, noise[1]) if adapt else noise[1]
        torque = reading[4], reading[5]
        if not torque_is_measured:
            note_command(run.actuator, reading[4:], limits)
            delay, response = divmod(run.identifier.best, len(RESPONSES))
            torque = past_torque(run.actuator, shortest + delay, response)
        # Exact readings need no filter, and a filter cannot start from anything but a reading.
        if continuous and (noise[0] or run.variance or noise[3]):
            _filter(run, reading, torque, elapsed, noise)
        else:
            _restart(run, reading, noise[0])
        x = (run.state[0], run.state[1], run.state[2], run.state[3])
        if adapt and observe(run.identifier, x, elapsed if continuous else 0.0):
            blur = max(run.covariance[2, 2], run.covariance[3, 3])
            learn(run.identifier, run.actuator, nominal, shortest, x[1], blur, run.model)
            if not is_plausible(run.model, nominal):
                run.identifier, run.model[:] = fresh[0].identifier, nominal
        delay, response = divmod(run.identifier.best, len(RESPONSES))
        for age in range(shortest + delay - 1, -1, -1):
            u1, u2 = past_torque(run.actuator, age, response)
            x = advance(run.model, x, u1, u2, PERIOD)
        for j in range(4):
            estimates[i, j] = x[j]
    return estimates


@compiled
def _restart(run: Any, reading: Array, position_variance: float) -> None:
    for i in range(4):
        run.state[i] = reading[i]
        for j in range(4):
            run.covariance[i, j] = 0.0
        run.covariance[i, i] = position_variance if i < 2 else run.variance


@compiled
def _filter(
    run: Any, reading: Array, torque: tuple[float, float], elapsed: float, noise: tuple[float, float, float, float]
) -> None:
    position_variance, _, torque_noise, timing_noise = noise
    state, covariance = run.state, run.covariance
    if not covariance[2, 2]:
        # The noise has only now been noticed, so the last reading was no better than this one.
        covariance[2, 2] = covariance[3, 3] = run.variance
    steps = max(1, int(elapsed / PERIOD + 0.5))
    for _ in range(steps):
        x = (state[0], state[1], state[2], state[3])
        state[0], state[1], state[2], state[3] = linearise(
            run.model, x, torque[0], torque[1], elapsed / steps, run.jacobian
        )
        propagate(covariance, run.jacobian, torque_noise**2)
    for i in range(2):
        blur = (timing_noise * state[i + 2]) ** 2
        correct(state, covariance, i, reading[i], position_variance + blur + _LEAST_VARIANCE[0])
    for i in range(2, 4):
        correct(state, covariance, i, reading[i], run.variance + _LEAST_VARIANCE[1])
