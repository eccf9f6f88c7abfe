"""The two ends of the planner's pipe, which run in the control loop: when to ask, and what to follow."""

from collections import deque

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.estimator import MAX_GAP
from double_pendulum_control.mpc.plan import LIMP, Plan, follow
from double_pendulum_control.plant import PERIOD


class StalePlan(UserError):
    """The planner has fallen silent."""


class Schedule:
    """Which states are sent to the planner."""

    def __init__(self, config: PendulumConfig) -> None:
        self._period = round((config.mpc.period - PERIOD / 2) * 1e9)
        self.reset()

    def reset(self) -> None:
        self._last = self.asked = -(2**62)
        self.first = True
        """Whether the last state was the first of a run, or the first after a gap."""

    def due(self, stamp: int) -> bool:
        """Whether it is time for the next request, and so for the answer to the last."""
        return stamp - self.asked >= self._period

    def asks(self, stamp: int) -> bool:
        """Call this once with the stamp of each state."""
        self.first, self._last = stamp - self._last > MAX_GAP * 1e9, stamp
        if self.first or self.due(stamp):
            self.asked = stamp
        return self.asked == stamp


class Follower:
    """Follows each plan from one period after its request, or from when it comes, until the next one is due."""

    def __init__(self, config: PendulumConfig) -> None:
        self._delay, self._stale = round((config.mpc.period - PERIOD / 2) * 1e9), round(config.mpc.stale * 1e9)
        self._limit = config.max_torque
        self._offers: deque[tuple[int, Plan]] = deque(maxlen=8)
        self.begin(0)
        self.torque(0, np.zeros(4))

    def begin(self, stamp: int) -> None:
        """Drop the plan, because this is the first state of a run, or the first after a gap."""
        self.plan, self._asked = LIMP, stamp

    def offer(self, asked: int, plan: Plan) -> None:
        """The answer to the request that was stamped `asked`."""
        self._offers.append((asked, plan))

    def torque(self, stamp: int, state: Array) -> float:
        """Of the driven joint."""
        while self._offers and stamp >= self._offers[0][0] + self._delay:
            asked, plan = self._offers.popleft()
            if asked >= self._asked:
                self._asked, self.plan = asked, plan
        if stamp - self._asked > self._stale:
            raise StalePlan(f"stale plan: the planner has not answered for {self._stale / 1e6:g} ms")
        torque = follow(self.plan.stamps, self.plan.knots, stamp, tuple(state.tolist()), PERIOD)
        return min(max(torque, -self._limit), self._limit)
