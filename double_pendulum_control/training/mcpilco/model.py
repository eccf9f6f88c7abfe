"""The pendulum's dynamics as a Gaussian process, from motion alone.

The process gives the joints' torques as a function of the motion. Its kernel is spanned in part by the ten terms
that any two-link arm has, with zero-mean weights. The rest is radial basis functions of the pose and of the whole
state, for each joint. They take up what no rigid arm explains: a cable's pull, say. No configured parameter enters.
"""

from dataclasses import dataclass

import numpy as np

from athletic.arrays import Array
from athletic.learning.mcpilco import gp
from athletic.learning.mcpilco.learner import TooLittleData
from athletic.learning.mcpilco.radial import basis
from double_pendulum_control.identification.equations import (
    HOP_STEPS,
    MARGIN_STEPS,
    TERMS,
    WINDOW_STEPS,
    equations,
    windows,
)
from double_pendulum_control.identification.motion import STEP, Motion

_RIGID = len(TERMS)
_PARTS = (0, 0, 0, 0, 1, 1, 2, 2, 3, 3)
_AMPLITUDES = np.array([0.1, 1.0, 0.01, 0.1, 0.01, 0.01, 0.01, 0.01])
"""First guesses, in SI units, for inertia, weight, viscous and dry friction, and the parts with basis functions."""
_NOISE = 0.03
_FUNCTIONS = 14
_SCALES = np.array([[0.7, 0.7, 0.7, 0.7, 0.0, 0.0], [0.6, 0.6, 0.6, 0.6, 0.12, 0.12]])
"""Of the functions of the pose, and of those of the whole state. Each kind has up to `_FUNCTIONS`."""
_CELL, _PER_CELL = np.array([0.5, 0.5, 0.5, 0.5, 2.0, 2.0]), 4
"""The size of a cell of observations, and how many windows are kept in each."""
_NEGLIGIBLE = 0.003
"""[N m] Basis functions that add less than this, in root mean square, are left out of the rollouts."""
_LARGEST_DOUBT = 0.1
"""The standard deviation of an inertia or a weight may be at most this share of its value."""
_ADVICE = (
    "the motion does not reveal the pendulum's dynamics: both joints must swing, under torque, "
    "for several seconds, as with controller:=excite"
)


@dataclass(frozen=True)
class Dynamics:
    posterior: gp.Posterior
    """Over `TERMS`, and then the weights of each joint's basis functions."""
    centres: Array
    scales: Array
    error: float
    """[N m] The root mean square of the torque that the model leaves unexplained."""

    @property
    def terms(self) -> Array:
        return self.posterior.mean[:_RIGID]


def is_arm(terms: Array) -> Array:
    """Whether the terms (10, ...) give a mass matrix that is safely positive in every pose."""
    a, b, c, h = terms[:4]
    least = np.minimum((a + 2 * h) * c - (b + h) ** 2, (a - 2 * h) * c - (b - h) ** 2)
    return (a > 0) & (c > 0) & (least > 0.01 * a * c)


def fit_dynamics(motions: list[Motion], device: str = "cpu") -> Dynamics:
    """Raises `TooLittleData` if the motion does not reveal a pendulum."""
    if not motions:
        raise TooLittleData(_ADVICE)
    seen = [np.hstack([np.sin(each.position), np.cos(each.position), each.velocity]) for each in motions]
    kept = _informative(np.vstack(list(map(windows, seen))))
    table = equations(motions).rows(np.array(kept))
    chosen = [_spread_out(np.vstack(seen)[::HOP_STEPS], scales) for scales in _SCALES]
    kinds = np.repeat([0, 1], list(map(len, chosen)))
    centres, scales = np.vstack(chosen), _SCALES[kinds]
    bells = np.vstack([windows(basis(each, centres, scales)) for each in seen])[kept]
    # A torque that is felt but not commanded stands on the other side of the equation.
    loose = -np.eye(2)[None, :, :, None] * bells[:, None, None, :]
    features = np.concatenate([table.regressors, loose.reshape(len(bells), 2, -1)], axis=2)
    targets = table.torque(_lag(table.regressors, table.torques))

    # Windows overlap, so each counts for less than a sample. Where a joint sticks, its friction is anyone's guess.
    worth, sticks = np.sqrt(2 * HOP_STEPS / WINDOW_STEPS), table.sticking > 0.3
    groups = [(sticks[:, joint] == stuck, joint) for joint in range(2) for stuck in (False, True)]
    sets = [gp.Samples(features[rows, joint], targets[rows, joint]) for rows, joint in groups if rows.any()]
    parts = np.concatenate([_PARTS, 4 + kinds, 6 + kinds])
    posterior = gp.fit(sets, parts, _AMPLITUDES, _NOISE, device)
    posterior = gp.Posterior(posterior.mean, posterior.root / worth, posterior.noise)

    terms, doubt = posterior.mean[:_RIGID], np.linalg.norm(posterior.root[:_RIGID], axis=1)
    if not is_arm(terms) or (doubt[:6] >= _LARGEST_DOUBT * terms[:6]).any():
        raise TooLittleData(_ADVICE)
    error = float(np.sqrt(np.mean((features @ posterior.mean - targets) ** 2)))
    if np.sqrt(np.mean((features[..., _RIGID:] @ posterior.mean[_RIGID:]) ** 2)) < _NEGLIGIBLE:
        posterior = gp.Posterior(terms, posterior.root[:_RIGID], posterior.noise)
        centres, scales = centres[:0], scales[:0]
    return Dynamics(posterior, centres, scales, error)


def _informative(seen: Array) -> list[int]:
    """The latest few windows in each cell of the state space.

    A real robot errs the same way whenever it is in the same state, so seconds of balancing must not outvote the swing.
    """
    cells: dict[tuple[float, ...], list[int]] = {}
    for row, cell in enumerate(np.round(seen / _CELL).tolist()):
        cells.setdefault(tuple(cell), []).append(row)
    return sorted(row for rows in cells.values() for row in rows[-_PER_CELL:])


def _lag(regressors: Array, torques: Array) -> float:
    """[s] from a command to its effect: the one at which the rigid terms fit best."""
    features, targets = regressors.reshape(-1, _RIGID), torques.reshape(-1, torques.shape[-1])
    misfit = ((features @ np.linalg.lstsq(features, targets, rcond=None)[0] - targets) ** 2).sum(axis=0)
    return (int(misfit.argmin()) - MARGIN_STEPS) * STEP


def _spread_out(seen: Array, scales: Array) -> Array:
    """Observations as far from each other as can be, and none twice."""
    chosen, distances = [0], np.full(len(seen), np.inf)
    while len(chosen) < _FUNCTIONS:
        distances = np.minimum(distances, np.linalg.norm((seen - seen[chosen[-1]]) * scales, axis=1))
        if distances.max() < 0.3:
            break
        chosen.append(int(distances.argmax()))
    return seen[chosen]
