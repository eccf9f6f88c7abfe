"""The leg controller's side of walking by sight: it reports the gait's phases, and takes decisions."""

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.vectors import clip, dot, put, vector
from quadruped_locomotion.controller import HIGHEST_SWING
from quadruped_locomotion.sight.interface import PERIOD, Decision
from quadruped_locomotion.walker import Walker

PATIENCE = 2 * PERIOD
"""[s] for which a decision holds, from the measurement behind it. Later steps have no foothold chosen yet."""
_NEARLY = 1 - 1e-6


@compiled
def read_phases(w: Walker, phases: Array) -> None:
    """For each leg, the share of the gait's period since it lifted: below 1 - duty exactly while it is in the air.

    A robot that stands has the phases with which it would set off.
    """
    period, swing = w.gait.period, 1 - w.gait.duty
    for leg in range(4):
        if w.swinging[leg]:
            phases[leg] = min((w.time - w.lifted_at[leg]) / period, swing * _NEARLY)
        else:
            wait = (w.lifts_at[leg] - w.time) / period if w.stepping else w.gait.lift[leg] + 0.1
            phases[leg] = clip(1 - wait, swing, _NEARLY)


@compiled
def obey(w: Walker, decision: Decision, with_footholds: bool, age: float = 0.0) -> None:
    """Take a decision on a measurement that is `age` seconds old. At a velocity of zero the robot stands."""
    velocity = vector(decision.velocity)
    put(w.wanted_velocity, velocity)
    w.wanted_until = w.time + (PATIENCE - age) * (dot(velocity, velocity) > 0)
    for leg in range(4 * with_footholds):
        put(w.given_footholds[leg], vector(decision.footholds[leg]))
        w.given_heights[leg], w.given[leg] = clip(decision.swing_heights[leg], 0.0, HIGHEST_SWING * w.body.height), True
