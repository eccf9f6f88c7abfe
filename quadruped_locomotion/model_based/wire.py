"""Requests and plans as `JointTrajectory` messages, in CDR bytes. `docs/walking-model.md` gives the layouts."""

import numpy as np

from athletic.ros.fixed_layout import TrajectoryLayout
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.model_based.messages import Plan, Request
from quadruped_locomotion.model_based.settings import HORIZON, REPLAN, STEP
from quadruped_locomotion.model_based.state import layout

_AIMS = ("wanted forward", "wanted left", "wanted turning", "heading error", "step")


class PlanWire:
    """Each `read_` method raises ValueError for a message that is laid out otherwise."""

    def __init__(self, robot: Quadruped, history: int) -> None:
        names, phases = layout(robot), [f"{foot} phase" for foot in robot.settings.feet]
        columns = [*names["observation"], *names["action"], *phases, *_AIMS]
        self._history, self._shape = history, (history + REPLAN, len(columns))
        self._edges = np.cumsum([len(names["observation"]), len(names["action"]), 4])
        self.request = TrajectoryLayout(robot.root, columns, history + REPLAN, ("positions",))
        self.plan = TrajectoryLayout(robot.root, [*names["action"], *phases], HORIZON, ("positions",))

    def greeting(self) -> bytes:
        """A request that only asks whether the planner is there."""
        return self.request.encode(0, np.zeros(self._shape).ravel())

    def write_request(self, request: Request) -> bytes:
        table = np.zeros(self._shape)
        states, actions, phases, aims = np.hsplit(table, self._edges)
        states[: self._history], actions[:-1], phases[-1] = request.states, request.actions, request.phases
        aims[self._history - 1] = *request.velocity, request.heading, request.step
        return self.request.encode(request.stamp, table.ravel(), np.arange(len(table), dtype=float) * STEP)

    def read_request(self, payload: bytes) -> Request:
        stamp, numbers = self.request.decode(payload)
        if not (np.abs(numbers) < 1e12).all():
            raise ValueError("it holds NaN or infinity")
        table = numbers.reshape(self._shape)
        states, actions, phases, _ = np.hsplit(table.astype(np.float32), self._edges)
        *velocity, heading, step = table[self._history - 1, -len(_AIMS) :].tolist()
        aims = np.array(velocity, np.float32), heading
        return Request(stamp, int(step), states[: self._history], actions[:-1], phases[-1], *aims)

    def write_plan(self, plan: Plan) -> bytes:
        numbers = np.hstack([plan.actions, plan.phases], dtype=float).ravel()
        return self.plan.encode(plan.stamp, numbers, (REPLAN + np.arange(HORIZON, dtype=float)) * STEP)

    def read_plan(self, payload: bytes) -> Plan:
        stamp, numbers = self.plan.decode(payload)
        table = numbers.reshape(HORIZON, -1).astype(np.float32)
        return Plan(stamp, table[:, :-4], table[:, -4:])
