"""What a policy sees of the robot, and how its actions become the joints' targets."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.records import Record, floats
from athletic.vectors import UP, Quaternion, clip, compose, rotation
from quadruped_locomotion.model import Quadruped

OBSERVATIONS, ACTIONS = 20, 12
MAX_ANGLE = 10.0
"""The most that an observed joint angle can be, in units of its reach."""


class Interface(Record):
    stance: Array = floats(12)
    reach: Array = floats(12)
    max_rate: float
    period: float
    """[s] between decisions."""
    contact_force: float
    targets: Array = floats(12)
    """What the joints were last told."""


def make_interface(robot: Quadruped) -> Interface:
    """Refuses a box or a rate that the joints do not allow."""
    body, action = robot.body, robot.settings.action
    reach = np.tile(action.reach, 4)
    for name, room, wanted, fastest in zip(
        robot.joints,
        np.minimum(body.upper - body.stance, body.stance - body.lower),
        reach,
        body.velocity_limit,
        strict=True,
    ):
        if wanted > room:
            raise UserError(f"action.reach: {name} has {room:.2f} rad of room around the stance pose, not {wanted:g}")
        if action.max_rate > fastest:
            raise UserError(f"action.max_rate: {name} turns at {fastest:g} rad/s at most, not {action.max_rate:g}")
    return Interface(
        stance=body.stance,
        reach=reach,
        max_rate=action.max_rate,
        period=action.cycles / robot.settings.simulation.rate,
        contact_force=body.contact_force,
        targets=body.stance,
    )


def layout(robot: Quadruped) -> dict[str, list[str]]:
    """The names of the observation's and the action's numbers."""
    angles, contacts = [f"{name} angle" for name in robot.joints], [f"{name} contact" for name in robot.settings.feet]
    return {
        "observation": [*angles, *(f"attitude {part}" for part in "wxyz"), *contacts],
        "action": [f"{name} target" for name in robot.joints],
    }


@compiled
def observe(interface: Interface, angles: Array, attitude: Quaternion, heading: float, foot_force: Array) -> Array:
    """Joint angles on the scale of the actions; the trunk's quaternion, with +x along `heading`; contacts, 0 or 1."""
    observation = np.empty(OBSERVATIONS)
    for j in range(12):
        observation[j] = clip((angles[j] - interface.stance[j]) / interface.reach[j], -MAX_ANGLE, MAX_ANGLE)
    turned = compose(rotation(UP, -heading), attitude)
    for i in range(4):
        observation[12 + i] = clip(turned[i] if turned[0] >= 0 else -turned[i], -1.0, 1.0)
        observation[16 + i] = foot_force[i] > interface.contact_force
    return observation


@compiled
def move_targets(interface: Interface, action: Array, dt: float) -> None:
    """For one control cycle. Whatever the action is, the targets keep to the box and the rate limit."""
    most = interface.max_rate * dt
    for j in range(12):
        share = clip(action[j], -1.0, 1.0) if action[j] == action[j] else 0.0
        interface.targets[j] += clip(
            interface.stance[j] + interface.reach[j] * share - interface.targets[j], -most, most
        )
