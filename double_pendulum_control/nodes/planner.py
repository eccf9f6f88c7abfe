"""`plan_request` to `plan`."""

import time

from athletic.realtime import Histogram
from athletic.ros.node import Node
from athletic.ros.part import Run
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.mpc.groundwork import Groundwork
from double_pendulum_control.mpc.plan import LIMP
from double_pendulum_control.mpc.planner import Planner
from double_pendulum_control.mpc.wire import TYPE, Phase, PlanWire, Request, RequestWire
from double_pendulum_control.plant import GOAL


class PlannerNode(Node):
    """Answers every request, if only with the last plan again, so that silence means failure."""

    def __init__(self, run: Run[PendulumConfig]) -> None:
        super().__init__(run)
        groundwork = Groundwork(run.settings)
        warming = Planner(groundwork)
        # Whatever is compiled or loaded at its first use must not be in a run.
        for state in (GOAL, GOAL, 10 * GOAL + 1):
            warming.answer(0, state.copy(), groundwork.nominal, False)
        self._planner = Planner(groundwork)
        self._wire, self._times = PlanWire(run.settings.driven), Histogram()
        self._publish = self.packed_publisher("plan", TYPE)
        self.packed_subscription("plan_request", TYPE, RequestWire().read, self._requested)

    def close(self) -> None:
        if self._planner.solves:
            median, tail = self._times.percentiles()
            self.say(f"{self._planner.solves} solves: median {median} us, 99th percentile {tail} us")
        super().close()

    def _requested(self, request: Request) -> None:
        if request.phase is Phase.STANDBY:
            self._publish(self._wire.write(0, LIMP))
            return
        began, solves = time.monotonic_ns(), self._planner.solves
        plan = self._planner.answer(request.stamp, request.state, request.model, request.phase is Phase.FIRST)
        self._publish(self._wire.write(request.stamp, plan))
        if self._planner.solves > solves:
            self._times.add(time.monotonic_ns() - began)
