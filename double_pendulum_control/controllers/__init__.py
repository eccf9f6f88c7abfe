"""Controllers, which turn the estimated state into torque, and how one is chosen by name."""

import importlib
import runpy
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from athletic.arrays import Array
from athletic.errors import UserError, unknown

if TYPE_CHECKING:
    from double_pendulum_control.config import PendulumConfig

BUILT_IN = {"tvlqr": f"{__name__}.tvlqr:Tvlqr", "excite": f"{__name__}.excite:Excite"}


class Controller(Protocol):
    def __init__(self, config: "PendulumConfig") -> None:
        """Do all that is slow here: plan, load, compile."""

    def reset(self) -> None:
        """Get ready for a new run."""

    def torque(self, time: float, state: Array) -> Array:
        """`(u1, u2)` in N m, for the state `(q1, q2, w1, w2)` at `time` seconds into the run."""


def check_controller(name: str) -> None:
    """Refuse a name that leads to no controller, without the cost of loading a built-in one."""
    if name.lower() not in BUILT_IN:
        controller_class(name)


def controller_class(name: str) -> type[Controller]:
    """The class behind a built-in name, `package.module:Class` or `path/to/file.py:Class`."""
    source, _, attribute = BUILT_IN.get(name.lower(), name).rpartition(":")
    if not source and "." in name and not name.endswith(".py"):
        source, _, attribute = name.rpartition(".")
    if not source:
        raise unknown("controller", name, [*BUILT_IN, "package.module:Class", "file.py:Class"])
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        contents: dict[str, Any] = (
            runpy.run_path(source) if source.endswith(".py") else vars(importlib.import_module(source))
        )
    except Exception as error:
        raise UserError(f"cannot load the controller {name}: {type(error).__name__}: {error}") from None
    classes = {key: value for key, value in contents.items() if isinstance(value, type)}
    if attribute not in classes:
        raise unknown(f"class in {source}:", attribute, classes)
    for method in ("reset", "torque"):
        if not callable(getattr(classes[attribute], method, None)):
            raise UserError(f"{name} is not a controller: it has no method {method}()")
    return classes[attribute]
