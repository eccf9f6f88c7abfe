"""`plan_request` to `plan`."""

import numpy as np

from athletic.ros.part import Run
from quadruped_locomotion.config import QuadrupedConfig
from quadruped_locomotion.messages import Plan, Request
from quadruped_locomotion.nodes.base import QuadrupedNode
from quadruped_locomotion.planner import Planner


class PlannerNode(QuadrupedNode):
    """Answers every request: with forces that are NaN, if it has no plan."""

    def __init__(self, run: Run[QuadrupedConfig]) -> None:
        super().__init__(run)
        self._planner = Planner(self.robot)
        self._publish = self.packed_publisher("plan", self.wire.plan.type)
        self.packed_subscription("plan_request", self.wire.request.type, self.wire.read_request, self._requested)

    def _requested(self, request: Request) -> None:
        plan = self._planner.plan(request)
        self._publish(self.wire.write_plan(Plan(stamp=request.stamp, forces=np.nan) if plan is None else plan))
