"""Leg kinematics for compiled code, in the root link's frame. `model.py` takes the constants from Pinocchio."""

from math import cos, sin, sqrt

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from athletic.vectors import ZERO, Vector, add, along, compose, cross, dot, put, rotate, rotation, sub, vector


class Body(Record):
    """A quadruped's constants. Arrays of shape (4, 3, ...) run over legs, then joints from hip to knee."""

    mass: float
    centre: Array = floats(3)
    """The whole robot's centre of mass in the stance pose."""
    inertia: Array = floats(3, 3)
    """What resists turning the trunk about that centre while the feet stay put. The legs hardly roll with it,
    so in roll this is about half of the rigid robot's inertia, with which the planner would overreact."""
    inverse_inertia: Array = floats(3, 3)
    height: float
    """Of the root link above the centres of the feet, in the stance pose."""
    foot_radius: float
    contact_force: float
    imu_position: Array = floats(3)
    imu_orientation: Array = floats(4)
    stance_feet: Array = floats(4, 3)
    axes: Array = floats(4, 3, 3)
    """With all angles zero, as are `offsets` and `moments`."""
    offsets: Array = floats(4, 4, 3)
    """From the root to the first joint, from each joint to the next, and from the last to the foot's centre."""
    moments: Array = floats(4, 3, 3)
    """Each link's mass times its centre of mass relative to its joint."""
    masses: Array = floats(4, 3)
    leg_inertia: Array = floats(4, 3, 3)
    """Each leg's joint-space inertia in the stance pose, with the rotors."""
    stance: Array = floats(12)
    folded: Array = floats(12)
    lower: Array = floats(12)
    upper: Array = floats(12)
    effort_limit: Array = floats(12)
    velocity_limit: Array = floats(12)
    damping: Array = floats(12)
    friction: Array = floats(12)
    bars: Array = floats(2)
    """The lengths of a five-bar leg's upper and lower bars, or else zero. Such a leg has two joints, and zeros in the
    place of a third. It has no `axes`, `moments` or inertias."""


class Kinematics(Record):
    """The legs in one pose."""

    feet: Array = floats(4, 3)
    """The centres of the feet."""
    axes: Array = floats(4, 3, 3)
    origins: Array = floats(4, 3, 3)
    jacobians: Array = floats(4, 3, 3)
    """The foot's velocity per unit speed of each joint: the transpose of the usual Jacobian."""
    levers: Array = floats(4, 3, 3)
    """Times minus gravity, these give the torques that hold up the leg's own weight."""


@compiled
def leg_length(upper: float, lower: float, extension: float) -> tuple[float, float]:
    """From a five-bar leg's hip to its toe, and the derivative of that by the extension."""
    out, up = upper * sin(extension), upper * cos(extension)
    down = sqrt(lower * lower - out * out)
    return down - up, out * (1 - up / down)


@compiled
def _pose_five_bar(body: Body, leg: int, front: float, rear: float, out: Kinematics) -> None:
    (length, growth), swing = leg_length(body.bars[0], body.bars[1], (front + rear) / 2), (rear - front) / 2
    down, ahead = (sin(swing), 0.0, -cos(swing)), (cos(swing), 0.0, sin(swing))
    put(out.feet[leg], along(vector(body.offsets[leg, 0]), down, length))
    for j in range(2):
        put(out.jacobians[leg, j], along(along(ZERO, down, growth / 2), ahead, (j - 0.5) * length))


@compiled
def pose_legs(body: Body, angles: Array, out: Kinematics) -> None:
    """Forward kinematics for the (12,) joint angles."""
    for leg in range(4):
        if body.bars[0]:
            _pose_five_bar(body, leg, angles[3 * leg], angles[3 * leg + 1], out)
            continue
        frame, point = (1.0, 0.0, 0.0, 0.0), vector(body.offsets[leg, 0])
        for j in range(3):
            frame = compose(frame, rotation(vector(body.axes[leg, j]), angles[3 * leg + j]))
            put(out.origins[leg, j], point)
            put(out.axes[leg, j], rotate(frame, vector(body.axes[leg, j])))
            put(out.levers[leg, j], rotate(frame, vector(body.moments[leg, j])))
            point = add(point, rotate(frame, vector(body.offsets[leg, j + 1])))
        put(out.feet[leg], point)
        mass, moment = 0.0, ZERO
        for j in range(2, -1, -1):
            axis, origin = vector(out.axes[leg, j]), vector(out.origins[leg, j])
            mass += body.masses[leg, j]
            moment = along(add(moment, vector(out.levers[leg, j])), origin, body.masses[leg, j])
            put(out.levers[leg, j], cross(axis, along(moment, origin, -mass)))
            put(out.jacobians[leg, j], cross(axis, sub(point, origin)))


@compiled
def combine(rows: Array, rates: Vector) -> Vector:
    """Joint speeds times a leg's `jacobians` give the foot's velocity; times its `axes`, its angular velocity."""
    return along(along(along(ZERO, vector(rows[0]), rates[0]), vector(rows[1]), rates[1]), vector(rows[2]), rates[2])


@compiled
def joint_rates(jacobian: Array, velocity: Vector) -> Vector:
    """The joint speeds that give a foot this velocity. They fade to zero at a singular pose."""
    a, b, c = vector(jacobian[0]), vector(jacobian[1]), vector(jacobian[2])
    volume = dot(a, cross(b, c))
    gain = volume / (volume * volume + 1e-4 * dot(a, a) * dot(b, b) * dot(c, c) + 1e-30)
    return gain * dot(velocity, cross(b, c)), gain * dot(velocity, cross(c, a)), gain * dot(velocity, cross(a, b))


@compiled
def drift_acceleration(legs: Kinematics, leg: int, rates: Vector) -> Vector:
    """The foot's acceleration when the joints turn at constant speeds."""
    spin, acceleration = ZERO, ZERO
    for j in range(3):
        axis = vector(legs.axes[leg, j])
        acceleration = along(
            acceleration, cross(along(add(spin, spin), axis, rates[j]), vector(legs.jacobians[leg, j])), rates[j]
        )
        spin = along(spin, axis, rates[j])
    return acceleration
