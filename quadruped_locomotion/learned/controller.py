"""A leg controller that walks by a learned policy. Standing up, lying down and falling are as under the MPC."""

from abc import abstractmethod
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.vectors import roll_pitch_yaw
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.gait import INSTANT
from quadruped_locomotion.learned.forms import Learned
from quadruped_locomotion.learned.interface import Interface, make_interface, move_targets
from quadruped_locomotion.messages import Command, Estimate, Legs, Request
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.modes import WALK, Mode
from quadruped_locomotion.settings import QuadrupedSettings

SETTLING_TIME = 0.5
"""[s] of standing before each walk, since a policy has only learnt to start from rest."""


class Reactive(Learned):
    """A policy that answers the sensors with an action, once in each period of the interface."""

    @abstractmethod
    def decide(self, interface: Interface, legs: Legs, estimate: Estimate, heading: float, number: int) -> Array:
        """The action for `move_targets`. Each walk goes along `heading`, and its decisions are numbered from 0."""

    def hindrance(self, stamp: int) -> str:
        """Why it cannot walk at this time, if it cannot."""
        return ""

    def controller(self, robot: Quadruped, walk: bool) -> LegController:
        return PolicyController(robot, self, walk)


class PolicyController(LegController):
    """Any forward velocity makes it walk straight ahead, at the speed that it has learnt."""

    fade_time = 1.0
    """[s] over which the actions shrink to nothing when the robot stops."""

    def __init__(self, robot: Quadruped, policy: Reactive, walk: bool = False) -> None:
        """With `walk`, it sets off once it first stands, and goes on until it is told anything else."""
        self._policy, self._interface = policy, make_interface(robot)
        self._action, self._slots = np.zeros(len(robot.joints)), robot.slots
        self._still_since = self._began = self._heading = self._share = 0.0
        self._decisions, self._stopping = 0, False
        self.hindrance = ""
        """Why it stands though it is told to walk."""
        super().__init__(robot)
        self.state.learned = True
        if walk:
            self.state.wanted_velocity[0], self.state.wanted_until = 1.0, inf
        # This compiles, which must not wait for the first step.
        self._set_off(Estimate(orientation=(1, 0, 0, 0)))
        self._decide(Legs(), Estimate(orientation=(1, 0, 0, 0)))
        move_targets(self._interface, self._action, 0.0)
        self.state.stepping = False

    def update(self, legs: Legs, estimate: Estimate) -> tuple[Command | None, Request | None]:
        state, before, previous = self.state, float(self.state.time), self.mode
        command, _ = super().update(legs, estimate)
        if command is None:
            return None, None
        if self.mode == Mode.ACTIVE:
            if previous != Mode.ACTIVE:
                self._interface.targets, self._still_since = self._interface.stance, state.time
            dt = state.time - before
            self._pace(legs, estimate, dt)
            move_targets(self._interface, self._action * (self._share if state.stepping else 0.0), dt)
            command.position[self._slots], command.gains = self._interface.targets, WALK
            command.velocity[:] = command.effort[:] = 0
        elif previous == Mode.ACTIVE or self.mode == Mode.FALLEN:
            # A robot that is stood up again must not walk off by itself.
            state.wanted_until = 0.0
        return command, None

    def lie_down(self) -> None:
        self.state.wanted_until = 0.0
        super().lie_down()

    def rest(self) -> None:
        if self.mode != Mode.RESTING:
            self.state.wanted_until = 0.0
        super().rest()

    def retune(self, settings: QuadrupedSettings) -> None:
        if any(getattr(settings, name) != getattr(self._settings, name) for name in ("controller", "gaits", "gait")):
            raise UserError("a learned policy has no gait to change")

    def set_body_pose(self, height: float, roll: float = 0.0, pitch: float = 0.0) -> None:
        raise UserError("a learned policy takes no body pose")

    def set_foothold(self, leg: int, point: ArrayLike, swing_height: float | None = None) -> None:
        raise UserError("a learned policy takes no footholds")

    def _goes(self, told: bool) -> bool:
        """Whether to walk. `told` says whether `wanted_velocity` is in force."""
        return told and self.state.wanted_velocity[0] > 0

    def _pace(self, legs: Legs, estimate: Estimate, dt: float) -> None:
        """Start, go on or fade out. A stop, once begun, is carried through."""
        state = self.state
        wanted = self._goes(bool(state.wants_up and state.time < state.wanted_until))
        self.hindrance = self._policy.hindrance(int(legs.stamp)) if wanted else ""
        wanted = wanted and not self.hindrance
        if not state.stepping:
            if not wanted or state.time + INSTANT - self._still_since < SETTLING_TIME:
                return
            self._set_off(estimate)
        self._stopping |= not wanted
        if self._stopping:
            self._share -= dt / self.fade_time
            if self._share <= 0:
                state.stepping, self._still_since = False, state.time
        # Half a cycle's grace, or jitter in the stamps would put decisions off by a whole one.
        if state.time - self._began + dt / 2 >= self._decisions * self._interface.period:
            self._decide(legs, estimate)

    def _set_off(self, estimate: Estimate) -> None:
        self.state.stepping, self._stopping, self._share = True, False, 1.0
        self._began, self._decisions = float(self.state.time), 0
        self._heading = roll_pitch_yaw(tuple(estimate.orientation))[2]

    def _decide(self, legs: Legs, estimate: Estimate) -> None:
        number = max(self._decisions, int((self.state.time - self._began) / self._interface.period))
        self._action = self._policy.decide(self._interface, legs, estimate, self._heading, number)
        self._decisions = number + 1
