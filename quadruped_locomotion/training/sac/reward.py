"""What a decision earns. It needs only what the policy observed and the odometry, so it is the same on a robot."""

from math import cos, sin

from athletic.arrays import Array
from athletic.learning.network import Floats
from quadruped_locomotion.learned.history import ANGLE_UNIT, HEADING, PITCH, ROLL, SPIN, SPIN_UNIT
from quadruped_locomotion.training.sac.settings import RewardSettings


def forward_speed(observation: Floats, velocity: Array) -> float:
    """The part of a velocity in the base's frame that is level and along the heading."""
    yaw, roll, pitch = (ANGLE_UNIT * float(observation[place]) for place in (HEADING, ROLL, PITCH))
    x, y, z = velocity.tolist()
    left, up = y * cos(roll) - z * sin(roll), y * sin(roll) + z * cos(roll)
    return (x * cos(pitch) + up * sin(pitch)) * cos(yaw) - left * sin(yaw)


def reward(
    weights: RewardSettings, speed: float, before: Floats, action: Array, after: Floats, velocity: Array, fell: bool
) -> float:
    """Between two observations, with the mean `velocity` between them, when `speed` is asked for. At most 1."""
    aim, targets = weights.aim * speed, PITCH + 1 + len(action)
    pace = 1 - abs(forward_speed(after, velocity) - aim) / aim
    yaw, roll, pitch = (ANGLE_UNIT * float(after[place]) for place in (HEADING, ROLL, PITCH))
    spin, change = SPIN_UNIT * after[SPIN : SPIN + 3], action - before[targets : targets + len(action)]
    costs = weights.heading * min(abs(yaw), 1.0) + weights.tilt * (roll * roll + pitch * pitch)
    costs += weights.spin * float(spin @ spin) + weights.jerk * float(change @ change) / len(action)
    return pace - costs - weights.fall * fell
