"""Keeping a simulation away from real robots: on this computer, and in a ROS domain that nothing else here uses."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from athletic.errors import UserError
from athletic.paths import config_file

_DOMAINS = range(77, 102)
_FIRST_PORT, _PORTS_PER_DOMAIN = 7400, 250
"""From the RTPS standard."""
_FAST_DDS_2 = ("humble", "iron", "jazzy")
_WIDENING = (
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "FASTDDS_BUILTIN_TRANSPORTS",
)


def loopback_environment(domain: int) -> dict[str, str]:
    """What a process sets in order to join a simulation."""
    profile = str(config_file("loopback.xml"))
    # Fast DDS 2 knows only the older name, and Fast DDS 3 warns about it.
    older = {"FASTRTPS_DEFAULT_PROFILES_FILE": profile} if os.environ.get("ROS_DISTRO") in _FAST_DDS_2 else {}
    return older | {
        "ROS_DOMAIN_ID": str(domain),
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "FASTDDS_DEFAULT_PROFILES_FILE": profile,
    }


def isolated_environment(domain: int) -> dict[str, str]:
    """This process's environment, changed to join a simulation and nothing else."""
    return {name: value for name, value in os.environ.items() if name not in _WIDENING} | loopback_environment(domain)


@contextmanager
def free_domain() -> Iterator[int]:
    """Hold a domain that is not this shell's own, and in which no other simulation or hardware node runs.

    A claim is a bound port: the last of the domain's range, which only a 120th participant would want.
    """
    for domain in _DOMAINS:
        if str(domain) != os.environ.get("ROS_DOMAIN_ID", "").strip() and (claim := claim_domain(domain)):
            with claim:
                yield domain
            return
    raise UserError("too many simulations are running: no ROS domain is free; choose one with domain:=N")


def claim_domain(domain: int) -> socket.socket | None:
    """Keep simulations out of a domain for as long as the result is open. None if it is claimed already."""
    claim = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        claim.bind(("127.0.0.1", _FIRST_PORT + _PORTS_PER_DOMAIN * (domain + 1) - 1))
    except (OSError, OverflowError):
        claim.close()
        return None
    return claim
