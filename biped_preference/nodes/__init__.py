"""The biped's nodes. Each only carries messages to and from a plain object."""

from biped_preference.config import BipedConfig
from hardware_interface.connect import check_libraries


def preflight(config: BipedConfig) -> None:
    """Refuse a launch that could only fail."""
    from biped_preference.first_gait import first_gait

    check_libraries(config)
    first_gait(config)
