"""The biped's nodes. Each only carries messages to and from a plain object."""

from pathlib import Path

from athletic.errors import UserError
from biped_preference.config import BipedConfig
from biped_preference.gait import Gait
from biped_preference.gait_file import load_gait
from hardware_interface.connect import check_libraries


def first_gait(config: BipedConfig) -> Gait:
    """The gait that the launch asks for."""
    if config.gait:
        return load_gait(Path(config.gait).expanduser())
    from biped_preference.optimiser import solve_gait

    solution = solve_gait(config.action)
    if solution.gait is None:
        raise UserError(f"there is no gait for this action: {solution.reason}")
    return solution.gait


def preflight(config: BipedConfig) -> None:
    """Refuse a launch that could only fail."""
    check_libraries(config)
    first_gait(config)
