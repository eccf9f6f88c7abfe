"""Quadrupeds that walk under convex model-predictive control or a learned policy, blind or by sight."""

from athletic.errors import require


def require_libraries() -> None:
    for module in ("mujoco", "pinocchio", "daqp"):
        require(module, "quadruped")
