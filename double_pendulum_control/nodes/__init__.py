"""The pendulum's nodes. Each only carries messages to and from a plain object."""

from double_pendulum_control.config import PendulumConfig
from double_pendulum_control.controllers import check_controller
from hardware_interface.connect import check_libraries


def preflight(config: PendulumConfig) -> None:
    """Refuse a launch that could only fail."""
    check_controller(config)
    check_libraries(config)
