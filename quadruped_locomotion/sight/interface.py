"""What passes between a policy that sees and the leg controller, and what every form of such a policy keeps track of.

A policy crosses in the direction in which the robot first faced. Its own frame is odom, turned by that heading.
"""

from math import pi

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from athletic.vectors import (
    UP,
    Quaternion,
    Vector,
    add,
    along,
    clip,
    compose,
    put,
    quaternion,
    roll_pitch_yaw,
    rotate,
    rotation,
    sub,
    turn,
    vector,
)
from quadruped_locomotion.kinematics import Body, Kinematics, pose_legs
from quadruped_locomotion.messages import Estimate

CAMERAS = ("front", "belly")
PERIOD = 0.05
"""[s] from one decision to the next."""
CRUISE = 0.4
"""[m/s] at which a policy of zeros walks."""
SPEEDS = (0.1, 0.8)
SWING_HEIGHT = 0.08
SWING_HEIGHTS = (0.04, 0.16)
MAX_SIDEWAYS, MAX_TURN = 0.25, 0.6
HEADING_GAIN = 2.0
"""[1/s]"""
CATCH = 0.15
"""[m] of step per m/s of velocity error."""
COMMITTED = 0.55
"""The share of a swing after which its foothold stays as it is."""


class Decision(Record):
    """For `LegController.set_velocity` and `set_foothold`."""

    velocity: Array = floats(3)
    """Forward, left and turning."""
    footholds: Array = floats(4, 3)
    """Points of the ground in odom, for each leg's present or next swing."""
    swing_heights: Array = floats(4)


class Stride(Record):
    """The robot and its steps, in the policy's frame. Points are on the ground, below a foot's centre."""

    body: Body
    period: float
    duty: float
    width: float
    """These three are the gait's."""
    started: bool
    heading: float
    legs: Kinematics
    position: Array = floats(3)
    angles: Array = floats(3)
    feet: Array = floats(4, 3)
    footprints: Array = floats(4, 3)
    """Where each foot stands, or last stood."""
    swung: Array = floats(4)
    """The share of its swing that each leg has done. Before it, this is negative and counts up at the same rate."""
    nominal: Array = floats(4, 3)
    """Where each foot would land next without sight, at the height of its footprint."""
    footholds: Array = floats(4, 3)
    decision: Decision


@compiled
def own_pose(stride: Stride, estimate: Estimate) -> tuple[Vector, Quaternion]:
    """The root link's pose in the policy's frame, which the first call fixes."""
    attitude = quaternion(estimate.orientation)
    if not stride.started:
        stride.started, stride.heading = True, roll_pitch_yaw(attitude)[2]
    return turn(vector(estimate.position), -stride.heading), compose(rotation(UP, -stride.heading), attitude)


@compiled
def follow(stride: Stride, estimate: Estimate, joints: Array, phases: Array) -> None:
    """Take in the robot's state, and place the nominal footholds by Raibert's rule."""
    body, (position, attitude), swing = stride.body, own_pose(stride, estimate), 1 - stride.duty
    pose_legs(body, joints, stride.legs)
    put(stride.position, position)
    put(stride.angles, roll_pitch_yaw(attitude))
    yaw, asked = stride.angles[2], stride.decision.velocity
    wanted = turn((asked[0], asked[1], 0.0), yaw)
    caught = along(position, sub(rotate(attitude, vector(estimate.velocity)), wanted), CATCH)
    for leg in range(4):
        foot = along(add(position, rotate(attitude, vector(stride.legs.feet[leg]))), UP, -body.foot_radius)
        put(stride.feet[leg], foot)
        stride.swung[leg] = (phases[leg] if phases[leg] < swing else phases[leg] - 1) / swing
        if stride.swung[leg] < 0:
            put(stride.footprints[leg], foot)
        midstance = ((1 - stride.swung[leg]) * swing + 0.5 * stride.duty) * stride.period
        hip = turn((body.stance_feet[leg, 0], body.stance_feet[leg, 1] * stride.width, 0.0), yaw)
        point = along(add(caught, hip), wanted, midstance)
        put(stride.nominal[leg], (point[0], point[1], stride.footprints[leg, 2]))


@compiled
def conclude(stride: Stride, velocity: Vector, go: bool) -> None:
    """Fill in the decision from `stride.footholds` and from a departure from cruising straight, within limits."""
    decision, off_course = stride.decision, (stride.angles[2] + pi) % (2 * pi) - pi
    decision.velocity[0] = go * clip(CRUISE + velocity[0], SPEEDS[0], SPEEDS[1])
    decision.velocity[1] = go * clip(velocity[1], -MAX_SIDEWAYS, MAX_SIDEWAYS)
    decision.velocity[2] = go * clip(velocity[2] - HEADING_GAIN * off_course, -MAX_TURN, MAX_TURN)
    for leg in range(4):
        put(decision.footholds[leg], turn(vector(stride.footholds[leg]), stride.heading))
        decision.swing_heights[leg] = clip(decision.swing_heights[leg], SWING_HEIGHTS[0], SWING_HEIGHTS[1])
