"""Carrying out one plan while the next is being made."""

from math import pi, remainder

import numpy as np

from athletic.arrays import Array
from athletic.learning.network import Floats
from quadruped_locomotion.model_based.messages import Plan, Request
from quadruped_locomotion.model_based.settings import HORIZON, REPLAN, STEP, PlanningSettings
from quadruped_locomotion.model_based.state import SPEED_UNIT

MAX_MISSED = 3
"""With this many plans in a row late or missing, the walk is given up. The last one still has 234 ms to run."""
MAX_HEADING_ERROR = 0.5
"""[rad] The wanted heading never runs further ahead of the robot."""
TURNING_RADIUS = 0.5
"""[m] The acceleration divided by this is that of turning."""


class Follower:
    """One walk. It stands until the first plan, and changes plans exactly at the step for which they were made."""

    def __init__(self, settings: PlanningSettings, history: int, joints: int, heading: float) -> None:
        self._settings, self._history, self._heading = settings, history, heading
        phases = np.tile(np.array(settings.generators.phases, np.float32), (HORIZON, 1))
        self._plan, self._began = Plan(0, np.zeros((HORIZON, joints), np.float32), phases), 0
        self._next: Plan | None = None
        self._asked: int | None = None
        self._states: list[Floats] = []
        self._actions = [np.zeros(joints, np.float32)] * (history - 1)
        self._step, self._trim = 0, 0.0
        self.velocity = np.zeros(3)
        """What is aimed for now: forward, left and turning."""
        self.lost = False
        """Whether it has given up. It then asks for nothing more, and its last plan runs out."""

    def offer(self, plan: Plan) -> bool:
        """Take the answer to the newest request. A late one starts from a state that has passed, and is dropped."""
        usable = plan.stamp == self._asked and bool(np.isfinite(plan.actions).all() and np.isfinite(plan.phases).all())
        if usable:
            self._next = plan
        return usable

    def act(self, stamp: int, state: Floats, yaw: float, wanted: Array) -> tuple[Array, Request | None]:
        """One step: the action, and every `REPLAN` steps a request. `wanted` is the commanded velocity."""
        due, request = self._step % REPLAN == 0, None
        if due:
            if self._next is not None:
                self._plan, self._began = self._next, self._step
            self._next = self._asked = None
        row = self._step - self._began
        self.lost |= row >= MAX_MISSED * REPLAN
        self._states = [*(self._states[1:] if self._step else [state] * (self._history - 1)), state]
        error = self._steer(yaw, wanted)
        self._make_up(float(state[0]) * SPEED_UNIT)
        if due and not self.lost:
            actions = np.array([*self._actions, *self._plan.actions[row : row + REPLAN]])
            aims = self._plan.phases[row + REPLAN], np.add(self.velocity, (self._trim, 0, 0), dtype=np.float32), error
            self._asked, request = stamp, Request(stamp, self._step, np.array(self._states), actions, *aims)
        action = self._plan.actions[min(row, HORIZON - 1)]
        self._actions, self._step = [*self._actions, action][1:], self._step + 1
        return action.astype(float), request

    def _make_up(self, speed: float) -> None:
        """Integral action. Where the model is too hopeful, as on an unfamiliar slope, it is asked for more."""
        aim, settings = self.velocity[0], self._settings
        most = settings.max_trim * abs(aim)
        self._trim = min(max(self._trim + settings.trim_rate * (aim - speed) * STEP, -most), most)

    def _steer(self, yaw: float, wanted: Array) -> float:
        """Move the aimed velocity and heading on, and give the heading's error."""
        limits, most = np.array(self._settings.max_velocity), self._settings.acceleration * STEP
        change = most * np.array([1, 1, 1 / TURNING_RADIUS])
        self.velocity = wanted.clip(-limits, limits).clip(self.velocity - change, self.velocity + change)
        error = min(max(remainder(yaw - self._heading, 2 * pi), -MAX_HEADING_ERROR), MAX_HEADING_ERROR)
        self._heading = yaw - error + self.velocity[2] * STEP
        return error
