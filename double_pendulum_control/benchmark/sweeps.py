"""The episodes of the official robustness sweeps: in each, one thing is changed that the controller is not told."""

from dataclasses import dataclass, field

import numpy as np

from athletic.arrays import Array
from double_pendulum_control.model import Model

LEVELS = 21
REPEATS = 10
DISTURBANCES = 50

_SCALED = {"m1r1": "r1", "m2r2": "r2", "m2": "m2", "I1": "I1", "I2": "I2"}
"""Each swept quantity, and the parameter that is scaled to change it."""
_RANGES = {"Ir": (0.0, 1e-4), "b1": (-0.1, 0.1), "b2": (-0.1, 0.1), "cf1": (-0.2, 0.2), "cf2": (-0.2, 0.2)}


@dataclass(frozen=True)
class Variation:
    """One episode."""

    plant: Model
    part: str = "nominal"
    """Of the score."""
    quantity: str = ""
    level: float = 0.0
    """Of the quantity, as a factor for those of the model that are scaled."""
    seed: tuple[int, ...] = (0,)
    velocity_noise: float = 0.0
    torque_noise: float = 0.0
    response: float = 1.0
    """The applied torque moves this share of the way to the command in each step."""
    delay: int = 0
    """Steps."""
    pulses: Array = field(default_factory=lambda: np.empty((0, 3)))
    """Centre [s], width [s] and height [N m] of Gaussian pulses on the driven joint."""
    start: Array = field(default_factory=lambda: np.zeros(4))

    @property
    def random(self) -> bool:
        """Whether the seed makes a difference."""
        return bool(self.velocity_noise or self.torque_noise or len(self.pulses))

    def pushes(self, time: Array) -> Array:
        """The torque of the pulses."""
        centre, width, height = self.pulses.T[:, :, None]
        return (height * np.exp(-0.5 * ((time - centre) / width) ** 2)).sum(axis=0)


def sweeps(plant: Model, seed: int, disturbances: bool) -> list[Variation]:
    """672 episodes, or 722 with the disturbances of 2024."""

    def changed(quantity: str, level: float, parameter: str, value: float) -> Variation:
        return Variation(plant.model_copy(update={parameter: value}), "model", quantity, level)

    def swept(part: str, level: float, repeat: int = 0, **change: object) -> Variation:
        return Variation(plant, part, part, level, (seed, len(episodes), repeat), **change)  # type: ignore[arg-type]

    episodes: list[Variation] = []
    for quantity, name in _SCALED.items():
        episodes += [changed(quantity, factor, name, factor * getattr(plant, name)) for factor in _levels(0.75, 1.25)]
    for name, bounds in _RANGES.items():
        episodes += [changed(name, value, name, value) for value in _levels(*bounds)]
    for part, most in (("velocity_noise", 0.5), ("torque_noise", 1.1)):
        for sigma in _levels(0.0, most):
            episodes += [swept(part, sigma, repeat, **{part: sigma}) for repeat in range(REPEATS)]
    episodes += [swept("response", share, response=share) for share in _levels(0.1, 2.0)]
    episodes += [swept("delay", 0.002 * steps, delay=steps) for steps in range(LEVELS)]
    if disturbances:
        random = np.random.default_rng(seed)
        episodes += [swept("disturbances", index, pulses=_pulses(random)) for index in range(DISTURBANCES)]
    return episodes


def _levels(low: float, high: float) -> list[float]:
    return np.linspace(low, high, LEVELS).tolist()


def _pulses(random: np.random.Generator) -> Array:
    """Six are dealt to the two joints, but the official plant discards the passive joint's three."""
    centres = random.permutation(np.cumsum(1 + random.uniform(0, 0.5, 6)))[:3]
    heights = random.uniform(0.5, 5, 3) * random.choice([-1, 1], 3)
    return np.column_stack([centres, random.uniform(0.05, 0.1, 3), heights])
