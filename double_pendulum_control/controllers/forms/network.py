"""The policies of SAC and DQN: a network on features of the state."""

import math
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.errors import UserError
from athletic.learning.network import Floats, Network, forward
from athletic.learning.storage import Arrays
from double_pendulum_control.controllers.regulator import regulate
from double_pendulum_control.plant import State

FEATURES = (
    *(f"{wave}({angle})" for angle in ("q1", "q2", "q1 + q2") for wave in ("sin", "cos")),
    "w1 / 8",
    "w2 / 8",
    "LQR torque near the top",
    "nearness to the LQR's region",
)
MAX_FEATURE = 4.0
_COUNT = len(FEATURES)


class NetworkForm:
    """Beside the layers, its arrays are `lqr_gain` and `lqr_region` for the features, and `torques`.

    With one torque, the tanh of the network's output scales it. With several, the greatest output chooses one.
    """

    OBSERVATION: ClassVar[tuple[str, ...]] = FEATURES

    @staticmethod
    def check(arrays: Arrays) -> None:
        sizes = Network.from_arrays(arrays).sizes
        for name, shape in (("lqr_gain", (4,)), ("lqr_region", (4, 4)), ("torques", (sizes[-1],))):
            if name not in arrays or arrays[name].shape != shape:
                raise UserError(f"the policy needs an array {name} of shape {tuple(map(int, shape))}")
        if sizes[0] != len(FEATURES):
            raise UserError(f"the network takes {sizes[0]} inputs, but there are {len(FEATURES)} features")

    def __init__(self, arrays: Arrays, variants: Floats | None = None) -> None:
        """With `variants` of the network's weights, the runs are shared out among them in equal blocks."""
        network = Network.from_arrays(arrays)
        gain, region, torques = (arrays[name].astype(float) for name in ("lqr_gain", "lqr_region", "torques"))
        self._arguments = (network.sizes, network.weights if variants is None else variants, gain, region, torques)

    def reset(self, count: int) -> None:
        pass

    def torques(self, time: float, states: Array) -> Array:
        return _torques(*self._arguments, states)


@compiled
def observe(gain: Array, region: Array, x: State, features: Floats) -> float:
    """Fill in the features, and give `e' region e`, which is under 1 where the LQR takes over.

    The Acrobot's region is a sliver that a small network hardly finds by itself, so two features point to it.
    """
    sin1, cos1, sin2, cos2 = math.sin(x[0]), math.cos(x[0]), math.sin(x[1]), math.cos(x[1])
    features[0], features[1], features[2], features[3] = sin1, cos1, sin2, cos2
    features[4], features[5] = sin1 * cos2 + cos1 * sin2, cos1 * cos2 - sin1 * sin2
    for joint in range(2):
        features[6 + joint] = min(max(x[2 + joint] / 8, -MAX_FEATURE), MAX_FEATURE)
    torque, level = regulate(gain, region, x)
    # The LQR's errors jump where an angle wraps, and there this is zero.
    upright = ((1 - cos1) * (1 + cos2) / 4) ** 2
    features[8] = upright * torque / math.sqrt(16 + torque * torque)
    features[9] = upright / math.sqrt(1 + level / 4)
    return level


@compiled
def _torques(
    sizes: NDArray[np.int64], weights: Floats, gain: Array, region: Array, choices: Array, states: Array
) -> Array:
    features = np.empty((len(states), _COUNT), np.float32)
    for i, x in enumerate(states):
        observe(gain, region, (x[0], x[1], x[2], x[3]), features[i])
    torques = np.empty(len(states))
    for i, output in enumerate(forward(sizes, weights, features)):
        torques[i] = choices[0] * math.tanh(output[0]) if len(choices) == 1 else choices[output.argmax()]
        if math.isnan(output[0]):
            torques[i] = math.nan
    return torques
