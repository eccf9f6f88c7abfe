"""A controller made ready for the control loop."""

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import controller_class


class Policy:
    """The configured controller, already warm, with time counted from the first state of each run."""

    def __init__(self, config: PendulumConfig) -> None:
        self._name = config.controller
        kind = controller_class(self._name)
        try:
            self._controller = kind(config.model_copy(update={"plant": config.model}))
        except TypeError as error:
            raise UserError(f"cannot create {self._name} from the configuration: {error}") from None
        self._start: int | None = None
        self.reset()
        self.torque(0, np.zeros(4))
        self.reset()

    def reset(self) -> None:
        self._start = None
        self._controller.reset()

    def torque(self, stamp: int, state: Array) -> Array:
        """For the state that carries `stamp` (nanoseconds)."""
        if self._start is None:
            self._start = stamp
        torque = np.asarray(self._controller.torque((stamp - self._start) / 1e9, state.copy()), dtype=float)
        if torque.shape != (2,):
            raise UserError(f"{self._name} must return two torques (shoulder, elbow), not shape {torque.shape}")
        return torque
