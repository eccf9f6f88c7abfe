"""Fitting a `Dynamics` with the multi-step loss of Yang et al. (arXiv 1907.03613)."""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, pi

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear, smooth_l1_loss

from athletic.errors import UserError
from athletic.learning.device import computing
from athletic.learning.dynamics.settings import ModelSettings
from athletic.learning.network import Floats
from athletic.learning.off_policy.mlp import Adam
from athletic.learning.storage import Arrays

LARGE_ERROR = 0.5
"""Beyond this an error counts in proportion, and not squared, so that a few falls do not outweigh the rest."""


def blank_model(settings: ModelSettings, states: int, controls: int, random: np.random.Generator) -> Arrays:
    """One that predicts no change."""
    sizes, arrays = [settings.history * (states + controls), *settings.hidden, states], {}
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        bound = inputs**-0.5 if layer < len(settings.hidden) else 0.0
        arrays[f"layer{layer}.weight"] = random.uniform(-bound, bound, (outputs, inputs)).astype(np.float32)
        arrays[f"layer{layer}.bias"] = np.zeros(outputs, np.float32)
    return arrays


class Windows:
    """All stretches of `length` frames that lie inside one run. A run is (frames, states + controls)."""

    def __init__(self, runs: Sequence[Floats], length: int) -> None:
        ends = np.cumsum([len(run) for run in runs])
        starts = [np.arange(end - len(run), end - length + 1) for run, end in zip(runs, ends, strict=True)]
        if not sum(map(len, starts)):
            raise UserError(f"there is nothing to learn from: no run lasts for {length} steps")
        self._starts, self._frames, self._span = np.concatenate(starts), np.concatenate(runs), np.arange(length)

    def draw(self, count: int, random: np.random.Generator) -> Tensor:
        """(count, length, states + controls)"""
        return torch.from_numpy(self._frames[random.choice(self._starts, count)[:, None] + self._span])


def multi_step_loss(layers: Sequence[Tensor], windows: Tensor, history: int) -> Tensor:
    """Run the model on its own predictions from each window's first frames to its end, and average the errors.

    `layers` holds each layer's weight and then its bias.
    """
    states = len(layers[-1])
    frames, state, predicted = list(windows[:, :history].unbind(1)), windows[:, history - 1, :states], []
    for control in windows[:, history:, states:].unbind(1):
        values = torch.cat(frames[-history:], 1)
        for weight, bias in zip(layers[:-2:2], layers[1:-2:2], strict=True):
            values = linear(values, weight, bias).relu_()
        state = state + linear(values, layers[-2], layers[-1])
        predicted.append(state)
        frames.append(torch.cat([state, control], 1))
    return smooth_l1_loss(torch.stack(predicted, 1), windows[:, history:, :states], beta=LARGE_ERROR)


def fit(
    model: Arrays, runs: Sequence[Floats], settings: ModelSettings, updates: int, random: np.random.Generator
) -> tuple[Arrays, float]:
    """Go on from `model`, at a learning rate that rises and then falls to zero. Also gives the last losses' mean."""
    names = [f"layer{layer}.{part}" for layer in range(len(model) // 2) for part in ("weight", "bias")]
    flat = torch.from_numpy(np.concatenate([model[name].ravel() for name in names]))
    parts = flat.split([model[name].size for name in names])
    layers = [part.view(model[name].shape).detach().requires_grad_() for name, part in zip(names, parts, strict=True)]
    windows, adam, losses = Windows(runs, settings.history + settings.loss_steps), Adam(flat), []
    with computing(1):
        for update in range(updates):
            loss = multi_step_loss(layers, windows.draw(settings.batch, random), settings.history)
            gradient = torch.cat([part.ravel() for part in torch.autograd.grad(loss, layers)])
            rate = settings.learning_rate * min((update + 1) / 20, (1 + cos(pi * update / updates)) / 2)
            flat *= 1 - rate * settings.weight_decay
            adam.step(gradient / gradient.norm().clamp(min=1.0), rate)
            losses.append(loss.item())
    if not flat.isfinite().all():
        raise UserError("fitting the model diverged; lower model.learning_rate")
    fitted = {name: layer.detach().numpy().copy() for name, layer in zip(names, layers, strict=True)}
    return fitted, float(np.mean(losses[-20:]))
