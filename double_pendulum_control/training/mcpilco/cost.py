"""What a particle costs: the rules' score in a smooth form, failure to arrive, and nearness to the safety limits."""

import math
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.mcpilco.lanes import LANES, sine_cosine, wrapped
from athletic.learning.mcpilco.rollout import Costs
from double_pendulum_control.benchmark.rules import UP, Rules
from double_pendulum_control.plant import PERIOD

_PEAK_ORDER = 16
"""The largest torque is taken as the mean of all, weighted by this power."""
_EDGE = 0.02
"""Being up sets in over this share of the pendulum's length."""
_CAUTION = 0.1
"""The cost of each second, for each rad or rad/s beyond the bounds."""
_BROAD = 0.35
"""Of nearness to the top, this share comes from raising both links, and the rest from the regulator's region."""
_TANH_SCALE = 0.6
"""Makes a good run cost about 0.1 under the 2024 rules too, so that one urgency suits both years."""


class Prices(NamedTuple):
    """Of the rules' criteria, per unit. The 2024 rules' tanh is taken as a straight line."""

    swingup_time: float = 0.0
    energy: float = 0.0
    max_torque: float = 0.0
    integrated_torque: float = 0.0
    torque_cost: float = 0.0
    torque_smoothness: float = 0.0
    velocity_cost: float = 0.0

    @classmethod
    def of(cls, rules: Rules) -> "Prices":
        slope = _TANH_SCALE if rules.formula == "tanh" else 1.0
        return cls(**{name: slope * weight / norm for name, (weight, norm) in rules.criteria.items()})


class Goal(NamedTuple):
    prices: Prices
    dt: float
    rows: float
    """Of a scored run."""
    driven: int
    inner_share: float
    """Of the pendulum's length, link 1's."""
    region: Array
    """(4, 4): the regulator can catch errors `e` with `|region e| < 1`."""
    bounds: Array
    """(4, 2): the least and greatest state that cost nothing."""


def cost(goal: Goal, scored: Array, urgency: Array, states: Array, torques: Array) -> Costs:
    """The score lost counts `scored` (LANES,) times; a second spent far from the top costs `urgency` (steps,)."""
    total, by_state, by_torque = np.zeros(LANES), np.zeros(states.shape), np.zeros(torques.shape)
    torques = np.ascontiguousarray(torques)
    _effort(goal, scored, states, torques, total, by_state, by_torque)
    _position(goal, scored, urgency, states, total, by_state)
    return Costs(total, by_state, by_torque)


@compiled
def _effort(goal: Goal, scored: Array, x: Array, u: Array, total: Array, by_state: Array, by_torque: Array) -> None:
    """Torque, work and speed."""
    prices, dt, speed = goal.prices, goal.dt, 2 + goal.driven
    weights, peak, rough = np.full(LANES, 1e-100), np.zeros(LANES), np.full(LANES, 1e-12)
    for k in range(len(u)):
        for p in range(LANES):
            weights[p] += u[k, p] ** _PEAK_ORDER
            peak[p] += u[k, p] ** _PEAK_ORDER * abs(u[k, p])
            rough[p] += (u[k, p] - x[k, 4, p]) ** 2
    per_row = PERIOD / dt / goal.rows
    for p in range(LANES):
        peak[p], rough[p] = peak[p] / weights[p], math.sqrt(per_row * rough[p])
        total[p] += scored[p] * (prices.max_torque * peak[p] + prices.torque_smoothness * rough[p])
    for k in range(len(u)):
        for p in range(LANES):
            torque, w = u[k, p], x[k, speed, p]
            size, power = math.sqrt(torque**2 + 1e-3), math.sqrt((torque * w) ** 2 + 1e-2)
            running = prices.energy * (power - 0.1) + prices.integrated_torque * (size - math.sqrt(1e-3))
            running += prices.torque_cost * torque**2 + prices.velocity_cost * (x[k, 2, p] ** 2 + x[k, 3, p] ** 2)
            total[p] += scored[p] * dt * running
            work = prices.energy * torque * w / power
            jerk = prices.torque_smoothness * per_row * (torque - x[k, 4, p]) / rough[p]
            highest = torque ** (_PEAK_ORDER - 1) * ((_PEAK_ORDER + 1) * abs(torque) - _PEAK_ORDER * peak[p])
            slope = dt * (work * w + torque * (prices.integrated_torque / size + 2 * prices.torque_cost))
            by_torque[k, p] = scored[p] * (slope + jerk + prices.max_torque * highest / weights[p])
            by_state[k, 4, p] = -scored[p] * jerk
            by_state[k, speed, p] = scored[p] * dt * work * torque
        for j in range(2, 4):
            for p in range(LANES):
                by_state[k, j, p] += scored[p] * dt * 2 * prices.velocity_cost * x[k, j, p]


@compiled
def _position(goal: Goal, scored: Array, urgency: Array, x: Array, total: Array, by_state: Array) -> None:
    """Time spent down, distance from the regulator's region, and excess over the bounds."""
    assert x.shape[2] == LANES and by_state.shape[2] == LANES
    dt, inner, outer, region = goal.dt, goal.inner_share, 1 - goal.inner_share, goal.region
    for k in range(len(x)):
        near, sums = np.zeros((4, LANES)), np.empty((4, LANES))
        for j in range(4):
            low, high = goal.bounds[j, 0], goal.bounds[j, 1]
            for p in range(LANES):
                error = wrapped(x[k, j, p] - math.pi * (j == 0)) if j < 2 else x[k, j, p]
                for i in range(4):
                    near[i, p] += region[i, j] * error
            for p in range(LANES):
                excess = x[k, j, p] - min(max(x[k, j, p], low), high)
                total[p] += _CAUTION * dt * (math.sqrt(1 + excess**2) - 1)
                by_state[k, j, p] += _CAUTION * dt * excess / math.sqrt(1 + excess**2)
        hurry, wait = dt * urgency[k], dt * goal.prices.swingup_time
        for p in range(LANES):
            (s1, c1), (s12, c12) = sine_cosine(x[k, 0, p]), sine_cosine(x[k, 0, p] + x[k, 1, p])
            tip = -inner * c1 - outer * c12
            soft = 1 / math.sqrt((tip - UP) ** 2 + _EDGE**2)
            level = 1 + near[0, p] ** 2 + near[1, p] ** 2 + near[2, p] ** 2 + near[3, p] ** 2
            caught = 1 / math.sqrt(math.sqrt(level))
            raised, held = (2 - c1 - c12) / 4, _BROAD + (1 - _BROAD) * caught
            sums[0, p] = wait * scored[p] * (1 - (tip - UP) * soft) / 2 + hurry * (1 - raised * held)
            by_tip = -wait * scored[p] * _EDGE**2 * soft**3 / 2
            sums[2, p] = (by_tip * outer - hurry * held / 4) * s12
            sums[1, p] = (by_tip * inner - hurry * held / 4) * s1 + sums[2, p]
            sums[3, p] = hurry * raised * (1 - _BROAD) / 2 * caught / level
        for p in range(LANES):
            total[p] += sums[0, p]
        for j in range(4):
            for p in range(LANES):
                outwards = region[0, j] * near[0, p] + region[1, j] * near[1, p] + region[2, j] * near[2, p]
                outwards += region[3, j] * near[3, p]
                by_state[k, j, p] += sums[3, p] * outwards + (sums[1 + j, p] if j < 2 else 0.0)
