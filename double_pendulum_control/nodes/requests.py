"""The estimator node's part in `controller:=mpc`: it tells the planner the state and the learned model."""

import numpy as np

from athletic.arrays import Array
from athletic.ros.node import Node
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.mpc.follower import Schedule
from double_pendulum_control.mpc.wire import TYPE, Phase, Request, RequestWire

_GREETING_PERIOD = 0.25


class Requests:
    """In standby it sends empty requests, so nothing is armed until the whole way to the policy node works."""

    def __init__(self, node: Node, config: PendulumConfig, estimator: Estimator) -> None:
        self._estimator, self._schedule, self._wire = estimator, Schedule(config), RequestWire()
        self._publish = node.packed_publisher("plan_request", TYPE)
        self._running = False
        node.every(_GREETING_PERIOD, self._greet)

    def rest(self) -> None:
        self._running = False
        self._schedule.reset()

    def estimated(self, stamp: int, state: Array) -> None:
        self._running = True
        if self._schedule.asks(stamp):
            self._send(stamp, Phase.FIRST if self._schedule.first else Phase.RUNNING, state)

    def _greet(self) -> None:
        if not self._running:
            self._send(0, Phase.STANDBY, np.zeros(4))

    def _send(self, stamp: int, phase: Phase, state: Array) -> None:
        self._publish(self._wire.write(Request(stamp, phase, state, self._estimator.models[0])))
