"""What the model knows of the robot. Its controls are the actions of `learned/interface.py`."""

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.network import Floats
from athletic.vectors import Quaternion, roll_pitch_yaw
from quadruped_locomotion.learned.interface import Interface, coordinates, scaled_angle
from quadruped_locomotion.model import Quadruped

TRUNK = ("velocity x", "velocity y", "velocity z", "roll", "pitch", "roll rate", "pitch rate", "yaw rate")
"""The start of a state, in the root link's frame. The joint angles follow."""
VELOCITY, TILT, WOBBLE, YAW_RATE = slice(0, 2), slice(3, 5), slice(5, 7), 7
SPEED_UNIT, TILT_UNIT, RATE_UNIT, ANGLE_UNIT = 0.25, 0.1, 1.0, 0.4
"""In m/s, rad, rad/s, and on the scale of the actions. A state's numbers vary by about one of these."""


def layout(robot: Quadruped) -> dict[str, list[str]]:
    moved = coordinates(robot)
    return {"observation": [*TRUNK, *(f"{name} angle" for name in moved)], "action": [f"{n} target" for n in moved]}


@compiled
def make_state(interface: Interface, angles: Array, attitude: Quaternion, spin: Array, velocity: Array) -> Floats:
    """From the encoders, the IMU and the odometry. It holds no position or heading, on which nothing depends."""
    state, turned = np.empty(8 + len(angles), np.float32), roll_pitch_yaw(attitude)
    state[3], state[4] = turned[0] / TILT_UNIT, turned[1] / TILT_UNIT
    for axis in range(3):
        state[axis], state[5 + axis] = velocity[axis] / SPEED_UNIT, spin[axis] / RATE_UNIT
    for j in range(len(angles)):
        state[8 + j] = scaled_angle(interface, angles, j) / ANGLE_UNIT
    return state
