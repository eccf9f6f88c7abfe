"""The leg controller, as a node or a higher level uses it. Frames and orders are those of `messages.py`."""

import numpy as np
from numpy.typing import ArrayLike

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from athletic.records import assign, copy
from quadruped_locomotion.messages import Command, Estimate, Legs, Plan, Request
from quadruped_locomotion.model import HEIGHT_RANGE, Quadruped, check_height
from quadruped_locomotion.modes import Mode, accept_plan, control
from quadruped_locomotion.settings import QuadrupedSettings
from quadruped_locomotion.walker import Walker

MAX_LEAN = 0.4
"""The most roll or pitch that may be asked for, in rad."""
HIGHEST_SWING = 0.7
"""The most that a foot may be asked to lift, as a share of the body's height."""


class LegController:
    """Starts at rest, in damping. Its only clock is the stamps of the measurements."""

    def __init__(self, robot: Quadruped) -> None:
        self._settings = settings = robot.settings
        self.state = Walker(body=robot.body, settings=settings.controller, gait=settings.gaits[settings.gait])
        self.state.command.stamp = -1
        self._set_height(settings.controller.body_height)
        # An empty message is ignored, so this only compiles, which must not wait for the first real one.
        self.update(Legs(), Estimate())
        self.set_plan(Plan())

    def update(self, legs: Legs, estimate: Estimate) -> tuple[Command | None, Request | None]:
        """One cycle, on the newest of each: the command, and now and then a request for the planner.

        There is no command if `legs` is late or repeated, the estimate is over 0.1 s old, or either is not finite.
        """
        state = self.state
        if not control(state, legs, estimate):
            return None, None
        return copy(state.command), copy(state.request) if state.has_request else None

    def set_plan(self, plan: Plan) -> bool:
        """Take the planner's answer, whenever it comes. False if it is out of date or not finite."""
        return accept_plan(self.state, plan)

    def set_velocity(self, forward: float, left: float, turn: float, hold: float | None = None) -> None:
        """Walk in m/s and rad/s, within the gait's limits; zero steps on the spot.

        After `hold` seconds (by default `command_timeout`) with no other call, the robot stops and stands.
        """
        hold = self._settings.controller.command_timeout if hold is None else hold
        *velocity, hold = _finite("velocity and its time", (forward, left, turn, hold), 4)
        self.state.wanted_velocity, self.state.wanted_until = np.array(velocity), self.state.time + hold

    def set_gait(self, name: str) -> None:
        """Change gait. A walking robot slows to a stop first, and then goes on."""
        if name not in self._settings.gaits:
            raise unknown("gait", name, self._settings.gaits)
        state = self.state
        assign(state, "wanted_gait", self._settings.gaits[name])
        state.gait_changes = state.wanted_gait != state.gait

    def retune(self, settings: QuadrupedSettings) -> None:
        """Take up new `controller`, `gaits` and `gait` settings. A change to the gait in use works as `set_gait`."""
        if settings.controller.body_height != self._settings.controller.body_height:
            self._set_height(settings.controller.body_height)
        self._settings = settings
        assign(self.state, "settings", settings.controller)
        self.set_gait(settings.gait)

    def _set_height(self, height: float) -> None:
        body = self.state.body
        check_height(body, height)
        self.state.wanted_pose[0] = height - body.foot_radius - body.height if height else 0.0

    def set_body_pose(self, height: float, roll: float = 0.0, pitch: float = 0.0) -> None:
        """Hold the root link this far above the ground in m, and lean by these angles in rad besides its slope."""
        body = self.state.body
        height, *lean = _finite("body pose", (height, roll, pitch))
        height = np.clip(height - body.foot_radius, *np.multiply(HEIGHT_RANGE, body.height))
        self.state.wanted_pose = np.array([height - body.height, *np.clip(lean, -MAX_LEAN, MAX_LEAN)])

    def set_foothold(self, leg: int, point: ArrayLike, swing_height: float | None = None) -> None:
        """End the leg's present or next swing on this point of the ground in odom, or as near as it can reach."""
        if leg not in range(4):
            raise UserError(f"there is no leg {leg}; they are numbered 0 to 3")
        state = self.state
        height = self._settings.controller.swing_height if swing_height is None else swing_height
        *point, height = _finite("foothold and its swing height", np.append(point, height), 4)
        state.given_footholds[leg] = point
        state.given_heights[leg], state.given[leg] = np.clip(height, 0, HIGHEST_SWING * state.body.height), True

    def stand_up(self) -> None:
        """Also after a fall, once the robot is the right way up."""
        if self.mode == Mode.FALLEN:
            self.state.mode = Mode.RESTING
        self.state.wants_up, self.state.planner_lost = True, False

    def lie_down(self) -> None:
        """Stop, lower the body, and rest in damping."""
        self.state.wants_up = False

    def rest(self) -> None:
        """Go to damping at once, as when the motors have been stopped from elsewhere."""
        self.state.mode, self.state.wants_up = Mode.RESTING, False

    @property
    def planner_lost(self) -> bool:
        """Whether the robot lay down unasked, because no plan came for `plan_timeout`."""
        return bool(self.state.planner_lost)

    @property
    def forces(self) -> Array:
        """(4, 3): the ground forces in odom with which the newest plan begins."""
        return self.state.plan.forces[0] * (self.mode == Mode.ACTIVE)

    @property
    def mode(self) -> Mode:
        return Mode(self.state.mode)

    @property
    def footholds(self) -> Array:
        """(4, 3): the point of the ground on which each foot will land next, or stands if it is not stepping."""
        return self.state.footholds - [0, 0, self.state.body.foot_radius]


def _finite(what: str, values: ArrayLike, count: int = 3) -> Array:
    array = np.asarray(values, float)
    if array.shape != (count,) or not np.isfinite(array).all():
        raise UserError(f"a {what} must be {count} finite numbers, not {array.tolist()}")
    return array
