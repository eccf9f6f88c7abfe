"""ReLU networks for training, with their backward pass written out.

At these sizes autograd and `torch.nn` cost more than the arithmetic. So all parameters are views of one tensor, several
networks of one shape share each matrix product, and a batch is laid out as (networks, features, samples).
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor
from torch.optim.adam import adam

from athletic.learning.storage import Arrays

_WIDE = 64
"""Only between layers of at least this width does bfloat16 pay. So inputs and outputs keep their precision."""

Trace = list[Tensor]
"""The input of each layer, and last the output."""


class Mlp:
    def __init__(self, sizes: Sequence[int], members: int, generator: torch.Generator, bfloat16: bool) -> None:
        """`members` networks, each drawn as `torch.nn.Linear` draws its own, on the generator's device."""
        self._members = members
        self._shapes = [(members, rows, each) for inputs, rows in pairwise(sizes) for each in (inputs, 1)]
        self.parameters = torch.empty(sum(map(math.prod, self._shapes)), device=generator.device)
        self.gradient = torch.zeros_like(self.parameters)
        self.layers, self._gradients = self._layers(self.parameters), self._layers(self.gradient)
        for weight, bias in self.layers:
            for part in (weight, bias):
                part.uniform_(-(weight.shape[2] ** -0.5), weight.shape[2] ** -0.5, generator=generator)
        self._rounded = self.parameters.bfloat16()
        narrow = [
            not bfloat16 or min(pair) < _WIDE or n in (0, len(sizes) - 2) for n, pair in enumerate(pairwise(sizes))
        ]
        self._all_exact = all(narrow)
        self._used = [
            exact if keep else rounded
            for exact, rounded, keep in zip(self.layers, self._layers(self._rounded), narrow, strict=True)
        ]

    def refresh(self) -> None:
        """Call this after changing `parameters`."""
        if not self._all_exact:
            self._rounded.copy_(self.parameters)

    def forward(self, inputs: Tensor) -> Trace:
        """For `inputs` (features, samples)."""
        trace: Trace = []
        values = inputs.expand(self._members, -1, -1)
        for layer, (weight, bias) in enumerate(self._used):
            trace.append(self._entering(layer, (values.relu_() if layer else values).to(weight.dtype)))
            values = torch.baddbmm(bias, weight, trace[-1])
        return [*trace, values]

    def __call__(self, inputs: Tensor) -> Tensor:
        return self.forward(inputs)[-1]

    def backward(self, trace: Trace, slope: Tensor) -> None:
        """Set `gradient`, from a loss's slope by the output."""
        for layer in reversed(range(len(self._used))):
            weight, bias = self._gradients[layer]
            weight.copy_(torch.bmm(slope, trace[layer].mT))
            bias.copy_(slope.sum(2, keepdim=True))
            if layer:
                slope = self._below(layer, trace, slope)

    def input_slope(self, trace: Trace, slope: Tensor) -> Tensor:
        """The loss's slope by the input (features, samples), summed over the members."""
        for layer in reversed(range(1, len(self._used))):
            slope = self._below(layer, trace, slope)
        return self._leaving(0, trace, torch.bmm(self._used[0][0].mT, slope))[0].sum(0)

    def follow(self, leader: "Mlp", share: float) -> None:
        """Move that share of the way to the leader's parameters."""
        self.parameters.lerp_(leader.parameters, share)
        self.refresh()

    def arrays(self, outputs: int) -> Arrays:
        """The first member with its first `outputs`, as `Network.from_arrays` takes it."""
        arrays = {}
        for layer, (weight, bias) in enumerate(self.layers):
            rows = outputs if layer == len(self.layers) - 1 else None
            arrays[f"layer{layer}.weight"] = weight[0, :rows].numpy(force=True).copy()
            arrays[f"layer{layer}.bias"] = bias[0, :rows, 0].numpy(force=True).copy()
        return arrays

    def _below(self, layer: int, trace: Trace, slope: Tensor) -> Tensor:
        weight = self._used[layer][0].mT
        slope = weight * slope if weight.shape[2] == 1 else torch.bmm(weight, slope)
        slope, values = self._leaving(layer, trace, slope)
        return torch.ops.aten.threshold_backward.default(slope, values, 0).to(trace[layer - 1].dtype)

    def _entering(self, layer: int, values: Tensor) -> Tensor:
        """What a subclass makes of a layer's input."""
        return values

    def _leaving(self, layer: int, trace: Trace, slope: Tensor) -> tuple[Tensor, Tensor]:
        """Back through `_entering`: the slope by its `values`, and those."""
        return slope, trace[layer]

    def _layers(self, flat: Tensor) -> list[tuple[Tensor, Tensor]]:
        parts = flat.split([math.prod(shape) for shape in self._shapes])
        views = [part.view(shape) for part, shape in zip(parts, self._shapes, strict=True)]
        return list(zip(views[::2], views[1::2], strict=True))


class Adam:
    """torch's fused Adam on one tensor. `torch.optim.Adam` itself takes seconds to import its compiler."""

    def __init__(self, parameters: Tensor, momentum: float = 0.9) -> None:
        self._betas = {"beta1": momentum, "beta2": 0.999}
        self.tensors = {
            "parameters": parameters,
            "mean": torch.zeros_like(parameters),
            "square": torch.zeros_like(parameters),
            "steps": parameters.new_zeros(()),
        }

    def step(self, gradient: Tensor, rate: float) -> None:
        parameters, mean, square, steps = ([tensor] for tensor in self.tensors.values())
        usual = {"amsgrad": False, "weight_decay": 0.0, "eps": 1e-8, "maximize": False, **self._betas}
        adam(parameters, [gradient], mean, square, [], steps, fused=True, lr=rate, **usual)  # type: ignore[arg-type]
