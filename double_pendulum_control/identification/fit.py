"""The physically consistent model that explains the equations best.

The unknowns are each link's mass, centre of mass and inertia about that centre, which are kept positive, and the
rotor inertia and friction, which are kept from going negative. They outnumber the terms that motion reveals, so a
weak pull towards a prior model settles the rest.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from athletic.arrays import Array
from athletic.errors import UserError
from double_pendulum_control.identification.equations import LARGEST_LAG, Equations, terms
from double_pendulum_control.model import TERM_UNITS, Model

# Each unknown, with how far from the prior it is expected to be, in the scaled units of `_Problem`.
_BODY = {"m1": 0.3, "m2": 0.3, "r1": 0.2, "r2": 0.2, "I1": 2.0, "I2": 2.0, "l1": 0.3}
_DRIVE = {"Ir": 1.0, "b1": 0.25, "b2": 0.25, "cf1": 1.0, "cf2": 1.0}
_LAG_SPREAD = 0.25
_LENGTH = list(_BODY).index("l1")

# Torques below are shares of the one that holds the arm level, so that they suit a pendulum of any size.
LEAST_NOISE = 0.0005
STICKING_NOISE = 0.05
LEAST_TORQUE = 0.01
FEWEST_WINDOWS = 8
LENGTH_TOLERANCE = 0.005
"""The prior's `l1` is kept if the motion puts it within this share."""


@dataclass(frozen=True)
class Fit:
    model: Model
    lag: float
    """Seconds by which the torques act later than recorded."""
    deviation: Array
    """The standard deviation of each of `TERM_UNITS`."""
    unexcited: list[str]
    """The terms that the motion leaves open, and which therefore lean on the prior."""
    driven: bool
    """Without torque, motion tells only the ratios of the terms."""


def fit(equations: Equations, prior: Model) -> Fit:
    moving = equations.rows(equations.sticking.min(axis=1) < 0.9)
    if len(moving.time) < FEWEST_WINDOWS:
        raise UserError("the pendulum hardly moves, so no parameter is excited; record a run with controller:=excite")
    problem = _Problem(moving, prior)
    unknowns = problem.solve(fixed_length=False)
    if abs(unknowns[_LENGTH]) < LENGTH_TOLERANCE:
        unknowns = problem.solve(fixed_length=True)
    model = Model(**problem.model(unknowns).model_dump())
    deviation = problem.deviation(unknowns)
    # Friction may truly be zero, so a deviation that is small in itself also counts as knowing it.
    size = np.abs(terms(model))
    tolerated = np.concatenate([0.1 * size[:6], np.maximum(0.25 * size[6:], 0.1 * problem.typical[6:])])
    unexcited = [
        name for name, wide in zip(TERM_UNITS, deviation > tolerated, strict=True) if wide or not problem.driven
    ]
    return Fit(model, float(unknowns[-1] * LARGEST_LAG), deviation, unexcited, problem.driven)


