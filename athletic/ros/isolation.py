"""Keeping a simulation away from real robots: on this computer, and in a ROS domain that no other launch uses."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from athletic.errors import UserError
from athletic.paths import config_file

_DOMAINS = range(77, 102)
_PLACES = range(8)
"""Each launch in a domain holds one, so that the domain stays taken whichever ends first."""
_FAST_DDS_2 = ("humble", "iron", "jazzy")
_WIDENING = (
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "ROS_LOCALHOST_ONLY",
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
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


def shell_domain() -> int:
    """The domain in which real hardware would run."""
    text = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not text.isdecimal() or int(text) > 232:
        raise UserError(f"ROS_DOMAIN_ID is {text!r}, not a number from 0 to 232")
    return int(text)


@contextmanager
def free_domain() -> Iterator[int]:
    """Hold a domain that is not this shell's own, and in which no other launch on this computer runs."""
    for domain in _DOMAINS:
        vacant = domain != shell_domain() and not (_taken(domain, "robot") or _taken(domain, "simulation"))
        if vacant and (claim := _claim(domain, "simulation", _PLACES[0])):
            with claim:
                yield domain
            return
    raise UserError("too many simulations are running: no ROS domain is free; choose one with domain:=N")


@contextmanager
def given_domain(domain: int, simulated: bool) -> Iterator[None]:
    """Hold a chosen domain. Simulations may share one, and so may real robots, but never one with the other."""
    ours, other = ("simulation", "robot") if simulated else ("robot", "simulation")
    if _taken(domain, other):
        raise UserError(f"a {other} is running in ROS domain {domain}; a {ours} needs another")
    claims = (_claim(domain, ours, place) for place in _PLACES)
    with next(filter(None, claims), None) or nullcontext():
        yield


def _claim(domain: int, kind: str, place: int) -> socket.socket | None:
    """A name in Linux's abstract socket namespace, which all users share and which dies with its holder."""
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind(f"\0athletic-{kind}-in-ros-domain-{domain}{'+' * place}")
    except OSError:
        claim.close()
        return None
    return claim


def _taken(domain: int, kind: str) -> bool:
    for place in _PLACES:
        if not (claim := _claim(domain, kind, place)):
            return True
        claim.close()
    return False
