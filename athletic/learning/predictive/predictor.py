"""Training the encoder to keep predictive information.

A latent model rolls the code of one observation forward through the actions that followed. It must predict the rewards
on the way, and tell the observation at the end from the others in the batch (InfoNCE, a bound on mutual information).
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, softsign

from athletic.errors import UserError
from athletic.learning.network import Floats
from athletic.learning.off_policy.mlp import Adam
from athletic.learning.predictive.layers import draw_weights
from athletic.learning.predictive.replay import Replay
from athletic.learning.predictive.settings import PredictiveSettings

WIDTH, PROJECTION = 32, 16
TEMPERATURE = 0.1


class Predictor:
    def __init__(
        self,
        settings: PredictiveSettings,
        sizes: Sequence[int],
        encoder: Floats,
        actions: int,
        random: np.random.Generator,
    ) -> None:
        """`sizes` and `encoder` are the encoder's, as it starts."""
        torch.set_num_threads(1)  # The networks are small, and the result must not depend on the cores.
        code, self._settings = settings.code, settings
        if settings.anchor_slopes and code <= actions:
            raise UserError(f"with anchor_slopes the code needs at least {actions + 1} units, not {code}")
        # The latent model gives the next code and the reward. Two projections meet in the contrast.
        self._sizes = [sizes, (code + actions, WIDTH, code + 1), (code, PROJECTION), (code, PROJECTION)]
        parts = [encoder, *(draw_weights(shape, random) for shape in self._sizes[1:])]
        self._counts, self._parameters = list(map(len, parts)), torch.from_numpy(np.concatenate(parts))
        self._adam = Adam(self._parameters)

    @property
    def encoder(self) -> Floats:
        return self._parameters[: self._counts[0]].numpy().copy()

    def learn(self, replay: Replay, steps: int, rate: float, random: np.random.Generator) -> dict[str, float]:
        """Take so many gradient steps, and give the mean of each loss."""
        s, starts = self._settings, replay.starts()
        weights, totals = torch.tensor([s.future_weight, s.reward_weight, s.anchor_weight]), torch.zeros(3)
        for _ in range(steps if len(starts) else 0):
            parameters = self._parameters.detach().requires_grad_()
            losses = self._losses(parameters, replay, *replay.runs(random.choice(starts, s.samples), s.unroll))
            self._adam.step(torch.autograd.grad(losses @ weights, parameters)[0], rate)
            totals += losses.detach()
        return {"future_loss": float(totals[0]) / steps, "reward_loss": float(totals[1]) / steps}

    def _losses(self, parameters: Tensor, replay: Replay, rows: np.ndarray, unbroken: np.ndarray) -> Tensor:
        encoder, model, ahead, behind = map(_Layers, parameters.split(self._counts), self._sizes)
        stored = replay.rows
        actions, rewards = torch.from_numpy(stored.actions[rows[:-1]]), torch.from_numpy(stored.rewards[rows[:-1]])
        known, whole = torch.from_numpy(unbroken[:-1]) & rewards.isfinite(), torch.from_numpy(unbroken[-1])
        first = code = softsign(encoder(torch.from_numpy(stored.observations[rows[0]]).float()))
        predicted = []
        for action in actions:
            output = model(torch.cat([code, action], dim=1))
            code = softsign(output[:, :-1])
            predicted.append(output[:, -1])
        with torch.no_grad():
            future = softsign(encoder(torch.from_numpy(stored.observations[rows[-1, unbroken[-1]]]).float()))
        likeness = normalize(ahead(code[whole])) @ normalize(behind(future)).T / TEMPERATURE
        contrast = cross_entropy(likeness, torch.arange(len(future)), reduction="none")
        errors = (torch.stack(predicted) - rewards)[known]
        anchor = (self._anchor(first, actions[0]) - rewards[0])[known[0]]
        return torch.stack([terms.sum() / max(len(terms), 1) for terms in (contrast, errors**2, anchor**2)])

    def _anchor(self, code: Tensor, action: Tensor) -> Tensor:
        """The reward as the code's first units give it. They keep their meaning, which the search can then rely on."""
        if not self._settings.anchor_slopes:
            return code[:, 0]
        return code[:, 0] + (action * code[:, 1 : 1 + action.shape[1]]).sum(dim=1)

    def state(self) -> dict[str, Any]:
        return {name: tensor.numpy() for name, tensor in self._adam.tensors.items()}

    def restore(self, state: Mapping[str, Any]) -> None:
        for name, tensor in self._adam.tensors.items():
            tensor.copy_(torch.from_numpy(state[name]))


class _Layers:
    """A ReLU network whose weights are views of a flat tensor."""

    def __init__(self, flat: Tensor, sizes: Sequence[int]) -> None:
        parts = flat.split([count for n, m in pairwise(sizes) for count in (n * m, m)])
        self._layers = [
            (weight.view(-1, len(bias)), bias) for weight, bias in zip(parts[::2], parts[1::2], strict=True)
        ]

    def __call__(self, values: Tensor) -> Tensor:
        for index, (weight, bias) in enumerate(self._layers):
            values = torch.addmm(bias, values.relu() if index else values, weight)
        return values
