"""The state estimator: an extended Kalman filter on the model, which then predicts across the known delay."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.control.kalman import correct, propagate
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.plant import PERIOD, Plant, advance, linearise

_MAX_GAP = 0.1
"""After a longer silence [s], the filter starts afresh."""
_LEAST_VARIANCE = np.array([1e-12, 1e-12, 1e-8, 1e-8])


class Estimator:
    def __init__(self, config: PendulumConfig) -> None:
        sensors = config.sensors
        position = sensors.position_noise**2 + sensors.position_step**2 / 12
        self._variance = np.repeat([position, sensors.velocity_noise**2], 2) + _LEAST_VARIANCE
        self._noise = (config.estimator.torque_noise, config.estimator.timing_noise)
        self._constants = Plant(config.model).constants
        self._delay = round(sensors.delay / PERIOD)
        self.reset()
        self.update(0, np.zeros(6))
        self.reset()

    @property
    def predicts(self) -> bool:
        """Whether there is a delay to bridge, for which `sent` must be called each cycle."""
        return self._delay > 0

    def reset(self, count: int = 1) -> None:
        """Forget all measurements and commands, and get ready for `count` runs side by side."""
        self._stamp = -(2**62)
        self._states, self._covariances = np.zeros((count, 4)), np.zeros((count, 4, 4))
        self._in_flight = np.zeros((count, self._delay, 2))

    def sent(self, torque: Array) -> None:
        """Note a torque that has gone to the motors, and whose effect the sensors have yet to show."""
        if self._delay:
            self._in_flight[:, :-1] = self._in_flight[:, 1:]
            self._in_flight[:, -1] = torque

    def update(self, stamp: int, reading: Array) -> Array:
        """The state at the moment when the next command will take effect.

        `reading` is the measured state followed by the torque that acted up to it, and `stamp` is in nanoseconds.
        """
        return self.update_all(stamp, reading[None])[0]

    def update_all(self, stamp: int, readings: Array) -> Array:
        """`update`, with one row for each run."""
        elapsed, self._stamp = (stamp - self._stamp) / 1e9, stamp
        return _filter_all(
            self._constants,
            self._states,
            self._covariances,
            readings,
            elapsed,
            self._variance,
            self._noise,
            self._in_flight,
        )


@compiled
def _filter_all(
    p: Array,
    states: Array,
    covariances: Array,
    readings: Array,
    elapsed: float,
    variance: Array,
    noise: tuple[float, float],
    in_flight: Array,
) -> Array:
    estimates = np.empty_like(states)
    for i in range(len(states)):
        estimates[i] = _filter(p, states[i], covariances[i], readings[i], elapsed, variance, noise, in_flight[i])
    return estimates


@compiled
def _filter(
    p: Array,
    state: Array,
    covariance: Array,
    reading: Array,
    elapsed: float,
    variance: Array,
    noise: tuple[float, float],
    in_flight: Array,
) -> Array:
    torque_noise, timing_noise = noise
    if 0 < elapsed <= _MAX_GAP:
        jacobian = np.empty((4, 6))
        steps = max(1, int(elapsed / PERIOD + 0.5))
        for _ in range(steps):
            x = (state[0], state[1], state[2], state[3])
            state[0], state[1], state[2], state[3] = linearise(p, x, reading[4], reading[5], elapsed / steps, jacobian)
            propagate(covariance, jacobian, torque_noise**2)
        for i in range(4):
            blur = timing_noise * state[i + 2] if i < 2 else 0.0
            correct(state, covariance, i, reading[i], variance[i] + blur**2)
    else:
        for i in range(4):
            state[i] = reading[i]
            for j in range(4):
                covariance[i, j] = variance[i] if i == j else 0.0
    x = (state[0], state[1], state[2], state[3])
    for k in range(len(in_flight)):
        x = advance(p, x, in_flight[k, 0], in_flight[k, 1], PERIOD)
    return np.array(x)
