"""Where the body should go: the limited velocity command, the ground under the feet, and the load it carries."""

from math import atan, pi

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.vectors import (
    GRAVITY,
    ZERO,
    Vector,
    add,
    along,
    clip,
    dot,
    put,
    scale,
    shorten,
    sub,
    times,
    turn,
    vector,
)
from quadruped_locomotion.walker import Walker

LEASH = 0.3
"""How far the goal may run ahead of the body, in body heights and in rad. Within it, velocity errors integrate."""
POSE_RATE = 0.6
"""How fast the body takes up a new pose, in body heights or rad per second."""
GROUND_TIME = 0.12
SMOOTHING_TIME = 0.02
CENTRING_TIME = 0.5


@compiled
def follow_command(w: Walker, dt: float) -> None:
    """Move the pace, the pose and the goal one step towards what is asked for."""
    s, limit, height = w.settings, w.gait.max_velocity, w.body.height
    wanted = ZERO
    if w.time < w.wanted_until and w.wants_up and not w.gait_changes:
        # One factor for all three keeps the path's shape.
        factor = 1.0
        for i in range(3):
            if limit[i] > 0 and abs(w.wanted_velocity[i]) * factor > limit[i]:
                factor = limit[i] / abs(w.wanted_velocity[i])
        asked = scale(vector(w.wanted_velocity), factor)
        wanted = (asked[0] * (limit[0] > 0), asked[1] * (limit[1] > 0), asked[2] * (limit[2] > 0))
    change = sub(wanted, vector(w.pace))
    put(w.pace, add(vector(w.pace), shorten((change[0], change[1], 0.0), s.acceleration * dt)))
    w.pace[2] += clip(change[2], -s.yaw_acceleration * dt, s.yaw_acceleration * dt)
    for i in range(3):
        step = POSE_RATE * dt * (height if i == 0 else 1.0)
        w.pose[i] += clip(w.wanted_pose[i] - w.pose[i], -step, step)

    yaw, centre = w.state[0, 2], vector(w.state[1])
    goal = along(vector(w.goal), travel(w, 0.0), dt)
    if not w.stepping:
        goal = along(goal, sub(_mean(w.footprints), goal), dt / CENTRING_TIME)
    lead = shorten((goal[0] - centre[0], goal[1] - centre[1], 0.0), LEASH * height)
    yaw_lead = (w.goal[2] + w.pace[2] * dt - yaw + pi) % (2 * pi) - pi
    put(w.goal, (centre[0] + lead[0], centre[1] + lead[1], yaw + clip(yaw_lead, -LEASH, LEASH)))
    smooth = vector(w.smooth_velocity)
    put(w.smooth_velocity, along(smooth, sub(vector(w.state[3]), smooth), dt / (dt + SMOOTHING_TIME)))


@compiled
def travel(w: Walker, ahead: float) -> Vector:
    """The level velocity in odom that is wanted some seconds from now."""
    return turn((w.pace[0], w.pace[1], 0.0), w.state[0, 2] + w.pace[2] * ahead)


@compiled
def ground_height(w: Walker, point: Vector) -> float:
    """The height at which the centre of a foot would stand there, if the ground went on as it is."""
    return w.ground[2] + dot(vector(w.slope), sub(point, vector(w.ground)))


@compiled
def fit_ground(w: Walker, dt: float) -> None:
    """Follow the least-squares plane through the footprints."""
    middle, centre = _mean(w.footprints), vector(w.state[1])
    xx, xy, yy, xz, yz = 1e-3, 0.0, 1e-3, 0.0, 0.0
    for leg in range(4):
        x, y, z = sub(vector(w.footprints[leg]), middle)
        xx, xy, yy, xz, yz = xx + x * x, xy + x * y, yy + y * y, xz + x * z, yz + y * z
    slope = shorten(scale((yy * xz - xy * yz, xx * yz - xy * xz, 0.0), 1 / (xx * yy - xy * xy)), 0.7)
    share, before = dt / (dt + GROUND_TIME), ground_height(w, centre)
    put(w.ground, (centre[0], centre[1], before + share * (middle[2] + dot(slope, sub(centre, middle)) - before)))
    put(w.slope, along(vector(w.slope), sub(slope, vector(w.slope)), share))


@compiled
def learn_load(w: Walker, dt: float) -> None:
    """A momentum observer: what the feet and the model's weight do not explain is a load, such as a payload."""
    body, yaw = w.body, w.state[0, 2]
    angular = turn(times(body.inertia, turn(vector(w.state[2]), -yaw)), yaw)
    weight = body.mass * GRAVITY
    for row in range(2):
        momentum = scale(vector(w.state[3]), body.mass) if row else angular
        explained = add(add(vector(w.wrench[row]), vector(w.load[row])), (0.0, 0.0, -weight * row))
        surprise = along(sub(momentum, vector(w.momentum[row])), explained, -dt)
        load = along(vector(w.load[row]), surprise, 1 / w.settings.load_time if dt else 0.0)
        # A load is fixed to the body, so it turns with it.
        put(w.load[row], shorten(turn(load, w.state[2, 2] * dt), weight * (0.8 if row else 0.25 * body.height)))
        put(w.momentum[row], momentum)


@compiled
def write_goal(w: Walker, ahead: float, goal: Array) -> None:
    """The (4, 3) state that is wanted some seconds from now."""
    yaw, slope = w.goal[2] + w.pace[2] * ahead, vector(w.slope)
    rise, velocity = turn(slope, -yaw), travel(w, ahead)
    point = along(vector(w.goal), travel(w, 0.5 * ahead), ahead)
    put(goal[0], (w.pose[1] + 0.5 * atan(rise[1]), w.pose[2] - atan(rise[0]), yaw))
    put(goal[1], (point[0], point[1], ground_height(w, point) + w.body.height + w.body.centre[2] + w.pose[0]))
    put(goal[2], (0.0, 0.0, w.pace[2]))
    put(goal[3], (velocity[0], velocity[1], dot(slope, velocity)))


@compiled
def _mean(points: Array) -> Vector:
    return scale(add(add(vector(points[0]), vector(points[1])), add(vector(points[2]), vector(points[3]))), 0.25)
