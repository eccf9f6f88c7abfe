"""The biped's nodes. Each only carries messages to and from a plain object."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from biped_preference import require_libraries
from hardware_interface.connect import check_libraries

if TYPE_CHECKING:
    from biped_preference.config import BipedConfig


def configure(given: Mapping[str, Any]) -> "BipedConfig":
    """`config.configure`, after saying what to install if it cannot even be imported."""
    require_libraries()
    from biped_preference import config

    return config.configure(given)


def preflight(config: "BipedConfig") -> None:
    """Refuse a launch that could only fail."""
    from biped_preference.first_gait import first_gait

    check_libraries(config)
    first_gait(config)
