"""The planner's two topics, as bytes. `docs/mpc.md` gives their layouts."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.ros.fixed_layout import TrajectoryLayout, frame_of
from double_pendulum_control.labels import ADAPTED
from double_pendulum_control.model import JOINTS, TERM_UNITS
from double_pendulum_control.mpc.plan import MOST_KNOTS, Plan
from double_pendulum_control.plant import TERMS, stiffness

TYPE = TrajectoryLayout.type
_POINTS = (1, 4, 8, 16, 24, 32, 48, 64, 96, 128, MOST_KNOTS)
"""A plan's last knot is repeated up to one of these lengths, so that messages can be packed quickly."""
_POINT_BYTES = 168
_NAMES = (*JOINTS, *(f"{joint}_gain" for joint in JOINTS))
_FIELDS = ("positions", "velocities", "accelerations", "effort")


class Phase(IntEnum):
    RUNNING = 0
    FIRST = 1
    STANDBY = 2
    """Only shows that the planner answers."""


class Request(NamedTuple):
    stamp: int
    phase: Phase
    state: Array
    model: Array


class RequestWire:
    def __init__(self) -> None:
        self._layout = TrajectoryLayout("", ("q1", "q2", "w1", "w2", *TERM_UNITS, "phase"), 1, ("positions",))

    def write(self, request: Request) -> bytes:
        return self._layout.encode(
            request.stamp, np.concatenate((request.state, request.model[:TERMS], [request.phase]))
        )

    def read(self, payload: bytes) -> Request:
        """Raises ValueError for a message that cannot be used."""
        stamp, numbers = self._layout.decode(payload)
        model = np.append(numbers[4:-1], stiffness(numbers[4:]))
        if not np.isfinite([*numbers, model[TERMS]]).all():
            raise ValueError("its state and model must be finite, and the mass matrix valid")
        return Request(stamp, Phase(numbers[-1]), numbers[:4], model)


class PlanWire:
    def __init__(self, driven: int) -> None:
        self._layouts = {
            (points, adapted): TrajectoryLayout(ADAPTED * adapted, _NAMES, points, _FIELDS)
            for points in _POINTS
            for adapted in (False, True)
        }
        self._slots = np.array([0, 1, 4, 5, 8, 9, 12 + driven, 2, 3, 6, 7])
        """Where in a point each of a knot's numbers goes."""

    def write(self, asked: int, plan: Plan) -> bytes:
        """The answer to the request that was stamped `asked`, without the knots that lie behind."""
        plan = plan.since(asked)
        points = next(size for size in _POINTS if size >= len(plan.stamps))
        rows, table = np.arange(points).clip(max=len(plan.stamps) - 1), np.zeros((points, 16))
        table[:, self._slots] = plan.knots[rows]
        times = (plan.stamps[rows] - asked) / 1e9 * (points > 1)
        return self._layouts[points, plan.adapted].encode(asked, table.ravel(), times)

    def read(self, payload: bytes) -> tuple[int, Plan]:
        """Raises ValueError for a message that cannot be used."""
        # The middleware may pad a message, by far less than a point.
        adapted = frame_of(payload) == ADAPTED.encode()
        layout = self._layouts[
            min(_POINTS, key=lambda points: abs(len(payload) / _POINT_BYTES - 0.5 - points)), adapted
        ]
        asked, numbers = layout.decode(payload)
        stamps = asked + np.rint(layout.times(payload) * 1e9).astype(np.int64)
        if not np.isfinite(numbers).all() or (np.diff(stamps) < 0).any():
            raise ValueError("its numbers must be finite, and its times in order")
        knots = np.ascontiguousarray(numbers.reshape(-1, 16)[:, self._slots])
        return asked, Plan(stamps, knots, adapted)
