"""What every form of a navigating policy keeps track of: where the goal is, and how to head somewhere."""

from math import atan2, cos, hypot, pi

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from athletic.vectors import Vector, clip, put, quaternion, roll_pitch_yaw
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import HEADING_GAIN, PERIOD

ARRIVAL = 0.15
"""[m] from the goal, by the estimate, at which the robot stops."""
PATIENCE = round(20 / PERIOD)
"""Periods of walking without coming nearer to the goal than before, after which the robot gives up."""
SPINE, FLANK = 0.26, 0.17
"""[m] Seen from above, the robot is about a line of half length `SPINE`, thickened by `FLANK`."""
CRUISE = 0.5
"""[m/s] at which a policy of zeros walks."""
LIMITS, BACKWARDS = (0.8, 0.3, 1.2), 0.2
"""Of the velocity: forward and sideways in m/s and turning in rad/s; and backwards, where no camera looks."""


class Route(Record):
    """In odom. Angles are in rad from its x axis."""

    underway: bool
    arrived: bool
    gave_up: bool
    goal: Array = floats(2)
    position: Array = floats(2)
    yaw: float
    bearing: float
    distance: float
    """These two are of the goal."""
    nearest: float
    """The least distance so far."""
    vain: int
    """Periods of walking since then."""
    direction: float
    """In which the robot last chose to go."""


@compiled
def wrap(angle: float) -> float:
    return (angle + pi) % (2 * pi) - pi


@compiled
def locate(route: Route, estimate: Estimate) -> None:
    x, y = route.goal[0] - estimate.position[0], route.goal[1] - estimate.position[1]
    put(route.position, (estimate.position[0], estimate.position[1]))
    route.yaw = roll_pitch_yaw(quaternion(estimate.orientation))[2]
    route.bearing, route.distance = atan2(y, x), hypot(x, y)
    if route.underway and route.distance < ARRIVAL:
        route.underway, route.arrived = False, True


@compiled
def straight(route: Route) -> Vector:
    """The velocity that turns to the goal and walks at it."""
    error = wrap(route.bearing - route.yaw)
    return CRUISE * max(cos(error), 0.0) ** 2, 0.0, HEADING_GAIN * error


@compiled
def command(route: Route, wanted: Vector, go: bool, velocity: Array) -> None:
    """Write a velocity that is within the limits, and slow enough to stop at the goal."""
    put(velocity, (0.0, 0.0, 0.0))
    if go and route.underway:
        route.vain = 0 if route.distance < route.nearest else route.vain + 1
        route.nearest, route.gave_up = min(route.distance, route.nearest), route.vain >= PATIENCE
        route.underway = not route.gave_up
    if go and route.underway:
        put(velocity, (min(wanted[0], 0.1 + route.distance), wanted[1], wanted[2]))
        limit(velocity)


@compiled
def limit(velocity: Array) -> None:
    for axis in range(3):
        velocity[axis] = clip(velocity[axis], -LIMITS[axis] if axis else -BACKWARDS, LIMITS[axis])
