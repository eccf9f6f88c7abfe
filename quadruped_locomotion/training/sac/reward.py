"""What a decision earns. It needs only what the policy observed and the odometry, so it is the same on a robot."""

from math import cos, sin

import numpy as np

from athletic.arrays import Array
from athletic.learning.network import Floats
from quadruped_locomotion.kinematics import Kinematics, pose_legs
from quadruped_locomotion.learned.history import ANGLE_UNIT, HEADING, PITCH, ROLL, SPIN, SPIN_UNIT
from quadruped_locomotion.learned.interface import make_interface, scaled_angle
from quadruped_locomotion.model import Quadruped
from quadruped_locomotion.training.sac.settings import WalkingSettings


def _attitude(observation: Floats) -> list[float]:
    return [ANGLE_UNIT * float(observation[place]) for place in (ROLL, PITCH, HEADING)]


def _levelling(roll: float, pitch: float) -> Array:
    """Turns a vector in the base's frame to forward, left and up."""
    cr, sr, cp, sp = cos(roll), sin(roll), cos(pitch), sin(pitch)
    return np.array([[cp, sr * sp, cr * sp], [0, cr, -sr], [-sp, sr * cp, cr * cp]])


def forward_speed(observation: Floats, velocity: Array) -> float:
    """The part of a velocity in the base's frame that is level and along the heading."""
    roll, pitch, yaw = _attitude(observation)
    forward, left, _ = (_levelling(roll, pitch) @ velocity).tolist()
    return forward * cos(yaw) - left * sin(yaw)


class Reward:
    def __init__(self, robot: Quadruped, settings: WalkingSettings) -> None:
        weights = settings.reward
        self._weights, self._aim = weights, weights.aim * robot.settings.task.speed
        self._body, self._legs, self._joints = robot.body, Kinematics(), len(robot.joints)
        interface, self._to_angles = make_interface(robot), np.zeros((12, self._joints))
        moves = interface.stance + np.eye(self._joints)
        scaling = [[scaled_angle(interface, move, j) for move in moves] for j in range(self._joints)]
        self._to_angles[robot.slots] = settings.share * np.linalg.inv(scaling)

    def __call__(self, before: Floats, action: Array, after: Floats, velocity: Array, fell: bool) -> float:
        """Between two observations, with the odometry's mean `velocity` between them. At most 1."""
        weights, (roll, pitch, yaw) = self._weights, _attitude(after)
        pace = 1 - abs(forward_speed(after, velocity) - self._aim) / self._aim
        if pace > 0:
            # By the square, so that a first shuffle loses little.
            pace -= weights.drag * pace * pace * self._dragging(before, after)
        spin, change = SPIN_UNIT * after[SPIN : SPIN + 3], action - before[PITCH + 1 + self._joints :][: self._joints]
        costs = weights.heading * min(abs(yaw), 1.0) + weights.tilt * (roll * roll + pitch * pitch)
        costs += weights.spin * float(spin @ spin) + weights.jerk * float(change @ change) / self._joints
        return pace - costs - weights.fall * fell

    def _dragging(self, before: Floats, after: Floats) -> float:
        """From 0 to 1: how much of the feet's forward travel was lower than `clearance` above the lowest foot."""
        first, second = self._feet(before), self._feet(after)
        travel, height = np.maximum(second[:, 0] - first[:, 0], 0), (first[:, 2] + second[:, 2]) / 2
        lowness = np.maximum(1 - (height - height.min()) / self._weights.clearance, 0)
        return float(travel @ lowness / (travel.sum() + 1e-9))

    def _feet(self, observation: Floats) -> Array:
        angles = self._body.stance + self._to_angles @ observation[PITCH + 1 :][: self._joints]
        pose_legs(self._body, angles, self._legs)
        return self._legs.feet @ _levelling(*_attitude(observation)[:2]).T
