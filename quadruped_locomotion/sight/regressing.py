"""The form `images`, which is the paper's: regress the footholds and the velocity from the code of whole images.

Neither camera sees the ground just below the nose, where a front foot lands. So a leg chooses its next foothold as soon
as it has landed, while that spot is still in view. The front right and rear left legs choose from the mirror image.
"""

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.network import Floats
from athletic.learning.predictive.agent import Agent
from athletic.records import Record, flags, floats
from athletic.vectors import add, put, turn, vector
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.interface import COMMITTED, CRUISE, PERIOD, Stride, conclude, own_pose
from quadruped_locomotion.sight.whole_images import Mirror, apply_head, reflect

OUTPUTS = 7
"""The x and y of a front foothold and of a rear one, from where they would be when cruising; then the velocity."""
REACH, VELOCITY_REACH = (0.12, 0.06), (0.15, 0.1, 0.2)
"""What an output of 1 stands for, in m, m/s and rad/s."""


class Steps(Record):
    pictured: Array = floats(3)
    """The root link's position when the last image was taken."""
    swung: Array = floats(4)
    """As in the `Stride` of the decision before."""
    held: NDArray[np.int64] = flags(4)
    """Whether a leg has chosen its foothold. If not, it takes the nominal one to start, and its footprint to stop."""
    chose: NDArray[np.int64] = flags(4)
    """Whether it did so in the last decision."""
    outputs: Array = floats(OUTPUTS)
    velocity: Array = floats(3)


@compiled
def note_picture(stride: Stride, steps: Steps, estimate: Estimate) -> None:
    put(steps.pictured, own_pose(stride, estimate)[0])


@compiled
def decide(
    stride: Stride, steps: Steps, agent: Agent, mirror: Mirror, observation: Floats, view: Floats, go: bool
) -> None:
    """Fill in `stride.decision`, after `write_state`. If a leg chooses, `view` is what the encoder was given."""
    ahead, looked = CRUISE * (stride.period * (1 + stride.duty / 2) + PERIOD), 0
    for leg in range(4):
        landed, side = stride.swung[leg] < steps.swung[leg] - 0.5, 1 if leg in (0, 3) else -1
        steps.swung[leg], steps.chose[leg] = stride.swung[leg], landed and go
        if landed:
            steps.held[leg] = go
        if steps.chose[leg]:
            if looked != side:
                _look(steps, agent, mirror, observation, view, side)
            hip, first, looked = stride.body.stance_feet[leg], leg // 2 * 2, side
            x = hip[0] + ahead + steps.outputs[first] * REACH[0]
            y = hip[1] * stride.width + side * steps.outputs[first + 1] * REACH[1]
            point = add(vector(steps.pictured), turn((x, y, 0.0), stride.angles[2]))
            put(stride.footholds[leg], (point[0], point[1], stride.footprints[leg, 2]))
        elif not steps.held[leg] and stride.swung[leg] < COMMITTED:
            put(stride.footholds[leg], vector(stride.nominal[leg] if go else stride.footprints[leg]))
    conclude(stride, vector(steps.velocity), go)


@compiled
def _look(steps: Steps, agent: Agent, mirror: Mirror, observation: Floats, view: Floats, side: int) -> None:
    if side < 0:
        reflect(mirror, observation, view)
    else:
        for i in range(len(view)):
            view[i] = observation[i]
    apply_head(agent, view, steps.outputs)
    for axis in range(3):
        steps.velocity[axis] = (side if axis else 1) * steps.outputs[4 + axis] * VELOCITY_REACH[axis]
