"""Controllers, which turn the estimated state into torque, and how one is chosen by name."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from athletic.arrays import Array
from athletic.paths import user_path
from athletic.plugins import user_class

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from double_pendulum_control.config import PendulumConfig

SHIPPED = ("sac", "dqn", "mcpilco")
"""The learners whose policies come with the package."""
_LEARNED = f"{__name__}.learned:Learned"
BUILT_IN = {
    "tvlqr": f"{__name__}.tvlqr:Tvlqr",
    "mpc": f"{__name__}.mpc:Mpc",
    **dict.fromkeys(SHIPPED, _LEARNED),
    "excite": f"{__name__}.excite:Excite",
}


class Controller(Protocol):
    def __init__(self, config: "PendulumConfig") -> None:
        """Do all that is slow here: plan, load, compile."""

    def reset(self) -> None:
        """Get ready for a new run."""

    def torque(self, time: float, state: Array) -> Array:
        """`(u1, u2)` in N m, for the state `(q1, q2, w1, w2)` at `time` seconds into the run."""


class BatchController(ABC):
    """A controller that can do many runs side by side, which makes the robustness sweeps several times faster."""

    @abstractmethod
    def reset(self, count: int = 1) -> None:
        """Get ready for `count` new runs."""

    @abstractmethod
    def torques(self, time: float, states: Array) -> Array:
        """(count, 2) for states (count, 4)."""

    def torque(self, time: float, state: Array) -> Array:
        return self.torques(time, state[None])[0]


class AdaptiveController(BatchController):
    """One that acts on the model that the estimator has learned."""

    models: Callable[[], Array]
    """Gives `Plant.constants` for each run. The control loop sets it."""
    adapted: "NDArray[np.bool_]"
    """For each run, whether that model is in use. The LQR switch, which knows only the configured one, stays out."""


def check_controller(config: "PendulumConfig") -> None:
    """Refuse a name that leads to no controller or to an unfit policy, without the cost of loading a built-in one."""
    if _source(config.controller) == _LEARNED:
        from double_pendulum_control.controllers.policy_files import load_policy

        load_policy(config)
    elif config.controller.lower() not in BUILT_IN:
        controller_class(config.controller)


def controller_class(name: str) -> type[Controller]:
    """The class behind a built-in name, a policy's path, `package.module:Class` or `path/to/file.py:Class`."""
    return user_class(_source(name), "controller", ("reset", "torque"), [*BUILT_IN, "policy.safetensors"])


def _source(name: str) -> str:
    is_policy = name.lower().endswith(".safetensors") or (not name.endswith(".py") and user_path(name).exists())
    return BUILT_IN.get(name.lower(), _LEARNED if is_policy else name)
