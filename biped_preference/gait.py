"""What a gait is, what can be asked of it, and the limits that it has to keep."""

from dataclasses import dataclass
from math import comb

import numpy as np
from pydantic import Field

from athletic.arrays import Array
from athletic.settings import Settings

DEGREE = 5

MAX_TORQUE = 41.0
"""N m"""
MAX_SPEED = 4.0
"""rad/s"""
FRICTION = 0.6
MIN_ANGLE = np.array([-1.0, 0.01, -1.0, 0.01])
MAX_ANGLE = np.array([0.5, 1.5, 0.5, 1.5])
"""The software guard of the real robot, in rad: hip, knee, hip, knee."""
TOLERANCE = 0.005
"""To which a gait has the speed, impact velocity and step length asked for, as published."""


class Action(Settings):
    """The five numbers that an operator tunes."""

    speed: float = Field(gt=0, le=10)
    """Mean forward speed, in m/s."""
    clearance: float = Field(ge=0, le=10)
    """Least height of the swing foot at `clearance_phase`, in m."""
    clearance_phase: float = Field(gt=0, lt=1)
    """A value of the phase s, and not a share of the step's time."""
    impact_velocity: float = Field(ge=-10, lt=0)
    """Vertical velocity of the swing foot as it lands, in m/s."""
    step_length: float = Field(gt=0, le=10)
    """m"""


GRID = {
    "speed": np.linspace(0.3, 0.6, 7),
    "clearance": np.linspace(0.05, 0.19, 8),
    "clearance_phase": np.linspace(0.4, 0.7, 4),
    "impact_velocity": np.linspace(-0.8, -0.2, 7),
    "step_length": np.linspace(0.2, 0.4, 5),
}
"""The paper's 7,840 actions."""


@dataclass(frozen=True, eq=False)
class Gait:
    """Virtual constraints: the joints follow `bezier` as the phase s runs from 0 to 1."""

    action: Action
    bezier: Array
    """(4, 6) in rad: swing hip, swing knee, stance hip, stance knee."""
    p_start: float
    p_end: float
    """`chain.hip_advance` at s = 0 and s = 1, in m."""

    @property
    def coefficients(self) -> Array:
        """(5, 6): `bezier`, and in the last row the phase variable as a curve of the same degree."""
        return np.vstack((self.bezier, np.linspace(self.p_start, self.p_end, DEGREE + 1)))


def _to_powers() -> Array:
    orders = range(DEGREE + 1)
    return np.array([[(-1.0) ** (n - k) * comb(DEGREE, n) * comb(n, k) for n in orders] for k in orders])


TO_POWERS = _to_powers()
"""`bezier @ TO_POWERS` holds the coefficients of 1, s, s², ..."""


def basis(phases: Array) -> Array:
    """(3, 6, n): multiplied by Bezier coefficients it gives the curve and its first two derivatives at `phases`."""
    polynomial = np.polynomial.polynomial
    return np.array([polynomial.polyval(phases, polynomial.polyder(TO_POWERS.T, order)) for order in range(3)])
