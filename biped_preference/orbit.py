"""The periodic motion that a gait's zero dynamics give, on a dense mesh, and whether it is fit for a robot.

Westervelt, Grizzle and Koditschek, "Hybrid zero dynamics of planar biped walkers", 2003.
"""

from dataclasses import dataclass

import numpy as np

from athletic.arrays import Array
from biped_preference.chain import (
    FORCE_X,
    FORCE_Z,
    MOMENT,
    OTHER_LINKS,
    SWING_FOOT,
    chain,
    follow,
    link_angles,
    loads,
    locate,
    velocity,
)
from biped_preference.gait import FRICTION, MAX_ANGLE, MAX_SPEED, MAX_TORQUE, MIN_ANGLE, TOLERANCE, Gait, basis

PHASES = np.linspace(0, 1, 401)
_BASIS = basis(PHASES)
_EXACT = 1e-4
"""For what should be zero: in m, rad and rad/s."""


@dataclass(frozen=True)
class Orbit:
    """One step. The last index of each curve runs over `PHASES`. What does not exist is NaN."""

    multiplier: float
    """δ², by which an error in squared momentum shrinks at each step."""
    time: Array
    phase_rate: Array
    links: Array
    """(5, n): absolute angles, in the order of `chain`."""
    link_rates: Array
    joints: Array
    """(4, n)"""
    joint_rates: Array
    torque: Array
    """(4, n)"""
    ground_force: Array
    """(2, n)"""
    foot: Array
    """(2, n): the swing foot, from the stance foot."""
    foot_velocity: Array
    impulse: Array
    """(2,): from the ground at touchdown, in N s."""
    rates_after_impact: Array
    """(5,): of the links, with the legs exchanged."""

    @property
    def duration(self) -> float:
        return float(self.time[-1])

    @property
    def peak_torque(self) -> float:
        return float(np.abs(self.torque).max())


@np.errstate(all="ignore")
def periodic_orbit(gait: Gait) -> Orbit:
    robot, count = chain(), len(PHASES)
    curves = gait.coefficients @ _BASIS
    links, slope, curvature = path = np.empty((3, 5, count))
    for curve, out in zip(curves, path, strict=True):
        link_angles(robot, curve[4], curve, out)
    sin, cos = np.sin(links), np.cos(links)
    load, unit = np.empty((2, 7, count))
    loads(robot, sin, cos, 0 * slope, slope, 0.0, 0.0, unit)
    inertia = unit[MOMENT].copy()

    after, impulse = _impact(sin[:, -1], cos[:, -1], slope[:, -1])
    loads(robot, sin[:, 0], cos[:, 0], np.zeros(5), after, 0.0, 0.0, momentum := np.empty(7))
    multiplier = float(momentum[MOMENT] / inertia[-1]) ** 2
    work = _integral(inertia * robot.gravity * locate(robot.first_moment, sin, cos)[0])
    rate = np.sqrt(2 * (work + work[-1] * np.divide(multiplier, 1 - multiplier))) / inertia
    follow(robot, sin, cos, slope * rate, curvature * rate**2, slope, load, unit)
    return Orbit(
        multiplier=multiplier,
        time=_integral(1 / rate),
        phase_rate=rate,
        links=links,
        link_rates=slope * rate,
        joints=curves[0, :4],
        joint_rates=curves[1, :4] * rate,
        torque=load[:4],
        ground_force=load[[FORCE_X, FORCE_Z]],
        foot=np.array(locate(robot.points[SWING_FOOT], sin, cos)),
        foot_velocity=np.array(velocity(robot.points[SWING_FOOT], sin, cos, slope * rate)),
        impulse=impulse * rate[-1],
        rates_after_impact=after * rate[-1],
    )


@np.errstate(all="ignore")
def violations(gait: Gait, orbit: Orbit) -> list[str]:
    """Why the gait must not reach a robot; empty if it may."""
    if not (orbit.multiplier < 1 and (orbit.phase_rate > 0).all() and gait.p_start < gait.p_end):
        return ["it has no stable periodic orbit"]
    action, (length, height), angles = gait.action, orbit.foot, orbit.joints.T
    jump = np.concatenate(
        (orbit.links[OTHER_LINKS, -1] - orbit.links[:, 0], orbit.rates_after_impact - orbit.link_rates[:, 0])
    )
    forces = np.column_stack((orbit.ground_force, orbit.impulse))
    clearance = np.interp(action.clearance_phase, PHASES, height)
    checks = {
        "the impact does not lead back to the start of the step": np.abs(jump).max() <= 10 * _EXACT,
        f"a torque exceeds {MAX_TORQUE:g} N m": orbit.peak_torque <= MAX_TORQUE,
        f"a joint turns faster than {MAX_SPEED:g} rad/s": np.abs(orbit.joint_rates).max() <= MAX_SPEED,
        "a joint leaves its guard range": ((angles >= MIN_ANGLE) & (angles <= MAX_ANGLE)).all(),
        f"a foot needs more friction than {FRICTION:g}": (np.abs(forces[0]) <= FRICTION * forces[1]).all(),
        "the swing foot does not clear the ground": (height[1:-1] > 0).all() and orbit.foot_velocity[1, 0] > 0,
        "the step does not end on the ground": abs(height[-1]) <= _EXACT,
        "it misses its speed": abs(length[-1] / orbit.duration - action.speed) <= TOLERANCE,
        "it misses its clearance": clearance >= action.clearance - _EXACT,
        "it misses its impact_velocity": abs(orbit.foot_velocity[1, -1] - action.impact_velocity) <= TOLERANCE,
        "it misses its step_length": abs(length[-1] - action.step_length) <= TOLERANCE,
    }
    return [problem for problem, fine in checks.items() if not fine]


def _impact(sin: Array, cos: Array, rate: Array) -> tuple[Array, Array]:
    """The link rates after touchdown, legs exchanged, and the impulse: the jump in rates takes no joint impulse."""
    robot = chain()
    foot = velocity(robot.points[SWING_FOOT], sin, cos, rate)
    sin, cos = sin[OTHER_LINKS], cos[OTHER_LINKS]
    per_link, of_stopping = np.empty((7, 5)), np.empty(7)
    loads(robot, sin, cos, np.zeros(5), np.eye(5), 0.0, 0.0, per_link)
    loads(robot, sin, cos, np.zeros(5), np.zeros(5), -foot[0], -foot[1], of_stopping)
    jump = np.linalg.solve(per_link[:5], -of_stopping[:5])
    return rate[OTHER_LINKS] + jump, per_link[5:] @ jump + of_stopping[5:]


def _integral(values: Array) -> Array:
    """From 0 to each of `PHASES`: the trapezoidal rule with its end correction."""
    step = PHASES[1]
    slope = np.gradient(values, step, edge_order=2)
    return step * (np.cumsum(values) - (values + values[0]) / 2) - step**2 / 12 * (slope - slope[0])
