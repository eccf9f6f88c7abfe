"""When to plan again, and from which guesses."""

import math

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.mpc.groundwork import Candidate, Groundwork, best_of
from double_pendulum_control.mpc.plan import LIMP, Plan
from double_pendulum_control.mpc.tracking import Tracking
from double_pendulum_control.plant import TERMS, goal_error, stiffness

_SECOND_THOUGHTS = 3
"""Periods for which a fresh plan is challenged by others."""
_LATE = 30_000_000
"""[ns] A plan that would arrive this much later than it promised is refined."""
_AT_REST = (0.1, 0.1, 2.0, 2.0)
"""From this close to where the opening begins, that is tried first."""
_NEW_MODEL = 0.005
"""The change in the learned model, as a share of its scales, that calls for a new plan."""


class Planner:
    """For one run. It assumes that each of its answers is followed from one period after the request."""

    def __init__(self, groundwork: Groundwork) -> None:
        self._ground, self._tracking, self._model = groundwork, groundwork.tracking, groundwork.nominal
        self._period = round(groundwork.config.mpc.period * 1e9)
        self._scales = np.repeat(groundwork.nominal[[2, 5, 5, 5]] * (1, 1, 0.1, 0.2), (4, 2, 2, 2))
        self._plan, self._arrival, self._doubts = LIMP, 0, 0
        self.solves = 0
        """The answers that took an optimisation."""

    def answer(self, stamp: int, state: Array, model: Array, first: bool) -> Plan:
        """The plan to follow from `stamp` plus one period: the last one again, unless a better one is needed and found.

        `model` is the estimator's `Plant.constants`. `first` says that the follower has just begun, or begun again.
        """
        if first:
            self._plan, self._arrival, self._doubts = LIMP, 0, 0
        changed = self._believe(model)
        tracking, start = self._tracking, stamp + self._period
        if self._plan is tracking.balance and _steady(state):
            return self._plan
        state, torque = tracking.predict(self._plan, stamp, state, start)
        state = self._ground.unwound(state)
        if first and (np.abs(state - self._ground.opening.knots[0, :4]) < _AT_REST).all():
            self._plan = self._ground.opening.shifted(start)
        if start >= self._plan.stamps[-1]:
            self._plan = tracking.balance
        kept = Candidate(self._plan, tracking.rehearse(self._plan, start, state, torque), math.inf)
        self._arrival = self._arrival or kept.outcome.arrival
        late = kept.outcome.arrival > max(self._arrival, start) + _LATE
        if kept.outcome.safe and not (late or changed or self._doubts):
            return self._plan

        self.solves += 1
        best = best_of(kept, self._ground.refined(tracking, start, state, torque, kept)) or kept
        if self._doubts or not best.outcome.safe:
            self._doubts = self._doubts - 1 if best.outcome.safe else _SECOND_THOUGHTS
            best = best_of(best, self._ground.afresh(tracking, start, state, torque)) or best
        hopeless = best is kept and math.isinf(best.outcome.cost) and self._plan is tracking.balance
        self._plan, self._arrival = self._ground.braking if hopeless else best.plan, best.outcome.arrival
        return self._plan

    def _believe(self, model: Array) -> bool:
        """Take up the estimator's model, if it has changed enough to matter."""
        ground, change = self._ground, (model - self._model)[:TERMS] / self._scales
        if not change @ change > _NEW_MODEL**2:
            return False
        self._model = model
        felt = ground.tracking.constants + model - ground.nominal
        felt[TERMS] = stiffness(felt)
        try:
            self._tracking = (
                Tracking(ground.config, ground.task, felt) if (model != ground.nominal).any() else ground.tracking
            )
        except (ValueError, np.linalg.LinAlgError):
            return False  # This model cannot be balanced, so the last one stands.
        return True


def _steady(state: Array) -> bool:
    """So close to the top that there is no need to rehearse."""
    e1, e2, w1, w2 = goal_error(tuple(state.tolist()))
    return abs(e1) < 0.03 and abs(e2) < 0.06 and abs(w1) < 0.5 and abs(w2) < 1.0
