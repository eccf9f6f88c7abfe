"""The forms that a learned policy can have: how its arrays turn a state into torque. None of them needs torch."""

from typing import ClassVar, Protocol

from athletic.arrays import Array
from athletic.learning.storage import Arrays
from double_pendulum_control.controllers.forms.network import NetworkForm
from double_pendulum_control.controllers.forms.radial import Radial


class Form(Protocol):
    OBSERVATION: ClassVar[tuple[str, ...]]
    """The names of its inputs."""

    @staticmethod
    def check(arrays: Arrays) -> None:
        """Raise `UserError` unless all arrays are there, in shapes and types that compiled code can rely on."""

    def __init__(self, arrays: Arrays) -> None: ...

    def reset(self, count: int) -> None:
        """Get ready for `count` runs side by side."""

    def torques(self, time: float, states: Array) -> Array:
        """(count,) on the driven joint, for states (count, 4). It is called every control period."""


FORMS: dict[str, type[Form]] = {"network": NetworkForm, "radial": Radial}
