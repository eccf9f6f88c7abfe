"""One cycle of the leg controller: resting, standing up, walking, lying down, or damping after a fall."""

from enum import IntEnum
from math import cos, isfinite

from athletic.compiled import compiled
from athletic.vectors import (
    GRAVITY,
    UP,
    add,
    along,
    clip,
    compose,
    cross,
    dot,
    put,
    quaternion,
    roll_pitch_yaw,
    rotate,
    rotation,
    vector,
)
from quadruped_locomotion.gait import INSTANT, advance_gait, write_request
from quadruped_locomotion.kinematics import pose_legs
from quadruped_locomotion.messages import CLOCK_RESET, HORIZON, Estimate, Legs, Plan
from quadruped_locomotion.reference import fit_ground, follow_command, learn_load
from quadruped_locomotion.settings import GAIN_SETS
from quadruped_locomotion.torques import drive_legs
from quadruped_locomotion.walker import Walker

DAMPING, POSTURE, WALK = (GAIN_SETS.index(name) for name in ("damping", "posture", "walk"))
MAX_STEP = 0.05
"""A longer gap between stamps, in s, advances the gait by only this much."""
MAX_ESTIMATE_AGE = 0.1
NEAR_STANCE = 0.35
"""With every joint this close to the stance pose, in rad, the robot need not fold its legs before it stands."""


class Mode(IntEnum):
    RESTING = 0
    RISING = 1
    ACTIVE = 2
    """Standing or walking under the MPC, or under a learned policy."""
    LOWERING = 3
    FALLEN = 4


@compiled
def control(w: Walker, legs: Legs, estimate: Estimate) -> bool:
    """Fill in `w.command`, and `w.request` if `w.has_request`. Late or broken input changes nothing and gives False."""
    command, s = w.command, w.settings
    elapsed, age = (legs.stamp - command.stamp) * 1e-9, (legs.stamp - estimate.stamp) * 1e-9
    total = dot(vector(estimate.position), vector(estimate.velocity)) + quaternion(estimate.orientation)[0]
    for j in range(12):
        total += legs.position[j] + legs.velocity[j] + estimate.angular_velocity[j % 3] + legs.foot_force[j % 4]
    w.has_request = False
    if not isfinite(total) or -CLOCK_RESET < elapsed <= 0 or abs(age) > MAX_ESTIMATE_AGE:
        return False
    dt = clip(elapsed, 0.0, MAX_STEP)
    w.time, command.stamp = w.time + dt, legs.stamp
    _look_ahead(w, legs, estimate, age + s.delay)

    mode = _next_mode(w, legs)
    if mode != w.mode:
        w.mode, w.mode_since = mode, w.time
        for j in range(12):
            w.start_pose[j] = legs.position[j]
        if mode == Mode.ACTIVE:
            _take_over(w, legs.stamp)
            dt = 0.0
    if mode == Mode.ACTIVE and w.learned:
        w.planned_at, w.ground[2] = w.time, 0.25 * (w.feet[0, 2] + w.feet[1, 2] + w.feet[2, 2] + w.feet[3, 2])
    elif mode == Mode.ACTIVE:
        follow_command(w, dt)
        changed = advance_gait(w, legs.foot_force, dt)
        fit_ground(w, dt)
        learn_load(w, dt)
        if changed or w.time - w.requested_at > s.plan_period - INSTANT:
            write_request(w, legs.stamp)
            w.has_request, w.requested_at = True, w.time
        drive_legs(w, legs.stamp)
        command.gains = WALK
    else:
        _move_joints(w)
    return True


@compiled
def accept_plan(w: Walker, plan: Plan) -> bool:
    """Use the plan from now on, unless it is out of date or broken."""
    age = (w.command.stamp - plan.stamp) * 1e-9
    total = 0.0
    for k in range(HORIZON):
        for leg in range(4):
            total += dot(vector(plan.forces[k, leg]), vector(plan.forces[k, leg])) + plan.ends[k]
    if not isfinite(total) or not 0 <= age < w.settings.plan_timeout or plan.stamp < w.plan.stamp <= w.command.stamp:
        return False
    w.plan, w.planned_at = plan, w.time - age
    return True


