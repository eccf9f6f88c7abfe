"""The competition's rule sets. Where its rule pages and its scoring program disagree, these follow the program."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

RulesName = Literal["2023", "2024", "2025", "2023-hardware", "2024-hardware"]

UP = 0.9
"""The pendulum is up when its tip is higher than this share of its length."""


@dataclass(frozen=True)
class Rules:
    formula: Literal["linear", "tanh", "uptime"]
    criteria: Mapping[str, tuple[float, float]]
    """Each criterion's weight and normalisation."""
    mechanisms: Mapping[str, str] = field(default_factory=lambda: {"acrobot": "C.1", "pendubot": "C.1"})
    on_hardware: bool = False
    duration: float = 10.0
    displacements: int = 0


_2023 = {
    "swingup_time": (0.2, 10.0),
    "energy": (0.1, 100.0),
    "max_torque": (0.1, 6.0),
    "integrated_torque": (0.1, 60.0),
    "torque_cost": (0.1, 360.0),
    "torque_smoothness": (0.2, 12.0),
    "velocity_cost": (0.2, 1000.0),
}
_2024 = {
    "swingup_time": (0.2, 20.0),
    "energy": (0.2, 60.0),
    "torque_cost": (0.2, 20.0),
    "torque_smoothness": (0.2, 0.1),
    "velocity_cost": (0.2, 400.0),
}

RULES = {
    "2023": Rules("linear", _2023, {"acrobot": "C.0", "pendubot": "A.0"}),
    "2024": Rules("tanh", _2024),
    "2025": Rules("uptime", {}, duration=60.0, displacements=15),
    "2023-hardware": Rules("linear", _2023, on_hardware=True),
    "2024-hardware": Rules(
        "tanh", _2024 | {"torque_cost": (0.2, 100.0), "torque_smoothness": (0.2, 4.0)}, on_hardware=True
    ),
}
