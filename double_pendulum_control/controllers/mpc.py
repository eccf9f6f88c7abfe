"""`controller:=mpc` without ROS: the planner is called in line, and each answer is charged one period."""

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import AdaptiveController
from double_pendulum_control.mpc.follower import Follower, Schedule
from double_pendulum_control.mpc.groundwork import Groundwork
from double_pendulum_control.mpc.planner import Planner


class Mpc(AdaptiveController):
    def __init__(self, config: PendulumConfig) -> None:
        self._config, self._groundwork, self._schedule = config, Groundwork(config), Schedule(config)
        self.models = lambda: np.tile(self._groundwork.nominal, (len(self._runs), 1))
        self.reset()

    def reset(self, count: int = 1) -> None:
        self._schedule.reset()
        self._runs = [(Planner(self._groundwork), Follower(self._config)) for _ in range(count)]
        self.adapted = np.zeros(count, dtype=bool)

    def torques(self, time: float, states: Array) -> Array:
        stamp, torques = round(time * 1e9), np.zeros((len(states), 2))
        asks, first = self._schedule.asks(stamp), self._schedule.first
        if first:
            for _, follower in self._runs:
                follower.begin(stamp)
        torques[:, self._config.driven] = [run[1].torque(stamp, x) for run, x in zip(self._runs, states, strict=True)]
        if asks:
            for i, ((planner, follower), model) in enumerate(zip(self._runs, self.models(), strict=True)):
                self.adapted[i] = follower.plan.adapted
                follower.offer(stamp, planner.answer(stamp, states[i], model, first))
        return torques
