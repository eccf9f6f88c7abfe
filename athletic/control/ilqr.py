"""Iterative LQR (Tassa, Erez and Todorov, IROS 2012), for any problem that can roll out and expand itself."""

from typing import NamedTuple, Protocol

import numpy as np

from athletic.arrays import Array
from athletic.control.lqr import backward_pass

_STEP_SIZES = (1.0, 0.5, 0.2, 0.05, 0.01)
_MAX_REGULARISER = 1e8


class Expansion(NamedTuple):
    """A problem near a trajectory of `n` steps, in terms of `z = (state, control)`. Row `n` is the final cost."""

    jacobian: Array
    """(n, states, z)"""
    gradient: Array
    """(n + 1, z)"""
    hessian: Array
    """(n + 1, z, z), positive semi-definite."""


class Problem(Protocol):
    def rollout(self, states: Array, controls: Array, gains: Array) -> tuple[Array, Array, float]:
        """From `states[0]`, apply `controls[k] - gains[k] (x - states[k])`; give states, controls and cost."""

    def expand(self, states: Array, controls: Array) -> Expansion:
        """Linear dynamics and quadratic cost about a trajectory."""


class Ilqr:
    """One local optimisation, which can be advanced a few iterations at a time and compared with others."""

    def __init__(self, problem: Problem, start: Array, controls: Array, tolerance: float = 1e-5) -> None:
        self.problem, self.tolerance = problem, tolerance
        no_gains = np.zeros((*controls.shape, len(start)))
        self.states, self.controls, self.cost = problem.rollout(
            np.tile(start, (len(controls) + 1, 1)), controls, no_gains
        )
        self.finished = not np.isfinite(self.cost)
        self._regulariser = 1e-2

    def improve(self, iterations: int) -> None:
        """Iterate until the relative gain falls below the tolerance, or `iterations` times."""
        for _ in range(iterations):
            if self.finished:
                return
            steps, gains = backward_pass(*self.problem.expand(self.states, self.controls), self._regulariser)
            for size in _STEP_SIZES:
                states, controls, cost = self.problem.rollout(self.states, self.controls + size * steps, gains)
                if cost < self.cost:
                    self.finished = size == 1.0 and self.cost - cost < self.tolerance * abs(cost)
                    self.states, self.controls, self.cost = states, controls, cost
                    self._regulariser = max(self._regulariser * (0.3 if size == 1 else 1 if size > 0.1 else 3), 1e-12)
                    break
            else:
                self._regulariser = max(10 * self._regulariser, 1e-4)
                self.finished = self._regulariser > _MAX_REGULARISER
