"""Planning a swing-up from hanging at rest: many short iLQR searches, of which the best are taken further."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from athletic.arrays import Array
from athletic.control.ilqr import Ilqr
from athletic.errors import UserError
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.guesses import STEPS_PER_SWING, Guess, pumping, rocking, swing_period
from double_pendulum_control.controllers.regulator import Regulator
from double_pendulum_control.controllers.swingup_problem import SwingUpProblem, Task
from double_pendulum_control.plant import PERIOD, Plant

_ROUNDS = ((25, 6), (35, 3), (60, 3))
"""Iterations for every remaining search, and how many of the searches then remain."""
_POSITION_MARGIN = 0.3
_CLOSE_ENOUGH = np.array([0.2, 0.2, 0.5, 0.5])


@dataclass(frozen=True)
class Plan:
    """At the control period: `torques[k]`, on the driven joint, leads from `states[k]` to `states[k + 1]`."""

    states: Array
    torques: Array


def plan_swing_up(config: PendulumConfig, regulator: Regulator) -> Plan:
    """A plan within the configured limits that ends where `regulator` can take over."""
    plant, torque = Plant(config.compensated_model()), config.planner.margin * config.max_torque
    # Each family of guesses is tried only if the one before it leads to no plan.
    for guesses in (
        rocking(plant, torque, (0.9, 1.3)),
        pumping(plant, torque, config.driven),
        rocking(plant, torque, (2.0, 2.8)),
    ):
        searches = list(_searches(config, plant, regulator, guesses))
        for iterations, survivors in _ROUNDS:
            for search, _ in searches:
                search.improve(iterations)
            searches.sort(key=lambda pair: pair[0].cost + config.planner.time * pair[1].arrival * pair[1].dt)
            del searches[survivors:]
        for search, task in searches:
            miss = np.abs(search.states[-1, :4] - [task.shoulder_goal, task.elbow_goal, 0, 0])
            if (miss < _CLOSE_ENOUGH).all() and _within_limits(config, search.states):
                return _resample(search.states, task.dt)
    raise UserError(
        f"found no swing-up of the {config.robot} with {torque:g} N m; check the model and the joints' limits"
    )


def _searches(
    config: PendulumConfig, plant: Plant, regulator: Regulator, guesses: Iterable[Guess]
) -> Iterable[tuple[Ilqr, Task]]:
    """One for each guess and each number of turns of the elbow that the limits allow."""
    weights = config.planner
    low, high = config.per_joint("min_position") + _POSITION_MARGIN, config.per_joint("max_position") - _POSITION_MARGIN
    final_cost = np.diag([1.0, 1.0, 0.1, 0.1, 0.1])
    final_cost[:4, :4] += 0.01 * regulator.cost_to_go
    for guess in guesses:
        # The mirror image of a guess is as good, if only the other way round is open.
        mirror = 1 if low[0] <= guess.side * math.pi <= high[0] else -1
        for elbow_goal in (goal for goal in (0.0, 2 * math.pi, -2 * math.pi) if low[1] <= goal <= high[1]):
            task = Task(
                dt=swing_period(plant) / STEPS_PER_SWING,
                driven=config.driven,
                arrival=guess.arrival,
                shoulder_goal=mirror * guess.side * math.pi,
                elbow_goal=elbow_goal,
                min_shoulder=low[0],
                max_shoulder=high[0],
                min_elbow=low[1],
                max_elbow=high[1],
                max_torque=weights.margin * config.max_torque,
                max_speed=weights.margin * float(config.per_joint("max_speed").min()),
                **weights.model_dump(include={"energy", "torque", "torque_rate", "velocity"}),
            )
            problem = SwingUpProblem(plant.constants, task, final_cost)
            yield Ilqr(problem, np.zeros(5), mirror * np.diff(guess.torques)[:, None]), task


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