@compiled
def _look_ahead(w: Walker, legs: Legs, estimate: Estimate, ahead: float) -> None:
    """Carry the measurements forward to when the command will act."""
    for j in range(12):
        w.angles[j] = legs.position[j] + legs.velocity[j] * w.settings.delay
    pose_legs(w.body, w.angles, w.legs)
    attitude = compose(quaternion(estimate.orientation), rotation(vector(estimate.angular_velocity), ahead))
    velocity, spin = rotate(attitude, vector(estimate.velocity)), rotate(attitude, vector(estimate.angular_velocity))
    position, lever = along(vector(estimate.position), velocity, ahead), rotate(attitude, vector(w.body.centre))
    put(w.position, position)
    put(w.attitude, attitude)
    put(w.velocity, velocity)
    put(w.state[0], roll_pitch_yaw(attitude))
    put(w.state[1], add(position, lever))
    put(w.state[2], spin)
    put(w.state[3], add(velocity, cross(spin, lever)))
    for leg in range(4):
        put(w.feet[leg], add(position, rotate(attitude, vector(w.legs.feet[leg]))))


@compiled
def _next_mode(w: Walker, legs: Legs) -> int:
    s, mode, done = w.settings, w.mode, w.time + INSTANT - w.mode_since >= w.settings.posture_time
    if mode == Mode.FALLEN or (mode == Mode.RESTING and not w.wants_up):
        return mode
    collapsed = mode == Mode.ACTIVE and w.position[2] - w.ground[2] < 0.3 * w.body.height
    if collapsed or rotate(quaternion(w.attitude), UP)[2] < cos(s.max_tilt):
        w.wants_up = False
        return Mode.FALLEN.value
    if mode == Mode.RESTING:
        away = 0.0
        for j in range(12):
            away = max(away, abs(w.angles[j] - w.body.stance[j]))
        w.folds_first = away > NEAR_STANCE
        return Mode.RISING.value
    if mode == Mode.RISING:
        # A robot that hangs in a harness holds the stance pose until it is set down.
        loaded = 0
        for leg in range(4):
            loaded += legs.foot_force[leg] > w.body.contact_force
        ready = loaded >= 3 and (done or not w.folds_first)
        return Mode.LOWERING.value if not w.wants_up else Mode.ACTIVE.value if ready else mode
    if mode == Mode.LOWERING:
        return Mode.RESTING.value if done else mode
    if w.time - w.planned_at > s.plan_timeout:
        w.wants_up, w.planner_lost = False, True
        return Mode.LOWERING.value
    still = not w.stepping and w.swinging[0] + w.swinging[1] + w.swinging[2] + w.swinging[3] == 0
    return Mode.LOWERING.value if still and not w.wants_up else mode


@compiled
def _take_over(w: Walker, stamp: int) -> None:
    """Begin to stand where the robot is, with its weight spread evenly until the first plan arrives."""
    w.stepping, w.calm_since, w.requested_at, w.planned_at, w.plan.stamp = False, -1e9, -1e9, w.time, stamp
    depth = 0.0
    for leg in range(4):
        w.swinging[leg] = w.given[leg] = False
        depth += 0.25 * w.feet[leg, 2]
        for k in range(HORIZON):
            put(w.plan.forces[k, leg], (0.0, 0.0, 0.25 * w.body.mass * GRAVITY))
    for axis in range(3):
        w.pace[axis] = w.slope[axis] = w.smooth_velocity[axis] = w.load[0, axis] = w.load[1, axis] = 0.0
    put(w.pose, (w.position[2] - depth - w.body.height, 0.0, 0.0))
    put(w.goal, (w.state[1, 0], w.state[1, 1], w.state[0, 2]))
    put(w.ground, (w.state[1, 0], w.state[1, 1], depth))


@compiled
def _move_joints(w: Walker) -> None:
    """Rise by way of the folded pose, lower to it, or only damp."""
    body, command, duration = w.body, w.command, w.settings.posture_time
    progress = (w.time - w.mode_since) / duration
    start, end, begins, share = w.start_pose, body.folded, 0.0, 1.0
    if w.mode == Mode.RISING and not w.folds_first:
        end = body.stance
    elif w.mode == Mode.RISING:
        share = 0.4
        if progress > share:
            start, end, begins, share = body.folded, body.stance, share, 1 - share
    s = clip((progress - begins) / share, 0.0, 1.0)
    moves = w.mode == Mode.RISING or w.mode == Mode.LOWERING
    command.gains = POSTURE if moves else DAMPING
    for j in range(12):
        position = start[j] + (end[j] - start[j]) * s * s * (3 - 2 * s) if moves else w.angles[j]
        command.position[j] = clip(position, body.lower[j], body.upper[j])
        command.velocity[j] = (end[j] - start[j]) * 6 * s * (1 - s) / (share * duration) if moves else 0.0
        command.effort[j] = 0.0
