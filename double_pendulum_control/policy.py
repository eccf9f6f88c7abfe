"""A controller made ready for the control loop."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import AdaptiveController, BatchController, controller_class
from double_pendulum_control.estimator import Estimator


class Policy:
    """The configured controller, already warm, with time counted from the first state of each run."""

    def __init__(self, config: PendulumConfig, estimator: Estimator | None = None) -> None:
        """A controller that plans with a learned model gets that from `estimator`."""
        self._name = config.controller
        kind = controller_class(self._name)
        # A controller may know neither the true plant nor the seed of the noise and the displacements.
        known = {"plant": config.model, "sensors": config.sensors.model_copy(update={"seed": 0})}
        try:
            self._controller = kind(config.model_copy(update=known))
        except TypeError as error:
            raise UserError(f"cannot create {self._name} from the configuration: {error}") from None
        self.batches = isinstance(self._controller, BatchController)
        """Whether it can do several runs side by side."""
        self._adaptive = self._controller if isinstance(self._controller, AdaptiveController) else None
        self._start: int | None = None
        self.reset()
        self.torque(0, np.zeros(4))
        self.reset()
        if estimator and self._adaptive:
            self._adaptive.models = lambda: estimator.models

    @property
    def adapted(self) -> NDArray[np.bool_] | None:
        """For each run, whether the controller acts on a learned model; None if it never does."""
        return self._adaptive.adapted if self._adaptive else None

    def reset(self, count: int = 1) -> None:
        """Get ready for `count` runs."""
        self._start = None
        controller = self._controller
        if isinstance(controller, BatchController):
            controller.reset(count)
            self._torques: Callable[[float, Array], Array] = controller.torques
        else:
            controller.reset()
            self._torques = lambda time, states: np.asarray([controller.torque(time, states[0])], dtype=float)

    def torque(self, stamp: int, state: Array) -> Array:
        """For the state that carries `stamp` (nanoseconds)."""
        return self.torques(stamp, state[None])[0]

    def torques(self, stamp: int, states: Array) -> Array:
        """`torque`, with one row for each run."""
        if self._start is None:
            self._start = stamp
        torques = self._torques((stamp - self._start) / 1e9, states.copy())
        if torques.shape != (len(states), 2):
            raise UserError(f"{self._name} must return two torques (shoulder, elbow), not shape {torques.shape[1:]}")
        return torques
