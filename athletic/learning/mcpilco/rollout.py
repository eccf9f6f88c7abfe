"""Particles rolled out under a policy, and the gradient of their cost, by the adjoint method."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from athletic.arrays import Array
from athletic.compiled import compiled
from athletic.learning.mcpilco.lanes import LANES

_ABSURD = 1e30
"""A particle with a gradient this large is ignored."""

Parameters = dict[str, Array]

Step = Callable[[int, Array, Array, Array], None]
"""`step(k, states, actions, jacobians)` fills `states[k + 1]`, and `jacobians[k]` (size, size + 1, LANES) with its
derivatives by `states[k]` and by the action, `actions[k, 0]`."""


class Actor(Protocol):
    """A policy, for the length of one rollout."""

    def act(self, k: int, states: Array, actions: Array) -> None:
        """Fill `actions[k]` (1 + size, LANES) with the action in `states[k]` and its slopes."""

    def gradient(self, factors: Array) -> Parameters:
        """Of the sum of all actions taken, each times its factor (steps, LANES), with the states held still."""


class Costs(NamedTuple):
    total: Array
    """(LANES,)"""
    by_state: Array
    """(steps, size, LANES)"""
    by_action: Array
    """(steps, LANES)"""


class Particles(NamedTuple):
    start: Array
    """(size, LANES)"""
    steps: int
    step: Step
    cost: Callable[[Array, Array], Costs]
    """Of states (steps, size, LANES) and the actions (steps, LANES) taken in them."""


def rollout(particles: Particles, actor: Actor) -> tuple[Array, Array, Array]:
    """States, actions and Jacobians, as `Step` and `Actor` describe them."""
    size, steps, step, act = len(particles.start), particles.steps, particles.step, actor.act
    states, actions = np.empty((steps + 1, size, LANES)), np.zeros((steps, 1 + size, LANES))
    jacobians = np.zeros((steps, size, size + 1, LANES))
    states[0] = particles.start
    for k in range(steps):
        act(k, states, actions)
        step(k, states, actions, jacobians)
    return states, actions, jacobians


def policy_gradient(particles: Particles, actor: Actor, clip: float = np.inf) -> tuple[Array, Parameters]:
    """Each particle's cost, and the gradient of their mean.

    Chaos makes a few particles' gradients enormous, so none may count more than `clip` times the median.
    """
    states, actions, jacobians = rollout(particles, actor)
    costs = particles.cost(states[:-1], actions[:, 0])
    factors = _adjoint(jacobians, actions, costs.by_state, costs.by_action)
    with np.errstate(all="ignore"):
        sizes = np.sqrt(np.einsum("kp,kp->p", factors, factors))
        sizes[~(sizes < _ABSURD)] = np.inf
        factors *= np.fmin(clip * np.sort(sizes)[LANES // 2] / sizes, 1.0) / LANES
    factors[:, np.isinf(sizes)] = 0.0
    return costs.total, actor.gradient(factors)


@compiled
def _adjoint(jacobians: Array, actions: Array, by_state: Array, by_action: Array) -> Array:
    """What each action adds to its particle's cost, all later effects included."""
    size = jacobians.shape[1]
    factors, later, now = np.empty(by_action.shape), np.zeros((size, LANES)), np.empty((size + 1, LANES))
    for k in range(len(jacobians) - 1, -1, -1):
        for j in range(size + 1):
            for p in range(LANES):
                now[j, p] = by_state[k, j, p] if j < size else by_action[k, p]
            for i in range(size):
                for p in range(LANES):
                    now[j, p] += later[i, p] * jacobians[k, i, j, p]
        for p in range(LANES):
            factors[k, p] = now[size, p]
        for j in range(size):
            for p in range(LANES):
                later[j, p] = now[j, p] + factors[k, p] * actions[k, 1 + j, p]
    return factors
