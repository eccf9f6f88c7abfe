"""The form `memory`: score each direction by the remembered obstacles along it, and walk in the best.

The encoder codes the corridor that leads from the robot in one direction. The head weighs that code against the detour,
and sets the speed. Each corridor is coded with its mirror image too, so that left and right are alike.
"""

from math import cos, exp, floor, hypot, inf, pi, sin

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent, encode
from athletic.vectors import clip
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import HEADING_GAIN
from quadruped_locomotion.sight.navigation.obstacles import Obstacles, keep_clear, nearby
from quadruped_locomotion.sight.navigation.route import CRUISE, Route, command, limit, locate, wrap

DIRECTIONS = 36
LANES, LANE = 16, 0.07
"""A corridor has so many lanes side by side, each so wide in m."""
LENGTH, REACH = 1.2, 1.35
"""[m] of a corridor, and to its far corners."""
NOSE = 0.45
"""[m] beyond the goal at which it ends, if that is sooner."""
TAKEN = 0.3
"""[m] The robot gives up a goal that is this near to an obstacle."""
TERMS = 8
"""The head's weights besides those on the code."""


@compiled
def read_corridor(offsets: Array, direction: float, length: float, corridor: Floats) -> None:
    """For each lane from right to left, how near its first obstacle is: 0 if it has none, and 1 beside the robot."""
    c, s = cos(direction), sin(direction)
    for lane in range(LANES):
        corridor[lane] = 0
    for point in range(len(offsets)):
        ahead = c * offsets[point, 0] + s * offsets[point, 1]
        lane = floor((c * offsets[point, 1] - s * offsets[point, 0]) / LANE) + LANES // 2
        if 0 < ahead < length and 0 <= lane < LANES:
            corridor[lane] = max(corridor[lane], 1 - ahead / LENGTH)


@compiled
def steer(
    route: Route, obstacles: Obstacles, agent: Agent, estimate: Estimate, go: bool, chosen: Floats, velocity: Array
) -> None:
    """Write the corridor that is chosen, and the velocity."""
    locate(route, estimate)
    offsets, gains = nearby(obstacles, route.position, REACH), agent.head[-TERMS:]
    x, y = route.goal[0] - route.position[0], route.goal[1] - route.position[1]
    for point in range(len(offsets)):
        if route.underway and hypot(offsets[point, 0] - x, offsets[point, 1] - y) < TAKEN:
            route.underway, route.gave_up = False, True
    corridors = np.empty((2 * DIRECTIONS, LANES), np.float32)
    for k in range(DIRECTIONS):
        direction = route.bearing + 2 * pi * k / DIRECTIONS
        read_corridor(offsets, direction, min(LENGTH, route.distance + NOSE), corridors[k])
        for lane in range(LANES):
            corridors[DIRECTIONS + k, lane] = corridors[k, LANES - 1 - lane]
    codes, best, choice = encode(agent, corridors), -inf, 0
    for k in range(DIRECTIONS):
        detour = wrap(2 * pi * k / DIRECTIONS)
        direction = route.bearing + detour
        score = -0.2 * exp(gains[0]) * abs(detour) - 0.05 * exp(gains[1]) * abs(wrap(direction - route.direction))
        score -= 0.05 * exp(gains[2]) * abs(wrap(direction - route.yaw))
        for unit in range(codes.shape[1]):
            score += agent.head[unit] * 0.5 * (codes[k, unit] + codes[DIRECTIONS + k, unit])
        if score > best:
            best, choice = score, k
    for lane in range(LANES):
        chosen[lane] = corridors[choice, lane]
    route.direction = route.bearing + 2 * pi * choice / DIRECTIONS
    error, safety = wrap(route.direction - route.yaw), 0.5 * (codes[choice, 0] + codes[DIRECTIONS + choice, 0])
    speed = clip(CRUISE + 0.1 * gains[3] + 0.2 * gains[4] * safety, 0.1, 1.0)
    speed *= max(cos(error), 0.0) ** exp(0.5 * gains[5])
    left, turning = speed * sin(error) * (1 + 0.3 * gains[6]), HEADING_GAIN * exp(0.3 * gains[7]) * error
    command(route, (speed * cos(error), left, turning), go, velocity)
    keep_clear(offsets, route.yaw, velocity)
    limit(velocity)
