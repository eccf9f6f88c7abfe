"""A network that predicts the change of state from the last few states and controls, for many futures at once."""

import numpy as np

from athletic.errors import UserError
from athletic.learning.network import Floats, Network
from athletic.learning.storage import Arrays


class Dynamics:
    """Its input is `history` frames, the oldest first. A frame is a state, and then the control applied from it.

    States and controls should be scaled to vary by about 1.
    """

    def __init__(self, arrays: Arrays, states: int, controls: int) -> None:
        """From the layers of a ReLU `Network`."""
        sizes = Network.from_arrays(arrays).sizes
        self.history, spare = divmod(int(sizes[0]), states + controls)
        if spare or sizes[-1] != states:
            raise UserError(
                f"the model maps {sizes[0]} numbers to {sizes[-1]}, unfit for {states} states and {controls} controls"
            )
        self._layers = [
            (np.array(arrays[f"layer{n}.weight"], np.float32), np.array(arrays[f"layer{n}.bias"], np.float32)[:, None])
            for n in range(len(sizes) - 1)
        ]

    def predict(self, states: Floats, earlier: Floats, controls: Floats) -> Floats:
        """(steps, states, futures): the state after each of the `controls`, which are (steps, controls, futures).

        `states` are the last `history` ones, and `earlier` the controls applied from all but the newest of them.
        """
        history, width, (steps, count, futures) = self.history, states.shape[1], controls.shape
        # In this layout each step's input is a view, and each layer one matrix product.
        frames = np.empty((history + steps, width + count, futures), np.float32)
        frames[:history, :width], frames[: history - 1, width:] = states[..., None], earlier[..., None]
        frames[history - 1 : -1, width:] = controls
        layers = [(weight, bias.repeat(futures, axis=1)) for weight, bias in self._layers]
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(steps):
                values = frames[step : step + history].reshape(-1, futures)
                for weight, bias in layers[:-1]:
                    values = weight @ values
                    values += bias
                    np.maximum(values, 0, out=values)
                weight, bias = layers[-1]
                np.add(weight @ values + bias, frames[step + history - 1, :width], out=frames[step + history, :width])
        return frames[history:, :width]