class _Problem:
    """Its unknowns are of order one: logarithms of `_BODY` over the prior's, `_DRIVE` scaled, and the lag scaled."""

    def __init__(self, equations: Equations, prior: Model) -> None:
        self.equations, self.prior = equations, prior
        self.level = float(terms(prior)[4:6].sum())
        self.driven = bool(np.sqrt(np.mean(equations.torque(0.0) ** 2)) > LEAST_TORQUE * self.level)
        friction = self.level * np.array([0.01, 0.01, 0.05, 0.05])
        self.typical = np.array([*np.abs(terms(prior)[:6]), *friction])
        # Published fits can have a negative inertia about the centre of mass.
        links = (prior.I1, prior.m1, prior.r1), (prior.I2, prior.m2, prior.r2)
        central = [max(inertia - mass * arm**2, 0.05 * inertia) for inertia, mass, arm in links]
        self.body = np.array([prior.m1, prior.m2, prior.r1, prior.r2, *central, prior.l1])
        self.drive = np.array([0.2 * prior.I2 / prior.gear_ratio**2, *friction])
        drive = np.maximum([getattr(prior, name) for name in _DRIVE] / self.drive, 1e-6)
        self.centre = np.array([*np.zeros(len(_BODY)), *drive, 0.0])
        self.spread = np.array([*_BODY.values(), *_DRIVE.values(), _LAG_SPREAD])
        self.weights = np.ones_like(equations.sticking)

    def model(self, unknowns: Array) -> Model:
        values = [*self.body * np.exp(unknowns[: len(_BODY)]), *self.drive * unknowns[len(_BODY) : -1]]
        fields = dict(zip(_BODY | _DRIVE, map(float, values), strict=True))
        for link in "12":
            fields[f"I{link}"] += fields[f"m{link}"] * fields[f"r{link}"] ** 2
        return self.prior.model_copy(update=fields)

    def errors(self, unknowns: Array) -> Array:
        """(windows, 2) N m"""
        return self.equations.regressors @ terms(self.model(unknowns)) - self.equations.torque(
            unknowns[-1] * LARGEST_LAG
        )

    def solve(self, fixed_length: bool) -> Array:
        """Iteratively reweighted least squares."""
        free = np.arange(len(self.centre)) != (_LENGTH if fixed_length else -1)
        lower = np.array([-7.0] * len(_BODY) + [0.0] * len(_DRIVE) + [-1.0])
        upper = np.array([7.0] * len(_BODY) + [np.inf] * len(_DRIVE) + [1.0])
        unknowns = self.centre.copy()

        def residuals(values: Array) -> Array:
            unknowns[free] = values
            # With no torque to match, a weightless pendulum would explain everything.
            scale = 0.0 if self.driven else 1e4 * np.log(terms(self.model(unknowns))[4:6].sum() / self.level)
            pull = (unknowns - self.centre) / self.spread
            return np.concatenate([(self.weights * self.errors(unknowns)).ravel(), pull, [scale]])

        self.weights = 1 / (self.level * np.hypot(0.005, STICKING_NOISE * self.equations.sticking))
        for _ in range(4):
            result = least_squares(residuals, unknowns[free], bounds=(lower[free], upper[free]), ftol=1e-6, max_nfev=60)
            unknowns[free] = result.x
            self._reweigh(self.errors(unknowns))
        return unknowns

    def _reweigh(self, errors: Array) -> None:
        """Trust a window less where a joint sticks, and where it is far off (a knock, a cable, an end stop)."""
        sticking = self.equations.sticking
        noise = np.array(
            [
                1.48 * np.median(np.abs(error[stuck <= np.median(stuck)]))
                for error, stuck in zip(errors.T, sticking.T, strict=True)
            ]
        )
        expected = np.hypot(np.maximum(noise, LEAST_NOISE * self.level), STICKING_NOISE * self.level * sticking)
        weights = 1 / np.hypot(expected, errors / 3)
        self.weights = weights / np.sqrt(_correlation_length(weights * errors))

    def deviation(self, unknowns: Array) -> Array:
        """Of each term, from the motion alone; one that it says nothing about gets its typical size."""
        lag_effect = (self.equations.torque(0.25 * LARGEST_LAG) - self.equations.torque(0.0))[..., None]
        columns = np.concatenate([self.equations.regressors * self.typical, lag_effect], axis=-1)
        whitened = (columns * self.weights[..., None]).reshape(-1, len(TERM_UNITS) + 1)
        covariance = np.linalg.inv(whitened.T @ whitened + np.eye(len(TERM_UNITS) + 1))
        return np.sqrt(np.diag(covariance))[:-1] * self.typical


def _correlation_length(errors: Array) -> float:
    """How many successive windows count as one observation: they overlap, and a model's errors persist."""
    power = np.sum(errors**2) + 1e-300
    length = 1.0
    for shift in range(1, min(40, len(errors) // 2)):
        correlation = np.sum(errors[shift:] * errors[:-shift]) / power
        if correlation <= 0:
            break
        length += 2 * correlation
    return max(length, 2.0)
