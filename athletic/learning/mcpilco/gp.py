"""Gaussian-process regression in the space of weights.

The kernel is a sum of parts, each spanned by finitely many features and with an amplitude of its own. The matrix to
factorise is the identity plus a Gram matrix, however many samples there are and however alike they are.
"""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize

from athletic.arrays import Array

_RANGE = 5.0
"""Amplitudes and noise stay within `exp(+-_RANGE)` of their guesses, so that exact data cannot drive them to zero."""
_LARGEST_SIGNAL = 1e12
"""Of a feature's variance, summed over all samples, to the noise's. Beyond it, rounding would swamp the identity."""


@dataclass(frozen=True)
class Samples:
    """Observations that share one level of noise."""

    features: Array
    """(n, features)"""
    targets: Array
    """(n,)"""


@dataclass(frozen=True)
class Posterior:
    mean: Array
    """Of the weights."""
    root: Array
    """Their covariance is `root @ root.T`."""
    noise: Array
    """The standard deviation of each set of samples."""

    def sample(self, random: np.random.Generator, count: int) -> Array:
        """Weights (features, count). Each column is one whole function, which a particle keeps throughout."""
        return self.mean[:, None] + self.root @ random.standard_normal((self.root.shape[1], count))


def fit(
    sets: list[Samples], parts: NDArray[np.int_], amplitudes: Array, noise: float, device: str = "cpu"
) -> Posterior:
    """Choose amplitudes and noise by marginal likelihood, from these guesses. `parts` gives each feature's part."""
    # A triangular factor holds all that the likelihood needs, and unlike a Gram matrix loses no precision.
    factors = [np.linalg.qr(np.column_stack([each.features, each.targets]), mode="r") for each in sets]
    table = torch.tensor(np.vstack(factors), device=device)
    owner = torch.tensor(np.repeat(np.arange(len(sets)), [len(factor) for factor in factors]), device=device)
    counts = torch.tensor([len(each.targets) for each in sets], device=device)
    guesses = torch.tensor(np.append(amplitudes, [noise] * len(sets)), device=device)
    free = torch.zeros_like(guesses, requires_grad=True)

    def solve() -> tuple[torch.Tensor, ...]:
        logs = _RANGE * torch.tanh(free / _RANGE)
        prior, spread = (guesses * logs.exp()).split([len(amplitudes), len(sets)])
        scaled = table / spread[owner, None]
        prior = prior[parts]
        prior = prior / (1 + ((scaled[:, :-1] * prior) ** 2).sum(dim=0) / _LARGEST_SIGNAL).sqrt()
        features, targets = scaled[:, :-1] * prior, scaled[:, -1]
        identity = torch.eye(len(parts), dtype=table.dtype, device=device)
        lower = torch.linalg.cholesky(identity + features.T @ features)
        weights = torch.cholesky_solve((features.T @ targets)[:, None], lower)[:, 0]
        misfit = (targets - features @ weights).square().sum() + weights.square().sum()
        surprise = misfit / 2 + lower.diagonal().log().sum() + (counts * spread.log()).sum()
        root = prior[:, None] * torch.linalg.solve_triangular(lower.T, identity, upper=True)
        return surprise + logs.square().sum() / (2 * _RANGE**2), prior * weights, root, spread

    def surprise(values: Array) -> tuple[float, Array]:
        free.data.copy_(torch.from_numpy(values))
        total = solve()[0]
        return total.item(), torch.autograd.grad(total, free)[0].cpu().numpy()

    # torch's own optimisers take longer to import than this takes to run.
    surprise(minimize(surprise, np.zeros(len(free)), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x)
    return Posterior(*(value.detach().cpu().numpy() for value in solve()[1:]))
