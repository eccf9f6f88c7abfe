"""`plan_request` to `plan`, through a learned model."""

import time
from collections import deque

import numpy as np

from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.model_based.messages import Request
from quadruped_locomotion.model_based.policy import ModelBased
from quadruped_locomotion.model_based.wire import PlanWire
from quadruped_locomotion.nodes.base import QuadrupedNode


class ModelPlannerNode(QuadrupedNode):
    """Answers every request: with actions that are NaN, if it has no plan."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        policy = load_policy(self.config.method, self.robot)
        assert isinstance(policy, ModelBased)
        self._planner = policy.planner(self.config.seed, self.config.exploration)
        self._greeter = policy.planner(self.config.seed)
        self._link = PlanWire(self.robot, policy.model.history)
        self._times: deque[float] = deque(maxlen=10_000)
        self._publish = self.packed_publisher("plan", self._link.plan.type)
        self.packed_subscription("plan_request", self._link.request.type, self._link.read_request, self._requested)

    def close(self) -> None:
        if self._times:
            median, tail = 1000 * np.percentile(self._times, (50, 99))
            self.say(f"the last {len(self._times)} plans: median {median:.1f} ms, 99th percentile {tail:.1f} ms")
        super().close()

    def _requested(self, request: Request) -> None:
        # Greetings have a planner of their own, so that a run does not depend on how many there were.
        began, planner = time.monotonic(), self._planner if request.stamp else self._greeter
        self._publish(self._link.write_plan(planner.plan(request)))
        if request.stamp:
            self._times.append(time.monotonic() - began)
