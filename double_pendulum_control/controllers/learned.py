"""`controller:=sac`, `dqn`, `mcpilco` or the path of a policy file."""

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import BatchController
from double_pendulum_control.controllers.forms import FORMS
from double_pendulum_control.controllers.policy_files import load_policy


class Learned(BatchController):
    def __init__(self, config: PendulumConfig) -> None:
        policy = load_policy(config)
        self._form, self._driven = FORMS[policy.info.form](policy.arrays), config.driven
        self.reset()

    def reset(self, count: int = 1) -> None:
        self._form.reset(count)

    def torques(self, time: float, states: Array) -> Array:
        torques = np.zeros((len(states), 2))
        torques[:, self._driven] = self._form.torques(time, states)
        return torques
