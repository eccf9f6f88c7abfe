"""The form of policy that SAC makes: one network on the newest readings, and on the poses and targets before them.

The history lets it allow for the commands that are still on their way to the motors.
"""

from math import pi

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats, Network
from athletic.learning.policy_file import PolicyFile
from athletic.learning.storage import Arrays
from athletic.vectors import clip, quaternion, roll_pitch_yaw
from quadruped_locomotion.learned.interface import MAX_ANGLE, Interface, coordinates, make_interface, scaled_angle
from quadruped_locomotion.learned.odometry import Tracked
from quadruped_locomotion.messages import Estimate, Legs
from quadruped_locomotion.model import Quadruped

FORM = "history network"
HEADING, VELOCITY, SPIN, ROLL, PITCH = 0, 1, 4, 7, 8
"""Places in an observation. After `PITCH` come the joints' angles, their targets and their rates, and the history."""
ANGLE_UNIT, SPEED_UNIT, SPIN_UNIT, RATE_UNIT = 0.5, 1.0, 2.0, 10.0
"""The rad, m/s and rad/s that are observed as 1. Joint angles and targets are on the scale of the actions."""


def observation_size(joints: int, history: int) -> int:
    return PITCH + 1 + 3 * joints + history * (2 + 2 * joints)


def blank_network(joints: int, history: int) -> Arrays:
    """One that stands still."""
    return {"layer0.weight": np.zeros((joints, observation_size(joints, history))), "layer0.bias": np.zeros(joints)}


@compiled
def remember(
    observation: Floats,
    interface: Interface,
    legs: Legs,
    estimate: Estimate,
    velocity: Array,
    heading: float,
    share: float,
    new: bool,
) -> None:
    """Move the observation on by one decision. If the walk is `new`, the history is filled with the present."""
    joints = len(interface.stance)
    kept, past = 2 + 2 * joints, PITCH + 1 + 3 * joints
    for i in range(len(observation) - 1, past - 1, -1):
        observation[i] = observation[i - kept if i - kept >= past else ROLL + i - past]
    roll, pitch, yaw = roll_pitch_yaw(quaternion(estimate.orientation))
    observation[HEADING] = ((yaw - heading + pi) % (2 * pi) - pi) / ANGLE_UNIT
    observation[ROLL], observation[PITCH] = roll / ANGLE_UNIT, pitch / ANGLE_UNIT
    for axis in range(3):
        observation[VELOCITY + axis] = clip(velocity[axis] / SPEED_UNIT, -MAX_ANGLE, MAX_ANGLE)
        observation[SPIN + axis] = clip(estimate.angular_velocity[axis] / SPIN_UNIT, -MAX_ANGLE, MAX_ANGLE)
    angles, per_leg = np.empty(joints), joints // 4
    for j in range(joints):
        slot = j // per_leg * 3 + j % per_leg
        angles[j] = legs.position[slot]
        observation[ROLL + kept + j] = clip(legs.velocity[slot] / RATE_UNIT, -MAX_ANGLE, MAX_ANGLE)
    for j in range(joints):
        observation[PITCH + 1 + j] = scaled_angle(interface, angles, j) / share
        observation[PITCH + 1 + joints + j] = scaled_angle(interface, interface.targets, j) / share
    for i in range(past, len(observation) if new else 0):
        observation[i] = observation[ROLL + (i - past) % kept]


class Remembering(Tracked):
    """The network's first outputs are the actions before a tanh. Any others are for exploring.

    The actions span only a `share` of the robot's box, which the file holds as an array of that name.
    """

    def __init__(self, file: PolicyFile, robot: Quadruped) -> None:
        super().__init__(file, robot)
        self.network, self._joints = Network.from_arrays(file.arrays), len(robot.joints)
        joints = self._joints
        inputs, *_, outputs = self.network.sizes
        past = inputs - observation_size(joints, 0)
        if past < 0 or past % (2 + 2 * joints) or outputs not in (joints, 2 * joints):
            raise UserError(f"the policy maps {inputs} numbers to {outputs}, which does not suit {joints} joints")
        periods = 1 / (file.info.rate * make_interface(robot).period) if file.info.rate else 0
        self.hold = round(min(periods, 1e6))
        """The interface's periods in one decision."""
        if not self.hold:
            raise UserError(f"the policy cannot decide {file.info.rate:g} times a second")
        share = file.arrays.get("share", np.ones(1))
        if share.size != 1 or not 0 < share.item() <= 1:
            raise UserError("the policy's share of the box must be one number, above 0 and at most 1")
        self.share = float(share.item())
        self.observation = np.zeros(inputs, np.float32)
        self._action, self._turn = np.zeros(joints), -1

    @staticmethod
    def layout(robot: Quadruped) -> dict[str, list[str]]:
        moved = coordinates(robot)
        body = ["heading error", *(f"{part} {axis}" for part in ("velocity", "spin") for axis in "xyz")]
        angles, targets = ([f"{name} {part}" for name in moved] for part in ("angle", "target"))
        rest = [*(f"{name} rate" for name in robot.joints), "roll, pitch, angles and targets of each earlier decision"]
        return {"observation": [*body, "roll", "pitch", *angles, *targets, *rest], "action": targets}

    def decide(self, interface: Interface, legs: Legs, estimate: Estimate, heading: float, number: int) -> Array:
        if not number or number // self.hold != self._turn:
            self._turn = number // self.hold
            self.observe(interface, legs, estimate, heading, not number)
            self._action = self.share * self._act(int(legs.stamp), not number)
        return self._action

    def observe(self, interface: Interface, legs: Legs, estimate: Estimate, heading: float, new: bool) -> None:
        remember(self.observation, interface, legs, estimate, self.velocity(estimate), heading, self.share, new)

    def _act(self, stamp: int, new: bool) -> Array:
        return self.best_action()

    def best_action(self) -> Array:
        return np.tanh(self.network(self.observation[None])[0, : self._joints], dtype=float)
