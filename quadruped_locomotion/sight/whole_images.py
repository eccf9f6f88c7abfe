"""What the paper's form of policy does on every task: encode both images and the robot's state, and apply a head."""

from collections.abc import Iterable, Sequence
from math import cos, pi, prod, sin, tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent, encode
from athletic.vectors import clip, quaternion, rotate
from hardware_interface.camera import Depth, Lens, optical_pose, ray
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import Stride, follow

STATE = 32
"""Angles (3), velocity (3), angular velocity (3), feet (12), the sine and cosine of each phase, the last velocity."""
RELIEF = 0.1
"""[m] above the ground on which the robot stands, at which a pixel is 1."""
CONSTANT = 0.3
"""The head's last input. It is as large as a code's unit is on average, so that one noise suits all weights."""


class Mirror(NamedTuple):
    """`signs * observation[order]` is what the robot would observe if left and right were exchanged."""

    order: NDArray[np.int64]
    signs: Floats


def make_mirror(shapes: Iterable[tuple[int, int]], between: Sequence[int] = ()) -> Mirror:
    """For images of these shapes, then further numbers with the signs `between`, and then the state."""
    legs, turns, moves = np.array([1, 0, 3, 2]), (-1, 1, -1), (1, -1, 1)
    state = np.r_[:9, (9 + 3 * legs[:, None] + np.arange(3)).ravel(), 21 + legs, 25 + legs, 29:STATE]
    images, order = [np.arange(prod(shape)).reshape(shape)[:, ::-1] for shape in shapes], np.zeros(0, np.int64)
    for part in (*images, np.arange(len(between)), state):
        order = np.append(order, len(order) + part)
    signs = [*between, *turns, *moves, *turns, *moves * 4, *(1,) * 8, 1, -1, -1]
    return Mirror(order, np.concatenate([np.ones(len(order) - len(signs)), signs], dtype=np.float32))


@compiled
def reflect(mirror: Mirror, observation: Floats, reflected: Floats) -> None:
    for i in range(len(observation)):
        reflected[i] = mirror.signs[i] * observation[mirror.order[i]]


@compiled
def write_pixels(lens: Lens, image: Depth, estimate: Estimate, body_height: float, pixels: Floats) -> None:
    """The height of what each pixel shows, from -1 to 1, so that level ground is 0 however the body tilts.

    A hole takes the value on its left, or -1 if it has none.
    """
    origin, attitude = optical_pose(lens, (0.0, 0.0, body_height), quaternion(estimate.orientation))
    for row in range(image.shape[0]):
        value = -1.0
        for column in range(image.shape[1]):
            if image[row, column] > 0:
                slope = rotate(attitude, ray(lens, row, column))[2]
                value = clip((origin[2] + image[row, column] * slope) / RELIEF, -1, 1)
            pixels[row * image.shape[1] + column] = value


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
def apply_head(agent: Agent, observation: Floats, outputs: Array) -> None:
    """The head is affine, with a tanh."""
    code = encode(agent, observation.reshape(1, -1))[0]
    for i in range(len(outputs)):
        start = i * (len(code) + 1)
        total = CONSTANT * agent.head[start + len(code)]
        for unit in range(len(code)):
            total += agent.head[start + unit] * code[unit]
        outputs[i] = tanh(total)
