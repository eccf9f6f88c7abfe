"""The joint command while walking: planned ground forces for stance legs, a tracked path for swing legs."""

from athletic.compiled import compiled
from athletic.vectors import (
    GRAVITY,
    UP,
    ZERO,
    Vector,
    add,
    along,
    clip,
    cross,
    inverse,
    put,
    quaternion,
    rotate,
    scale,
    shorten,
    sub,
    times,
    vector,
)
from quadruped_locomotion.kinematics import drift_acceleration, joint_rates
from quadruped_locomotion.messages import HORIZON
from quadruped_locomotion.walker import Walker

MAX_SWING_ERROR = 0.25
"""The most by which a swing leg's target may lead it, in body heights."""
FRICTION_SPEED = 0.5
"""The joint speed in rad/s at which dry friction is fully compensated."""


@compiled
def swing_path(w: Walker, leg: int) -> tuple[Vector, Vector, Vector]:
    """The foot's position, velocity and acceleration. It arrives at the landing speed, and goes on down if late."""
    start, end, speed = vector(w.footprints[leg]), vector(w.footholds[leg]), w.settings.landing_speed
    if w.time >= w.lands_at[leg]:
        late, fall = w.time - w.lands_at[leg], w.settings.search_acceleration
        drift = ZERO if w.given[leg] else (w.smooth_velocity[0], w.smooth_velocity[1], 0.0)
        depth = late * (speed + 0.5 * fall * late)
        return along(end, UP, -depth), along(drift, UP, -speed - fall * late), scale(UP, -fall)
    duration = w.lands_at[leg] - w.lifted_at[leg]
    s, stride = (w.time - w.lifted_at[leg]) / duration, sub(end, start)
    height = w.given_heights[leg] if w.given[leg] else w.settings.swing_height
    arrival = speed * duration
    bump = 16 * max(height + 0.5 * abs(stride[2]) - arrival / 8, 0.0)
    lift = bump * s * s * (1 - s) * (1 - s) + arrival * s * s * (1 - s)
    lift_rate = bump * 2 * s * (1 - s) * (1 - 2 * s) + arrival * s * (2 - 3 * s)
    lift_curve = bump * (2 - 12 * s * (1 - s)) + arrival * (2 - 6 * s)
    return (
        along(along(start, stride, s * s * (3 - 2 * s)), UP, lift),
        scale(along(scale(stride, 6 * s * (1 - s)), UP, lift_rate), 1 / duration),
        scale(along(scale(stride, 6 - 12 * s), UP, lift_curve), 1 / (duration * duration)),
    )


@compiled
def _planned_force(w: Walker, leg: int, age: float) -> Vector:
    """The plan's force on a stance foot; until a plan knows that the foot is down, a light one."""
    k = 0
    while k < HORIZON - 1 and w.plan.ends[k] <= age + 1e-4:
        k += 1
    force = vector(w.plan.forces[k, leg])
    return force if force[2] > 0 else scale(UP, 2 * w.body.contact_force)


@compiled
def drive_legs(w: Walker, stamp: int) -> None:
    """Fill in the positions, velocities and efforts of `w.command`."""
    body, legs, command = w.body, w.legs, w.command
    to_body, spin = inverse(quaternion(w.attitude)), vector(w.state[2])
    net_torque, net_force = ZERO, ZERO
    for leg in range(4):
        foot, jacobian = vector(w.feet[leg]), legs.jacobians[leg]
        if w.swinging[leg]:
            carried = add(vector(w.velocity), cross(spin, sub(foot, vector(w.position))))
            target, velocity, acceleration = swing_path(w, leg)
            shift = joint_rates(jacobian, rotate(to_body, shorten(sub(target, foot), MAX_SWING_ERROR * body.height)))
            rates = joint_rates(jacobian, rotate(to_body, sub(velocity, carried)))
            relative = sub(rotate(to_body, acceleration), drift_acceleration(legs, leg, rates))
            effort = times(body.leg_inertia[leg], joint_rates(jacobian, relative))
        else:
            force = _planned_force(w, leg, (stamp - w.plan.stamp) * 1e-9)
            lever = along(sub(foot, vector(w.state[1])), UP, -body.foot_radius)
            net_torque, net_force = add(net_torque, cross(lever, force)), add(net_force, force)
            # Joint speeds that suit a body that does not rock let the motors damp rocking, free of any latency.
            carried = add(vector(w.velocity), cross(scale(UP, w.pace[2]), sub(foot, vector(w.position))))
            shift, rates = ZERO, joint_rates(jacobian, rotate(to_body, scale(carried, -1.0)))
            # The ground pushes on the underside of the foot, and so also twists it about its centre.
            twist = rotate(to_body, cross(scale(UP, body.foot_radius), force))
            effort = sub(times(legs.axes[leg], twist), times(jacobian, rotate(to_body, force)))
        effort = add(effort, times(legs.levers[leg], rotate(to_body, scale(UP, GRAVITY))))
        for joint in range(3):
            j = 3 * leg + joint
            rate = clip(rates[joint], -body.velocity_limit[j], body.velocity_limit[j])
            losses = body.damping[j] * rate + body.friction[j] * clip(rate / FRICTION_SPEED, -1.0, 1.0)
            command.position[j] = clip(w.angles[j] + shift[joint], body.lower[j], body.upper[j])
            command.velocity[j] = rate
            command.effort[j] = clip(effort[joint] + losses, -body.effort_limit[j], body.effort_limit[j])
    put(w.wrench[0], net_torque)
    put(w.wrench[1], net_force)
