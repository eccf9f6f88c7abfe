"""An `Mlp` that normalises the input of each layer over the batch (Ioffe and Szegedy, arXiv 1502.03167).

A learned scale and shift would add nothing in front of a linear layer, so there are none.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from athletic.learning.off_policy.mlp import Mlp, Trace

MOMENTUM, EPSILON = 0.01, 1e-3
_BY_INPUT = [True, False, False]


class NormalisedMlp(Mlp):
    """`learning` chooses between the batch's statistics and the running ones. A backward pass follows its forward."""

    def __init__(self, sizes: Sequence[int], members: int, generator: torch.Generator, bfloat16: bool) -> None:
        super().__init__(sizes, members, generator, bfloat16)
        widths = [members * size for size in sizes[:-1]]
        self.statistics = torch.tensor([[0.0], [1.0]], device=generator.device).repeat(1, sum(widths))
        """The running mean and variance of each layer's inputs."""
        self.running = [tuple(part) for part in self.statistics.split(widths, 1)]
        self.learning = True
        self._seen: dict[int, tuple[Tensor, Tensor, Tensor]] = {}

    def _entering(self, layer: int, values: Tensor) -> Tensor:
        flat = values.reshape(1, -1, values.shape[2])
        shift, spread = self.running[layer]
        normal, mean, scale = torch.native_batch_norm(flat, None, None, shift, spread, self.learning, MOMENTUM, EPSILON)
        self._seen[layer] = flat, mean, scale
        return normal.view(values.shape)

    def _leaving(self, layer: int, trace: Trace, slope: Tensor) -> tuple[Tensor, Tensor]:
        flat, mean, scale = self._seen[layer]
        below, *_ = torch.ops.aten.native_batch_norm_backward.default(
            slope.reshape(flat.shape), flat, None, *self.running[layer], mean, scale, self.learning, EPSILON, _BY_INPUT
        )
        return below.view(slope.shape), flat.view(slope.shape)
