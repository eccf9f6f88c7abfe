"""What a bag says about a topic, and the names that the writer and the reader share."""

from dataclasses import dataclass
from functools import cache

import yaml

METADATA_FILE = "metadata.yaml"
OWN_RECORD = "athletic"
"""The MCAP metadata record with the run's parameters and `FORMAT_VERSION`."""
FORMAT_VERSION = 1
STANDBY = "standby"
"""The `header.frame_id` of messages sent while the motors are off or stopping."""

_UNSET = {"sec": 0, "nsec": 0}
LATCHED = yaml.safe_dump(
    [
        {
            "history": 1,  # keep last
            "depth": 1,
            "reliability": 1,  # reliable
            "durability": 1,  # transient local
            "deadline": dict(_UNSET),
            "lifespan": dict(_UNSET),
            "liveliness": 1,  # automatic
            "liveliness_lease_duration": dict(_UNSET),
            "avoid_ros_namespace_conventions": False,
        }
    ],
    sort_keys=False,
)


@dataclass(frozen=True)
class Topic:
    name: str
    type: str
    qos: str = ""
    """The publishers' profiles as YAML text; empty for the defaults."""
    definition: str = ""
    definition_format: str = "ros2msg"
    encoding: str = "cdr"


@cache
def standard_definition(type_name: str) -> str:
    """The .msg text of a type and of those within it, or nothing if it is not a standard one.

    It is that of ROS 2 Humble, the last distribution whose bags hold no definitions. The types that athletic
    publishes are the same in later ones.
    """
    from rosbags.typesys import Stores, get_typestore

    types = get_typestore(Stores.ROS2_HUMBLE)
    return types.generate_msgdef(type_name, ros_version=2)[0] if type_name in types.fielddefs else ""
