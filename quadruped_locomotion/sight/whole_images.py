"""The form `images`, which is the paper's: encode both images and the robot's state, and regress the footholds."""

from math import cos, pi, sin, tanh

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent, encode
from athletic.vectors import add, clip, put, vector
from hardware_interface.camera import Depth
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import COMMITTED, SWING_HEIGHT, Stride, conclude, follow

STATE = 32
"""Angles (3), velocity (3), angular velocity (3), feet (12), the sine and cosine of each phase, the last velocity."""
ACTIONS = 19
"""For each leg, its foothold's offset from the nominal one (3) and its swing height; then the velocity."""
LEG_REACH, VELOCITY_REACH = (0.18, 0.06, 0.05, 0.04), (0.3, 0.1, 0.2)
"""What an action of 1 stands for, in m, m/s and rad/s."""
OUTPUTS = 11
"""Of the head, since both front legs share theirs, and so do the rear ones."""
USUAL_DEPTH, DEPTH_SCALE = 0.35, 0.25


@compiled
def write_pixels(image: Depth, pixels: Floats) -> None:
    """Depths from -1 to 1, with holes at 1 like all that is far."""
    for row in range(image.shape[0]):
        for column in range(image.shape[1]):
            depth = image[row, column]
            pixels[row * image.shape[1] + column] = clip((depth - USUAL_DEPTH) / DEPTH_SCALE, -1, 1) if depth > 0 else 1


@compiled
def write_state(stride: Stride, estimate: Estimate, joints: Array, phases: Array, observation: Floats) -> None:
    """Into the end of the observation, from -1 to 1."""
    follow(stride, estimate, joints, phases)
    state = observation[-STATE:]
    for axis in range(3):
        state[axis], state[3 + axis] = 3 * stride.angles[axis], estimate.velocity[axis]
        state[6 + axis], state[29 + axis] = 0.5 * estimate.angular_velocity[axis], stride.decision.velocity[axis]
    for leg in range(4):
        for axis in range(3):
            state[9 + 3 * leg + axis] = 5 * (stride.legs.feet[leg, axis] - stride.body.stance_feet[leg, axis])
        state[21 + leg], state[25 + leg] = sin(2 * pi * phases[leg]), cos(2 * pi * phases[leg])
    for i in range(STATE):
        state[i] = clip(state[i], -1, 1)


@compiled
def choose_action(agent: Agent, observation: Floats, action: Array) -> None:
    """The head is affine, with a tanh."""
    code = encode(agent, observation.reshape(1, -1))[0]
    for i in range(ACTIONS):
        start = (i - 8 if i >= 16 else i // 8 * 4 + i % 4) * (len(code) + 1)
        total = agent.head[start + len(code)]
        for unit in range(len(code)):
            total += agent.head[start + unit] * code[unit]
        action[i] = tanh(total)


@compiled
def carry_out(stride: Stride, action: Array, go: bool) -> None:
    """Fill in `stride.decision`, after `write_state`."""
    action = np.minimum(np.maximum(action, -1.0), 1.0)
    for leg in range(4):
        if stride.swung[leg] < COMMITTED:
            x, y, z, lift = action[4 * leg], action[4 * leg + 1], action[4 * leg + 2], action[4 * leg + 3]
            offset = (x * LEG_REACH[0], y * LEG_REACH[1], z * LEG_REACH[2])
            put(stride.footholds[leg], add(vector(stride.nominal[leg]), offset))
            stride.decision.swing_heights[leg] = SWING_HEIGHT + lift * LEG_REACH[3]
    forward, left, turning = vector(action[16:])
    conclude(stride, (forward * VELOCITY_REACH[0], left * VELOCITY_REACH[1], turning * VELOCITY_REACH[2]), go)
