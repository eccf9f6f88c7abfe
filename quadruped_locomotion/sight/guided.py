"""A leg controller that takes its velocity and its footholds from a policy that sees."""

from math import inf

import numpy as np
from numpy.typing import ArrayLike

from athletic.errors import UserError
from athletic.records import copy
from quadruped_locomotion.controller import LegController
from quadruped_locomotion.gait import INSTANT
from quadruped_locomotion.messages import Command, Estimate, Legs, Request
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.settings import QuadrupedSettings
from quadruped_locomotion.sight.interface import Decision
from quadruped_locomotion.sight.orders import PATIENCE, obey


class GuidedController(LegController):
    """Without a fresh decision it stops, and puts each foot back where it stood: the only ground known to be there."""

    def __init__(self, robot: Quadruped) -> None:
        self._valid_until, self._takes_footholds = -inf, True
        super().__init__(robot)
        obey(copy(self.state), Decision(), True, 0.0)  # compiles now, and not at the first decision

    def follow(self, stamp: int, decision: Decision, with_footholds: bool) -> None:
        """Take the decision on the measurement with this stamp. One that is late changes nothing."""
        age = (self.state.command.stamp - stamp) * 1e-9
        if not 0 <= age < PATIENCE:
            return
        if not np.isfinite(decision.velocity.sum() + decision.footholds.sum() + decision.swing_heights.sum()):
            raise UserError("a decision must be finite")
        obey(self.state, decision, with_footholds, float(age))
        self._valid_until, self._takes_footholds = self.state.time + PATIENCE - age, with_footholds

    def update(self, legs: Legs, estimate: Estimate) -> tuple[Command | None, Request | None]:
        self.hold_ground()
        return super().update(legs, estimate)

    def hold_ground(self) -> None:
        """If the last decision has run out, aim every step that is not yet under way at its own footprint."""
        state = self.state
        if self._takes_footholds and state.time + INSTANT > self._valid_until and self.mode == Mode.ACTIVE:
            unplanned = (state.swinging == 0) | (state.given == 0)
            state.given_footholds[unplanned] = state.footprints[unplanned] - (0, 0, state.body.foot_radius)
            state.given_heights[unplanned], state.given[:] = state.settings.swing_height, True

    def set_velocity(self, forward: float, left: float, turn: float, hold: float | None = None) -> None:
        """`cmd_vel` is for the policy."""

    def retune(self, settings: QuadrupedSettings) -> None:
        if any(getattr(settings, name) != getattr(self._settings, name) for name in ("controller", "gaits", "gait")):
            raise UserError("a policy that sees keeps the gait that it was trained with")

    def set_body_pose(self, height: float, roll: float = 0.0, pitch: float = 0.0) -> None:
        raise UserError("a policy that sees keeps the body pose that it was trained with")

    def set_foothold(self, leg: int, point: ArrayLike, swing_height: float | None = None) -> None:
        raise UserError("the policy chooses the footholds")
