"""Planning a swing-up from hanging at rest: many short iLQR searches, of which the best are taken further."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from athletic.arrays import Array
from athletic.control.ilqr import Ilqr
from athletic.errors import UserError
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.regulator import Regulator
from double_pendulum_control.controllers.swingup_problem import SwingUpProblem, Task
from double_pendulum_control.plant import GOAL, PERIOD, Plant

# Times are in periods of the hanging pendulum's slow swing, so that the search suits any size of robot.
_ARRIVALS = ((0.9, 1.3), (2.0, 2.8), (4.0, 6.0))
"""When the tip is to be up. A later group is tried only if the earlier ones hold no plan, as with a weak motor."""
_SETTLING = 0.6
_STEPS_PER_SWING = 70
_ROUNDS = ((25, 6), (35, 3), (60, 3))
"""Iterations for every remaining search, and how many of the searches then remain."""
_FINAL_WEIGHT = 0.01


@dataclass(frozen=True)
class Plan:
    """At the control period: `torques[k]`, on the driven joint, leads from `states[k]` to `states[k + 1]`."""

    states: Array
    torques: Array


def plan_swing_up(config: PendulumConfig, regulator: Regulator) -> Plan:
    """A plan within the configured limits that ends where `regulator` can take over."""
    plant = Plant(config.compensated_model())
    inertia, _, _, coupling, upper_weight, lower_weight = plant.constants[:6]
    swing = 2 * math.pi * math.sqrt((inertia + 2 * coupling) / (upper_weight + lower_weight))
    for arrivals in _ARRIVALS:
        searches = [
            search for arrival in arrivals for search in _searches(config, plant, regulator, swing, arrival * swing)
        ]
        for iterations, survivors in _ROUNDS:
            for search, _ in searches:
                search.improve(iterations)
            searches.sort(key=lambda pair: pair[0].cost + config.planner.time * pair[1].arrival * pair[1].dt)
            del searches[survivors:]
        for search, task in searches:
            arrives = np.abs(search.states[-1, :4] - GOAL - [0, task.elbow_goal, 0, 0]).max() < 0.2
            for knots in (search.states, -search.states):
                if arrives and _within_limits(config, knots):
                    return _resample(knots, task.dt)
    raise UserError(
        f"found no swing-up of the {config.robot} within {_ARRIVALS[-1][-1] * swing:.0f} s and "
        f"{config.planner.margin * config.max_torque:g} N m; check the model and the joints' limits"
    )


def _searches(
    config: PendulumConfig, plant: Plant, regulator: Regulator, swing: float, arrival: float
) -> list[tuple[Ilqr, Task]]:
    """Searches for one arrival time, starting from torques that rock the pendulum in different phases."""
    weights = config.planner
    dt = swing / _STEPS_PER_SWING
    task = Task(
        dt=dt,
        driven=config.driven,
        arrival=round(arrival / dt),
        elbow_goal=0.0,
        max_torque=weights.margin * config.max_torque,
        max_speed=weights.margin * float(config.per_joint("max_speed").min()),
        **weights.model_dump(include={"energy", "torque", "torque_rate", "velocity"}),
    )
    final_cost = np.diag([1.0, 1.0, 0.1, 0.1, 0.1])
    final_cost[:4, :4] += regulator.cost_to_go * _FINAL_WEIGHT
    time = dt * np.arange(task.arrival + round(_SETTLING * _STEPS_PER_SWING) + 1)
    elbow = config.joints["elbow"]
    elbow_goals = [
        goal for goal in (0.0, 2 * math.pi, -2 * math.pi) if elbow.min_position <= goal <= elbow.max_position
    ]
    searches = []
    for phase, elbow_goal in itertools.product(np.arange(4) * math.pi / 2, elbow_goals):
        rocking = 0.3 * min(task.max_torque, plant.constants[4]) * np.cos(2 * math.pi * time / swing + phase)
        rocking[0] = 0.0
        variant = task._replace(elbow_goal=elbow_goal)
        problem = SwingUpProblem(plant.constants, variant, final_cost)
        searches.append((Ilqr(problem, np.zeros(5), np.diff(rocking)[:, None]), variant))
    return searches


def _within_limits(config: PendulumConfig, states: Array) -> bool:
    """Limits are only prices to iLQR, so see that the plan keeps them."""
    position, speed, torque = states[:, :2], np.abs(states[:, 2:4]), np.abs(states[:, 4])
    return bool(
        torque.max() < config.max_torque
        and (speed < config.per_joint("max_speed")).all()
        and (config.per_joint("min_position") < position).all()
        and (position < config.per_joint("max_position")).all()
    )


def _resample(knots: Array, dt: float) -> Plan:
    from scipy.interpolate import CubicSpline

    knot_time = dt * np.arange(len(knots))
    time = np.arange(0, knot_time[-1], PERIOD)
    torques = np.interp(time[:-1] + PERIOD / 2, knot_time[1:], knots[1:, 4])
    return Plan(CubicSpline(knot_time, knots[:, :4])(time), torques)
