"""The parameters of a double pendulum, and the competition's mechanisms."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from athletic.errors import unknown
from athletic.paths import config_file
from athletic.settings import Settings, read_yaml, validate

JOINTS = ("shoulder", "elbow")
Robot = Literal["acrobot", "pendubot"]
DRIVEN_JOINT = {"pendubot": 0, "acrobot": 1}

TERM_UNITS = {
    "shoulder_inertia": "kg m^2",
    "coupling_inertia": "kg m^2",
    "elbow_inertia": "kg m^2",
    "swing_inertia": "kg m^2",
    "shoulder_gravity": "N m",
    "elbow_gravity": "N m",
    "b1": "N m s",
    "b2": "N m s",
    "cf1": "N m",
    "cf2": "N m",
}
"""All that motion can tell about a model, with units. The inertias are `Model.inertia_terms`."""


def least_inertia(a: float, b: float, c: float, h: float) -> float:
    """`Model.least_inertia` from `Model.inertia_terms`. It occurs with the elbow straight or folded."""
    straight = (a + 2 * h + c) / 2 - (((a + 2 * h - c) / 2) ** 2 + (b + h) ** 2) ** 0.5
    folded = (a - 2 * h + c) / 2 - (((a - 2 * h - c) / 2) ** 2 + (b - h) ** 2) ** 0.5
    return min(straight, folded)


class Model(Settings):
    """Link 1 hangs from the shoulder and link 2 from the elbow. SI units."""

    m1: PositiveFloat
    m2: PositiveFloat
    l1: PositiveFloat
    l2: PositiveFloat
    r1: PositiveFloat
    """Distance from the joint axis to the link's centre of mass."""
    r2: PositiveFloat
    I1: PositiveFloat
    """Inertia about the joint axis, not about the centre of mass."""
    I2: PositiveFloat
    Ir: NonNegativeFloat = 0.0
    """Inertia of each rotor, on the motor's side of the gear."""
    b1: float = 0.0
    """Viscous friction."""
    b2: float = 0.0
    cf1: float = 0.0
    """Dry friction is `cf atan(100 w)`, so it saturates at `cf pi / 2`."""
    cf2: float = 0.0
    gear_ratio: PositiveFloat = 6.0
    gravity: PositiveFloat = 9.81

    def inertia_terms(self) -> tuple[float, float, float, float]:
        """`(a, b, c, h)` of the mass matrix `[[a + 2 h cos q2, b + h cos q2], [b + h cos q2, c]]`."""
        gear, rotor = self.gear_ratio, self.Ir
        shoulder = self.I1 + self.I2 + self.m2 * self.l1**2 + (gear**2 + 1) * rotor
        return shoulder, self.I2 - gear * rotor, self.I2 + gear**2 * rotor, self.m2 * self.l1 * self.r2

    def least_inertia(self) -> float:
        """The smallest eigenvalue of the mass matrix in any pose."""
        return least_inertia(*self.inertia_terms())

    def ideal(self) -> "Model":
        """The same mechanism with no friction and no rotor inertia, as in the simulated benchmarks."""
        return self.model_copy(update=dict.fromkeys(("Ir", "b1", "b2", "cf1", "cf2"), 0.0))

    @model_validator(mode="after")
    def _check_inertia(self) -> "Model":
        if self.least_inertia() <= 0:
            raise ValueError(
                "these masses and inertias give no valid mass matrix. I1 and I2 are about the joint axes, "
                f"so they grow with the masses: expected I2 of at least m2 r2^2 = {self.m2 * self.r2**2:.4g}"
            )
        return self


def mechanism(name: str) -> Model:
    """One of the competition's pendulums (A.0, C.0 or C.1), with its real friction and rotor inertia."""
    mechanisms = read_yaml(config_file("pendulum/mechanisms.yaml"))
    if name.upper() not in mechanisms:
        raise unknown("mechanism", name, mechanisms)
    return validate(Model, mechanisms[name.upper()])
