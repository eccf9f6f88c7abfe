"""Policy search on a model: Adam on the particles' cost, from many random starts or from an earlier policy.

A crowd is a set of random policies that share one rollout, each in a lane of its own, on the model's best guess. That
finds the promising ones cheaply. Those then get a whole rollout of particles each, in heats that halve their number.
"""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from athletic.learning.mcpilco.lanes import LANES
from athletic.learning.mcpilco.rollout import Actor, Parameters, Particles, policy_gradient
from athletic.learning.storage import Arrays
from athletic.settings import Settings

_JUDGING_DRAWS = 12
_WARM_UP = 20


class Descent(Settings):
    steps: PositiveInt
    rate: float = Field(gt=0, le=1)


class SearchSettings(Settings):
    crowds: int = Field(ge=1, le=1000)
    finalists: int = Field(ge=1, le=1000)
    """How many of the crowds' winners enter the first heat."""
    crowd: Descent
    heat: Descent
    polish: Descent
    """Of the winner, and again after each successful trial."""
    clip: PositiveFloat
    """No particle's gradient counts more than this many times the median."""

    def heats(self) -> list[int]:
        """How many policies run in each."""
        field = min(self.finalists, self.crowds)
        return [math.ceil(field / 2**heat) for heat in range(max(math.ceil(math.log2(field)), 1))]

    def effort(self, afresh: bool) -> int:
        """The gradient steps of a search."""
        return afresh * (self.crowds * self.crowd.steps + sum(self.heats()) * self.heat.steps) + self.polish.steps


class Problem(Protocol):
    """A task on a learned model. Parameters are in units for which one learning rate suits all."""

    figures: dict[str, float]
    """About the model, for the curves."""

    def crowd(self, random: np.random.Generator, number: int) -> Parameters:
        """Random policies. Parameters in which they differ have a last axis of lanes, and only those are trained."""

    def member(self, crowd: Parameters, lane: int) -> Parameters: ...

    def actor(self, parameters: Parameters) -> Actor: ...

    def particles(self, parameters: Parameters, random: np.random.Generator, maturity: float) -> Particles:
        """A fresh draw. As `maturity` goes from 0 to 1, the task may go from a forgiving form to the real one."""

    def policy(self, parameters: Parameters) -> Arrays:
        """As the robot runs it."""


class Search:
    def __init__(
        self, problem: Problem, settings: SearchSettings, random: np.random.Generator, tick: Callable[[float], None]
    ) -> None:
        """`tick` is given the mean cost at each gradient step."""
        self._problem, self._settings, self._random, self._tick = problem, settings, random, tick

    def explore(self) -> Parameters:
        """The best of many random starts."""
        problem, settings, policies = self._problem, self._settings, []
        for number in range(settings.crowds):
            crowd = self._descend(problem.crowd(self._random, number), settings.crowd, ripen=True, columns=LANES)
            costs = policy_gradient(problem.particles(crowd, self._random, 1.0), problem.actor(crowd))[0]
            policies.append(problem.member(crowd, int(costs.argsort()[0])))
        for heat, field in enumerate(settings.heats()):
            entrants = self.ranked(policies, maturity=float(heat > 0))[:field]
            policies = [self._descend(policy, settings.heat, ripen=heat == 0) for policy in entrants]
        return self.ranked(policies)[0]

    def polish(self, policy: Parameters) -> Parameters:
        """A better policy, or else the same."""
        return self.ranked([self._descend(policy, self._settings.polish), policy])[0]

    def ranked(self, policies: list[Parameters], maturity: float = 1.0) -> list[Parameters]:
        """Best first, by their cost on the same particles."""
        problem, seeds = self._problem, self._random.integers(2**63, size=_JUDGING_DRAWS)

        def cost(policy: Parameters) -> float:
            draws = (problem.particles(policy, np.random.default_rng(seed), maturity) for seed in seeds)
            return float(np.mean([policy_gradient(particles, problem.actor(policy))[0] for particles in draws]))

        return [policies[index] for index in np.argsort(list(map(cost, policies)))]

    def _descend(self, policy: Parameters, descent: Descent, ripen: bool = False, columns: int = 1) -> Parameters:
        """Adam, for `columns` policies at once, with a rate that warms up and in the second half falls to nothing.

        Gradients differ in size by many orders from one step to the next, so only their directions are used.
        """
        problem, policy, mean, square = self._problem, dict(policy), np.zeros(()), np.zeros(())
        for step in range(1, descent.steps + 1):
            done = step / (descent.steps + 1)
            particles = problem.particles(policy, self._random, min(2 * done, 1.0) if ripen else 1.0)
            clip = self._settings.clip if columns == 1 else np.inf
            costs, gradients = policy_gradient(particles, problem.actor(policy), clip)
            self._tick(float(costs.mean()))
            gradient = np.concatenate([np.reshape(values, (-1, columns)) for values in gradients.values()])
            gradient /= np.linalg.norm(gradient, axis=0) + 1e-100
            mean, square = 0.9 * mean + 0.1 * gradient, 0.98 * square + 0.02 * gradient**2
            spread = np.sqrt(square / (1 - 0.98**step)) + 0.05 / math.sqrt(len(gradient))
            changes, first = (descent.rate * min(step / _WARM_UP, 1.0, 2 - 2 * done) * mean / spread).ravel(), 0
            for name in gradients:
                values = policy[name]
                policy[name] = np.asarray(values - changes[first : first + values.size].reshape(values.shape))
                first += values.size
        return policy
