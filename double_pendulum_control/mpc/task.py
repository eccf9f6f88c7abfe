"""What the planner minimises, and within which limits."""

import math
from typing import Any

import numpy as np

from athletic.compiled import compiled
from double_pendulum_control.benchmark.rules import UP
from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers.guesses import swing_period
from double_pendulum_control.plant import Plant, State

_PRICES = ("energy", "effort", "torque", "torque_rate", "velocity", "peak_torque")
POSITION_MARGIN = 0.5
_TASK = np.dtype(
    [
        ("driven", "i8"),
        *(
            (name, "f8")
            for name in (
                *_PRICES,
                "swing",
                "weight",
                "upper_share",
                "up",
                "max_torque",
                "torque_limit",
                "usual_torque",
                "scale",
            )
        ),
        *((name, "f8", 2) for name in ("max_speed", "speed_limit", "low", "high")),
    ],
    align=True,
)

Task = Any
"""One record of `_TASK`."""


def make_task(config: PendulumConfig) -> Task:
    """Prices are in seconds of not being up. `swing` [s] and `weight` [N m] are the mechanism's scales."""
    settings, plant = config.mpc, Plant(config.compensated_model())
    task = np.zeros(1, _TASK)[0]
    for name in _PRICES:
        task[name] = getattr(settings, name) / settings.time
    task["driven"], task["swing"], task["weight"] = config.driven, swing_period(plant), plant.constants[4:6].sum()
    task["upper_share"], task["up"] = config.model.l1 / (config.model.l1 + config.model.l2), UP
    task["max_torque"], task["torque_limit"] = settings.torque_margin * config.max_torque, config.max_torque
    task["max_speed"] = settings.speed_margin * config.per_joint("max_speed")
    task["low"] = config.per_joint("min_position") + POSITION_MARGIN
    task["high"] = config.per_joint("max_position") - POSITION_MARGIN
    task["speed_limit"] = config.per_joint("max_speed")
    task["usual_torque"] = min(settings.usual_torque * task["weight"], task["max_torque"])
    torque, speed = 0.4 * task["weight"], 2 * math.pi / task["swing"]
    task["scale"] = 1 + running_cost(task, (0.0, 0.0, speed, speed), torque) + task["peak_torque"] * torque
    return task


@compiled
def height(task: Task, q1: float, q2: float) -> float:
    """Of the tip, as a share of the pendulum's length."""
    return -task.upper_share * math.cos(q1) - (1 - task.upper_share) * math.cos(q1 + q2)


@compiled
def running_cost(task: Task, x: State, u: float) -> float:
    """Per second, of all but time, the peak torque and the torque's rate."""
    effort = abs(u) * (task.effort + task.energy * abs(x[2 + task.driven]))
    return effort + task.torque * u * u + task.velocity * (x[2] ** 2 + x[3] ** 2)
