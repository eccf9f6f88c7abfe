"""AMBER-3M, a planar biped: its model, gait optimiser, controller and nodes, and tuning from preferences."""

from athletic.errors import require


def require_libraries() -> None:
    for module in ("casadi", "mujoco", "pinocchio"):
        require(module, "biped")
