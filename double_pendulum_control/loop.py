"""The estimator, the configured controller and the LQR switch, as the nodes chain them."""

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.policy import Policy
from double_pendulum_control.switch import LqrSwitch


class ControlLoop:
    def __init__(self, config: PendulumConfig) -> None:
        self.estimator = Estimator(config)
        self.policy, self.switch = Policy(config, self.estimator), LqrSwitch(config)

    def reset(self, count: int = 1) -> None:
        """Get ready for `count` runs side by side."""
        for part in (self.estimator, self.policy, self.switch):
            part.reset(count)

    def answer(self, stamp: int, readings: Array) -> tuple[Array, Array]:
        """The estimated states (n, 4) and the torques (n, 2), for readings as `Estimator.update_all` takes them."""
        states = self.estimator.update_all(stamp, readings)
        proposed = self.policy.torques(stamp, states)
        return states, self.switch.torques(states, proposed, self.policy.adapted)
