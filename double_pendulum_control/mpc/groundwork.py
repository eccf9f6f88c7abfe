"""The searches for a plan, and what they share: the tree of first guesses, and the opening."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.planner import plan_swing_up
from double_pendulum_control.controllers.regulator import Regulator, braking_gain
from double_pendulum_control.mpc.plan import MOST_KNOTS, TORQUE, Plan
from double_pendulum_control.mpc.solver import LOOSE, TIGHT, Search
from double_pendulum_control.mpc.task import POSITION_MARGIN, make_task
from double_pendulum_control.mpc.tracking import Outcome, Tracking
from double_pendulum_control.mpc.tree import Tree
from double_pendulum_control.plant import PERIOD, Plant, wrap

Rounds = tuple[tuple[int, int], ...]
"""How many searches take part in each round, and the work for each: iterations times links."""
_OPENING: Rounds = ((40, 2000), (8, 10_000))
_AFRESH: Rounds = ((6, 400), (3, 500), (2, 700))
_REFINING: Rounds = ((1, 500),)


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
        best = self.afresh(self.tracking, 0, home, 0.0, _OPENING, 2)
        self.opening = best.plan if best and best.outcome.safe else self._patient_opening()
        self.braking = Plan.holding(braking_gain(config) * np.eye(4)[2 + config.driven])
        self.tracking.predict(self.opening, 0, home, 1)

    def _patient_opening(self) -> Plan:
        """The tree is too coarse for the many swings of a weak motor. `tvlqr`'s planner finds them, or refuses."""
        found = plan_swing_up(self.config, Regulator(self.config))
        steps = np.arange(0, len(found.torques), max(len(found.torques) // MOST_KNOTS + 1, 10))
        return self.tracking.plan(
            0, PERIOD * steps.astype(float), np.column_stack([found.states[steps], found.torques[steps]])
        )

    def unwound(self, state: Array) -> Array:
        """Only a simulation without limits gets beyond them, and there whole turns make no difference."""
        for j in range(2):
            if not self.task["low"][j] - POSITION_MARGIN < state[j] < self.task["high"][j] + POSITION_MARGIN:
                state[j] = wrap(state[j])
        return state

    def afresh(
        self, tracking: Tracking, stamp: int, state: Array, torque: float, rounds: Rounds = _AFRESH, reach: int = 1
    ) -> Candidate | None:
        paths = islice(self.tree.guesses(state, reach), rounds[0][0])
        searches = [self._search(path, state, torque, LOOSE) for path in paths]
        return _race(tracking, searches, rounds, stamp, state, torque)

    def refined(self, tracking: Tracking, stamp: int, state: Array, torque: float, old: Candidate) -> Candidate | None:
        plan = old.plan.since(stamp)
        path = np.column_stack([(plan.stamps - stamp) / 1e9, plan.knots[:, :4], plan.knots[:, TORQUE]])
        path[:, 1:3] += 2 * math.pi * np.round((state[:2] - path[0, 1:3]) / (2 * math.pi))
        return _race(tracking, [self._search(path, state, torque, TIGHT / 4)], _REFINING, stamp, state, torque)

    def _search(self, path: Array, state: Array, torque: float, weight: float) -> Search:
        """A pendulum that spins too fast to stop within the position limits must still get a sound plan."""
        task = self.task.copy()
        if not ((task["low"] <= path[-1, 1:3]) & (path[-1, 1:3] <= task["high"])).all():
            task["low"], task["high"] = -math.inf, math.inf
        return Search(task, path, state, torque, weight)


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
    return best_of(*(Candidate(plan, tracking.rehearse(plan, stamp, state, torque), hope) for plan, hope in plans))


def best_of(*candidates: Candidate | None) -> Candidate | None:
    usable = [each for each in candidates if each and np.isfinite(each.plan.knots).all()]
    return min(usable, key=lambda each: (each.outcome.cost, each.hope), default=None)
