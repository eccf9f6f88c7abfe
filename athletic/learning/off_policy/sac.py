"""Soft actor-critic with a learned temperature (Haarnoja et al., arXiv 1812.05905). Actions lie in [-1, 1].

As CrossQ (Bhatt et al., arXiv 1902.05605) it has no target networks, and its critics normalise over the batch.
"""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad, softplus

from athletic.learning.off_policy.agent import Agent
from athletic.learning.off_policy.mlp import Adam, Mlp, Trace
from athletic.learning.off_policy.normalised import NormalisedMlp
from athletic.learning.off_policy.replay import Batch
from athletic.learning.off_policy.settings import LOG_STD_RANGE, SacSettings
from athletic.learning.storage import Arrays

CROSSQ_MOMENTUM = 0.5
_LOG_DENSITY_OFFSET = 0.5 * math.log(2 * math.pi) + 2 * math.log(2)


class Sac(Agent):
    def __init__(self, observations: int, actions: int, settings: SacSettings, seed: int, device: torch.device) -> None:
        super().__init__(settings, seed, device)
        self._settings, self.action_width = settings, actions
        self.actor = self._network(observations, *settings.hidden, 2 * actions)
        critic = observations + actions, *settings.critic_hidden, 1
        self.critics = self._network(*critic, members=2, kind=NormalisedMlp if settings.crossq else Mlp)
        self.log_temperature = torch.full((1,), math.log(settings.temperature), device=device)
        learned = {"actor": self.actor.parameters, "critics": self.critics.parameters, "heat": self.log_temperature}
        momentum = CROSSQ_MOMENTUM if settings.crossq else 0.9
        self._adam = {name: Adam(parameters, momentum) for name, parameters in learned.items()}
        self.tensors = {name: adam.tensors for name, adam in self._adam.items()}
        if isinstance(self.critics, NormalisedMlp):
            self.tensors["statistics"] = self.critics.statistics
        else:
            self.targets = self._network(*critic, members=2)
            self.targets.follow(self.critics, 1.0)
            self.tensors["targets"] = self.targets.parameters
        self._error = self._log_density = torch.zeros(1)

    def explore(self, observations: NDArray[np.float32], step: int, random: np.random.Generator) -> NDArray[np.float32]:
        shape = (len(observations), self.action_width)
        if step < self._settings.random_steps:
            return random.uniform(-1, 1, shape).astype(np.float32)
        output = self.actor(self._columns(observations))[0].numpy(force=True).T
        mean, log_std = output[:, : shape[1]], output[:, shape[1] :].clip(*LOG_STD_RANGE)
        return np.tanh(mean + np.exp(log_std) * random.standard_normal(shape, np.float32))

    def update(self, batch: Batch, rate: float) -> None:
        temperature = self.log_temperature.exp()
        action, log_density, _ = self._sample(self.actor(batch.following)[0])
        trace, now, later = self._values(
            torch.cat([batch.observation, batch.action]), torch.cat([batch.following, action])
        )
        self._error = now - torch.addcmul(batch.reward, batch.discount, later.amin(0) - temperature * log_density)
        size = now.shape[2]
        self.critics.backward(trace, pad(self._error / size, (0, trace[-1].shape[2] - size)))
        self._adam["critics"].step(self.critics.gradient, rate)
        self.critics.refresh()
        if isinstance(self.critics, NormalisedMlp):
            self.critics.learning = False
        else:
            self.targets.follow(self.critics, self._settings.target_smoothing)
        if self.updates % self._settings.actor_interval == 0:
            self._improve_actor(batch.observation, temperature, rate)
        self.updates += 1

    def policy(self) -> Arrays:
        """Its output's tanh is the action."""
        return self.actor.arrays(self.action_width)

    def explorer(self) -> Arrays:
        """The same network with twice the outputs: the means before the tanh, and their log standard deviations."""
        return self.actor.arrays(2 * self.action_width)

    def figures(self) -> dict[str, float]:
        return {
            "critic_error": self._error.square().mean().sqrt().item(),
            "temperature": self.log_temperature.exp().item(),
            "entropy": -self._log_density.mean().item(),
        }

    def _values(self, taken: Tensor, following: Tensor) -> tuple[Trace, Tensor, Tensor]:
        """The critics' trace, their values of the pairs `taken`, and the targets' values of `following`."""
        if isinstance(self.critics, NormalisedMlp):
            # As one batch, so that both halves are normalised alike.
            self.critics.learning = True
            trace = self.critics.forward(torch.cat([taken, following], 1))
            now, later = trace[-1].chunk(2, 2)
            return trace, now, later
        trace = self.critics.forward(taken)
        return trace, trace[-1], self.targets(following)

    def _improve_actor(self, observation: Tensor, temperature: Tensor, rate: float) -> None:
        """Descend the mean of `temperature * log density - least value`, through the sampled actions."""
        size, width = observation.shape[1], self.action_width
        trace = self.actor.forward(observation)
        action, self._log_density, offset = self._sample(trace[-1][0])
        judged = self.critics.forward(torch.cat([observation, action]))
        first_is_least = (judged[-1][0] <= judged[-1][1]).float()
        value_slope = self.critics.input_slope(judged, torch.stack([first_is_least, 1 - first_is_least]))[-width:]
        by_mean = 2 * temperature * action - value_slope * (1 - action.square())
        raw = trace[-1][0, width:]
        by_log_std = (by_mean * offset - temperature) * (raw == raw.clamp(*LOG_STD_RANGE))
        self.actor.backward(trace, torch.cat([by_mean, by_log_std])[None] / size)
        self._adam["actor"].step(self.actor.gradient, rate)
        self.actor.refresh()
        if self._settings.learn_temperature:
            self._adam["heat"].step(-self._log_density.mean(1) - width * self._settings.entropy, rate)

    def _sample(self, output: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Actions, their log densities, and how far from the mean they were drawn before the tanh."""
        mean, log_std = output.chunk(2)
        log_std = log_std.clamp(*LOG_STD_RANGE)
        noise = torch.randn(mean.shape, generator=self.generator, device=mean.device)
        offset = log_std.exp() * noise
        drawn = mean + offset
        # log(1 - tanh(z)^2) = 2 (log 2 - z - softplus(-2 z)), which stays finite where the tanh saturates.
        density = (drawn + softplus(-2 * drawn)).mul_(2).sub_(log_std).addcmul_(noise, noise, value=-0.5)
        return drawn.tanh(), density.sub_(_LOG_DENSITY_OFFSET).sum(0, keepdim=True), offset
