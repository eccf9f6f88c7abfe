"""When to plan again, and from which guesses."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.planner import plan_swing_up
from double_pendulum_control.controllers.regulator import Regulator, braking_gain
from double_pendulum_control.mpc.plan import LIMP, MOST_KNOTS, TORQUE, Plan, first_plan
from double_pendulum_control.mpc.solver import LOOSE, TIGHT, Search
from double_pendulum_control.mpc.task import POSITION_MARGIN, make_task
from double_pendulum_control.mpc.tracking import Outcome, Tracking
from double_pendulum_control.mpc.tree import Tree
from double_pendulum_control.plant import PERIOD, TERMS, Plant, goal_error, stiffness, wrap

Rounds = tuple[tuple[int, int], ...]
"""How many searches take part in each round, and the work for each: iterations times links."""
_OPENING: Rounds = ((40, 2000), (8, 10_000))
_AFRESH: Rounds = ((6, 400), (3, 500), (2, 700))
_REFINING: Rounds = ((1, 500),)
_SECOND_THOUGHTS = 3
"""Periods for which a fresh plan is challenged by others."""
_LATE = 30_000_000
"""[ns] A plan that would arrive this much later than it promised is refined."""
_NEW_MODEL = 0.005
"""The change in the learned model, as a share of its scales, that calls for a new plan."""


class Candidate(NamedTuple):
    plan: Plan
    outcome: Outcome
    hope: float
    """The optimiser's own cost, which ranks those that fail in rehearsal."""


class Groundwork:
    """What is prepared once, from the configured model: the tree, and the opening from hanging at rest."""

    def __init__(self, config: PendulumConfig) -> None:
        self.config, self.task = config, make_task(config)
        self.nominal, self.tracking = Plant(config.model).constants, Tracking(config, self.task)
        self.tree = Tree(self.tracking.constants, self.task)
        home = np.append(config.per_joint("home_position"), (0.0, 0.0))
        best = self.afresh(self.tracking, 0, home, math.nan, _OPENING, 2)
        self.opening = best.plan if best and best.outcome.safe else self._patient_opening()
        self.braking = Plan.holding(braking_gain(config) * np.eye(4)[2 + config.driven])
        self.tracking.predict(self.opening, 0, home, 1)

    def _patient_opening(self) -> Plan:
        """The tree is too coarse for the many swings of a weak motor. `tvlqr`'s planner finds them, or refuses."""
        found = plan_swing_up(self.config, Regulator(self.config))
        steps = np.arange(0, len(found.torques), max(len(found.torques) // MOST_KNOTS + 1, 10))
        return self.tracking.plan(0, steps * PERIOD, np.column_stack([found.states[steps], found.torques[steps]]))

    def unwound(self, state: Array) -> Array:
        """Only a simulation without limits gets beyond them, and there whole turns make no difference."""
        for j in range(2):
            if not self.task["low"][j] - POSITION_MARGIN < state[j] < self.task["high"][j] + POSITION_MARGIN:
                state[j] = wrap(state[j])
        return state

    def afresh(
        self, tracking: Tracking, stamp: int, state: Array, torque: float, rounds: Rounds, reach: int
    ) -> Candidate | None:
        paths = islice(self.tree.guesses(state, reach), rounds[0][0])
        searches = [Search(self.task, path, None, state, torque, LOOSE) for path in paths]
        return _race(tracking, searches, rounds, stamp, state, torque)

    def refined(self, tracking: Tracking, stamp: int, state: Array, torque: float, old: Candidate) -> Candidate | None:
        plan = old.plan.since(stamp)
        path = np.column_stack([(plan.stamps - stamp) / 1e9, plan.knots[:, :4], plan.knots[:, TORQUE]])
        path[:, 1:3] += 2 * math.pi * np.round((state[:2] - path[0, 1:3]) / (2 * math.pi))
        search = Search(self.task, path, None, state, torque, TIGHT / 4)
        return _race(tracking, [search], _REFINING, stamp, state, torque)


def _race(
    tracking: Tracking, searches: list[Search], rounds: Rounds, stamp: int, state: Array, torque: float
) -> Candidate | None:
    """Improve the searches, dropping the worst after each round; rehearse the rest."""
    for count, work in rounds:
        del searches[count:]
        for search in searches:
            search.improve(tracking.constants, tracking.final_cost, max(work // search.size, 2))
        searches = sorted((search for search in searches if search.sound), key=lambda search: search.cost)
    plans = [(tracking.plan(stamp, search.times, search.knots), search.cost) for search in searches]
    return _best(*(Candidate(plan, tracking.rehearse(plan, stamp, state, torque), hope) for plan, hope in plans))


def _best(*candidates: Candidate | None) -> Candidate | None:
    usable = [each for each in candidates if each and np.isfinite(each.plan.knots).all()]
    return min(usable, key=lambda each: (each.outcome.cost, each.hope), default=None)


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
            self._plan, self._arrival, self._doubts = first_plan(self._ground.opening, stamp, state), 0, 0
        changed = self._believe(model)
        tracking, start = self._tracking, stamp + self._period
        if self._plan is tracking.balance and _steady(state):
            return self._plan
        state, torque = tracking.predict(self._plan, stamp, state, start)
        state = self._ground.unwound(state)
        if start >= self._plan.stamps[-1]:
            self._plan = tracking.balance
        kept = Candidate(self._plan, tracking.rehearse(self._plan, start, state, torque), math.inf)
        self._arrival = self._arrival or kept.outcome.arrival
        late = kept.outcome.arrival > max(self._arrival, start) + _LATE
        if kept.outcome.safe and not (late or changed or self._doubts):
            return self._plan

        self.solves += 1
        best = _best(kept, self._ground.refined(tracking, start, state, torque, kept)) or kept
        if self._doubts or not best.outcome.safe:
            self._doubts = self._doubts - 1 if best.outcome.safe else _SECOND_THOUGHTS
            best = _best(best, self._ground.afresh(tracking, start, state, torque, _AFRESH, 1)) or best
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
