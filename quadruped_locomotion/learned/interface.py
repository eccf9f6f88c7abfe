"""What a policy sees of the robot, and how its actions become the joints' targets."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.records import Record, floats
from athletic.vectors import UP, Quaternion, clip, compose, rotation
from quadruped_locomotion.model import Quadruped

MAX_ANGLE = 10.0
"""The most that an observed joint angle can be, in units of its reach."""


class Interface(Record):
    """Its arrays have one number for each of the robot's joints."""

    stance: Array = floats(12)
    reach: Array = floats(12)
    paired: bool
    """Whether actions and observed angles are each leg's swing and extension, in place of its two motors' angles."""
    max_rate: float
    period: float
    """[s] between decisions."""
    contact_force: float
    targets: Array = floats(12)
    """What the joints were last told."""


def make_interface(robot: Quadruped) -> Interface:
    """Refuses a box or a rate that the joints do not allow."""
    body, action, slots, paired = robot.body, robot.settings.action, robot.slots, robot.settings.five_bar
    reach = np.tile(action.reach, 4)
    for name, room, wanted, fastest in zip(
        robot.joints,
        np.minimum(body.upper - body.stance, body.stance - body.lower)[slots],
        np.full(len(slots), sum(action.reach)) if paired else reach,
        body.velocity_limit[slots],
        strict=True,
    ):
        if wanted > room:
            raise UserError(f"action.reach: {name} has {room:.2f} rad of room around the stance pose, not {wanted:g}")
        if action.max_rate > fastest:
            raise UserError(f"action.max_rate: {name} turns at {fastest:g} rad/s at most, not {action.max_rate:g}")
    return Interface.resized(12, len(slots))(
        stance=body.stance[slots],
        reach=reach,
        paired=paired,
        max_rate=action.max_rate,
        period=action.cycles / robot.settings.simulation.rate,
        contact_force=body.contact_force,
        targets=body.stance[slots],
    )


def sizes(robot: Quadruped) -> tuple[int, int]:
    """Of the observation and the action."""
    return len(robot.joints) + 8, len(robot.joints)


def coordinates(robot: Quadruped) -> list[str]:
    """The names of what an action's numbers move."""
    if robot.settings.five_bar:
        return [f"{foot} {part}" for foot in robot.settings.feet for part in ("swing", "extension")]
    return list(robot.joints)


def layout(robot: Quadruped) -> dict[str, list[str]]:
    """The names of the observation's and the action's numbers."""
    moved = coordinates(robot)
    angles, contacts = [f"{name} angle" for name in moved], [f"{name} contact" for name in robot.settings.feet]
    return {
        "observation": [*angles, *(f"attitude {part}" for part in "wxyz"), *contacts],
        "action": [f"{name} target" for name in moved],
    }


@compiled
def scaled_angle(interface: Interface, angles: Array, j: int) -> float:
    """The action's number `j` that would ask for these joint angles."""
    away = angles[j] - interface.stance[j]
    if interface.paired:
        other = angles[j ^ 1] - interface.stance[j ^ 1]
        away = (other + away) / 2 if j % 2 else (other - away) / 2
    return clip(away / interface.reach[j], -MAX_ANGLE, MAX_ANGLE)


@compiled
def observe(interface: Interface, angles: Array, attitude: Quaternion, heading: float, foot_force: Array) -> Array:
    """Joint angles on the scale of the actions; the trunk's quaternion, with +x along `heading`; contacts, 0 or 1."""
    joints = len(interface.stance)
    observation = np.empty(joints + 8)
    for j in range(joints):
        observation[j] = scaled_angle(interface, angles, j)
    turned = compose(rotation(UP, -heading), attitude)
    for i in range(4):
        observation[joints + i] = clip(turned[i] if turned[0] >= 0 else -turned[i], -1.0, 1.0)
        observation[joints + 4 + i] = foot_force[i] > interface.contact_force
    return observation


@compiled
def move_targets(interface: Interface, action: Array, dt: float) -> None:
    """For one control cycle. Whatever the action is, the targets keep to the box and the rate limit."""
    most = interface.max_rate * dt
    for j in range(len(interface.stance)):
        away = _offset(interface, action, j)
        if interface.paired:
            other = _offset(interface, action, j ^ 1)
            away = other + away if j % 2 else other - away
        interface.targets[j] += clip(interface.stance[j] + away - interface.targets[j], -most, most)


@compiled
def _offset(interface: Interface, action: Array, j: int) -> float:
    return interface.reach[j] * clip(action[j], -1.0, 1.0) if action[j] == action[j] else 0.0
