"""First guesses for the planner: torques at its knots, each with the step at which the pendulum is to be up.

Times are in swings, the period of the stretched pendulum hanging down, so that they suit any size of robot.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from double_pendulum_control.plant import Plant, acceleration, advance

STEPS_PER_SWING = 70
_MOST_SWINGS = 12
_SETTLING_STEPS = 42
_RHYTHMS, _RHYTHMS_KEPT = 1000, 6


class Guess(NamedTuple):
    arrival: int
    torques: Array
    """Starts with a zero, which stands for the time before the first step."""
    side: int = 1
    """Whether the shoulder is to arrive at pi or at -pi."""


def swing_period(plant: Plant) -> float:
    inertia, _, _, coupling, upper_weight, lower_weight = plant.constants[:6]
    return 2 * math.pi * math.sqrt((inertia + 2 * coupling) / (upper_weight + lower_weight))


def rocking(plant: Plant, max_torque: float, arrivals: tuple[float, ...]) -> Iterator[Guess]:
    """Gentle sines in four phases. They lead to the quick swing-ups of a robot with torque to spare."""
    for arrival in (round(swings * STEPS_PER_SWING) for swings in arrivals):
        angle = 2 * math.pi * np.arange(arrival + _SETTLING_STEPS + 1) / STEPS_PER_SWING
        for phase in np.arange(4) * math.pi / 2:
            torques = 0.3 * min(max_torque, plant.constants[4]) * np.cos(angle + phase)
            torques[0] = 0.0
            yield Guess(arrival, torques)


def pumping(plant: Plant, max_torque: float, driven: int) -> Iterator[Guess]:
    """Like a child on a swing, for as many swings as it takes to get high. For a weak motor or a light outer link.

    Which rhythm works depends on the mechanism, so many are drawn, and those that get high soonest are kept.
    """
    rhythms = np.random.default_rng(0).normal(size=(_RHYTHMS, 6)) * [1.5, 2.0, 2.0, 2.0, 2.0, 1.5]
    runs = [_pump(plant.constants, rhythm, swing_period(plant), max_torque, driven) for rhythm in rhythms]
    for torques, side in sorted((run for run in runs if run[1]), key=lambda run: len(run[0]))[:_RHYTHMS_KEPT]:
        yield Guess(len(torques) - 1, np.pad(torques, (0, _SETTLING_STEPS)), side)


@compiled
def _pump(p: Array, rhythm: Array, swing: float, max_torque: float, driven: int) -> tuple[Array, int]:
    """The torques until the shoulder is high, and on which side that is (0: it never was)."""
    pace, torques = 2 * math.pi / swing, np.zeros(_MOST_SWINGS * STEPS_PER_SWING)
    x = (0.0, 0.0, 0.0, 0.0)
    for k in range(1, len(torques)):
        angle, speed = math.sin(x[0] / 2), x[2] / pace
        push = math.tanh(rhythm[1] * speed + rhythm[2] * angle + rhythm[3] * speed * angle + rhythm[4] * speed**2 + 0.1)
        torque = max_torque * push
        if driven:
            # The elbow follows a target angle, by partial feedback linearisation (Spong, 1995).
            wanted = (3 * pace) ** 2 * (rhythm[0] * push + rhythm[5] - x[1]) - 4 * pace * x[3]
            free = acceleration(p, x[0], x[1], x[2], x[3], 0.0, 0.0)[1]
            torque = (wanted - free) / (acceleration(p, x[0], x[1], x[2], x[3], 0.0, 1.0)[1] - free)
        torques[k] = min(max(torque, -max_torque), max_torque)
        held = torques[k] if k == 1 else (torques[k - 1] + torques[k]) / 2
        x = advance(p, x, held * (1 - driven), held * driven, swing / STEPS_PER_SWING)
        if abs(x[0]) > 2.5:
            return torques[: k + 1], 1 if x[0] > 0 else -1
    return torques, 0
