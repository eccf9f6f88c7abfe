"""`joint_states` and `applied_commands` to `state`, and for `controller:=mpc` to `plan_request`."""

import numpy as np

from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from athletic.ros.node import Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.estimator import Estimator
from double_pendulum_control.labels import DISPLACED
from double_pendulum_control.nodes.requests import Requests


class EstimatorNode(Node):
    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run)
        self._estimator = Estimator(run.settings)
        self._requests = Requests(self, run.settings, self._estimator) if run.settings.replans else None
        self._running = False
        self._publish = self.joint_publisher("state", "state")
        if self._estimator.predicts:
            self.joint_subscription("applied_commands", "command", lambda sent: self._estimator.sent(sent.values[4:]))
        self.joint_subscription("joint_states", "state", self._measured)

    def _measured(self, sample: Sample) -> None:
        if sample.label == DISPLACED:
            self._publish(*sample)
            return
        if self._running != (sample.label != STANDBY):
            self._running = not self._running
            self._estimator.reset()
        state = self._estimator.update(sample.stamp, sample.values)
        self._publish(sample.stamp, sample.label, np.concatenate((state, sample.values[4:])))
        if self._requests and self._running:
            self._requests.estimated(sample.stamp, state)
        elif self._requests:
            self._requests.rest()
