"""Stance leg and phase, from joint encoders and torso pitch alone: the robot has no contact sensors."""

import math

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.records import Record, floats
from biped_preference.chain import Chain, chain, hip_advance
from biped_preference.model import JOINTS

STATE = (*JOINTS, "pitch", "phase", "stance")
"""The columns of a state (2, 7), whose rows are positions and rates. `phase` is `chain.hip_advance`, in m."""
PITCH, PHASE, STANCE = 4, 5, 6
RIGHT = 1
"""As a value of `stance`. The left leg is 0."""

LIFTED = 0.015
"""[m] A foot has to rise this high before it can land."""
LANDED = 0.001
SHORTEST_STEP = 0.03


class Estimate(Record):
    state: Array = floats(2, len(STATE))
    lifted: bool


@compiled
def estimate(robot: Chain, memory: Estimate, joints: Array, pitch: float, pitch_rate: float) -> None:
    """Update `memory.state` from measured positions and velocities, the first two rows of `joints` (2 or more, 4).

    The legs change roles when the angles put the swing foot back on the ground, ahead of the other.
    """
    state = memory.state
    for row in range(2):
        for joint in range(4):
            state[row, joint] = joints[row, joint]
    state[0, PITCH], state[1, PITCH] = pitch, pitch_rate
    stance, ahead, height = int(state[0, STANCE]), 0.0, 0.0
    for leg in range(2):
        thigh = pitch + joints[0, 2 * leg]
        shin, sign = thigh + joints[0, 2 * leg + 1], 1.0 if leg == stance else -1.0
        ahead += sign * (robot.thigh * math.sin(thigh) + robot.shin * math.sin(shin))
        height += sign * (robot.thigh * math.cos(thigh) + robot.shin * math.cos(shin))
    if height > LIFTED:
        memory.lifted = True
    elif memory.lifted and height < LANDED and ahead > SHORTEST_STEP:
        stance, memory.lifted = 1 - stance, False
    state[0, STANCE] = stance
    for row in range(2):
        state[row, PHASE] = hip_advance(robot, state[row, PITCH], joints[row, 2 * stance], joints[row, 2 * stance + 1])


class Estimator:
    def __init__(self) -> None:
        self.robot = chain()
        self.reset()

    def reset(self) -> None:
        """The robot is in its home pose, where the right foot is the front one and bears the first step."""
        self.memory = Estimate()
        self.memory.state[0, STANCE] = RIGHT

    def update(self, joints: Array, pitch: float, pitch_rate: float) -> Array:
        """The state (2, 7) for joint positions, velocities and efforts (3, 4)."""
        estimate(self.robot, self.memory, joints, pitch, pitch_rate)
        return self.memory.state.copy()
