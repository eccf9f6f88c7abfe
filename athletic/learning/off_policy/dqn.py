"""Deep Q-learning (Mnih et al., arXiv 1312.5602) with double estimation (van Hasselt et al., arXiv 1509.06461).

A state's values differ far less between actions than between states, so the network's last output is the part that
all actions share (Wang et al., arXiv 1511.06581). As in Watkins's Q(lambda), a target holds no reward that follows a
random action, since that would be the value of exploring and not of the policy.
"""

import numpy as np
import torch
from numpy.typing import NDArray

from athletic.learning.off_policy.agent import Agent
from athletic.learning.off_policy.mlp import Adam
from athletic.learning.off_policy.replay import Batch
from athletic.learning.off_policy.settings import DqnSettings
from athletic.learning.storage import Arrays


class Dqn(Agent):
    action_width = 1

    def __init__(self, observations: int, choices: int, settings: DqnSettings, seed: int, device: torch.device) -> None:
        super().__init__(settings, seed, device)
        self._settings, self._choices = settings, choices
        self.values, self.target = (self._network(observations, *settings.hidden, choices + 1) for _ in range(2))
        self.target.follow(self.values, 1.0)
        self._adam = Adam(self.values.parameters)
        self.tensors = {"values": self._adam.tensors, "target": self.target.parameters}
        # The network gives (value - origin) / unit.
        self._origin, self._unit = (torch.tensor(one, device=device) for one in (0.0, 1.0))
        if settings.scale_values:
            self.tensors |= {"origin": self._origin, "unit": self._unit}
        # Row `a` of this, times the network's output, is the value of action `a`.
        self._mix = torch.cat([torch.eye(choices) - 1 / choices, torch.ones(choices, 1)], 1).to(device)
        self._error = self._value = torch.zeros(1)

    def explore(self, observations: NDArray[np.float32], step: int, random: np.random.Generator) -> NDArray[np.int64]:
        settings, count = self._settings, len(observations)
        share = max(1 - max(step - settings.random_steps, 0) / settings.exploration_steps, settings.exploration)
        best = self.values(self._columns(observations)).numpy(force=True)[0, :-1].argmax(0)
        action = np.where(random.random(count) < share, random.integers(self._choices, size=count), best)
        self.strayed = action != best if settings.cut_lookahead else None
        return action

    def update(self, batch: Batch, rate: float) -> None:
        if self._settings.scale_values:
            if not self.updates:
                self._measure(batch)
            batch = batch._replace(reward=(batch.reward - (1 - batch.discount) * self._origin) / self._unit)
        best = self.values(batch.following)[0, :-1].max(0).indices
        value = (self._mix.index_select(0, best).T * self.target(batch.following)[0]).sum(0)
        trace, taken = self.values.forward(batch.observation), self._mix.index_select(0, batch.action[0].long()).T
        self._value = (taken * trace[-1]).sum(1)
        self._error = self._value - torch.addcmul(batch.reward, batch.discount, value)
        self.values.backward(trace, (taken * (self._error / len(value)))[None])
        self._adam.step(self.values.gradient, rate)
        self.values.refresh()
        self.target.follow(self.values, self._settings.target_smoothing)
        self.updates += 1

    def policy(self) -> Arrays:
        """Its greatest output is that of the action."""
        arrays = self.values.arrays(self._choices)
        if self._settings.scale_values:
            for part in ("weight", "bias"):
                arrays[f"layer{len(self._settings.hidden)}.{part}"] *= self._unit.item()
        return arrays

    def figures(self) -> dict[str, float]:
        error, value = self._error.square().mean().sqrt() * self._unit, self._value.mean() * self._unit + self._origin
        return {"value_error": error.item(), "mean_value": value.item()}

    def _measure(self, batch: Batch) -> None:
        """Values start at what these rewards would sum to in an endless episode, and are learned in units of that."""
        endless = (batch.reward / (1 - batch.discount))[batch.discount > 0]
        if endless.any():
            self._origin.copy_(endless.mean())
            self._unit.copy_(endless.abs().mean())
