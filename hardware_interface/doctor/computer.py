"""Checks of the installation, the ROS environment and the computer's timing."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata

from athletic.clock import Clock, SteadyClock
from athletic.errors import UserError
from athletic.paths import cache_folder, config_file
from athletic.realtime import Histogram, may_take_priority, thread_priority
from athletic.ros.isolation import free_domain, isolated_environment, shell_domain
from hardware_interface.doctor import Finding

_PERIOD = 0.002
_PRIORITY = 64
_REINSTALL = 'in the athletic checkout, run pip install ".[{}]"'
_START_A_NODE = (
    "import rclpy, diagnostic_msgs.msg, sensor_msgs.msg, std_srvs.srv, trajectory_msgs.msg, visualization_msgs.msg;"
    "rclpy.init(); rclpy.create_node('doctor').destroy_node(); rclpy.shutdown()"
)


def check_computer() -> Iterator[Finding]:
    yield from check_installation()
    yield from check_ros()
    urgent = may_take_priority(_PRIORITY)
    remedy = f"add the line '$USER - rtprio {_PRIORITY}' to /etc/security/limits.conf, and log in again"
    yield (
        Finding("real-time priority", "ok", "SCHED_RR is allowed")
        if urgent
        else Finding("real-time priority", "warning", "not allowed, so other programs can delay the loop", remedy)
    )
    with thread_priority(_PRIORITY if urgent else 0):
        timing = check_timing(SteadyClock())
    yield timing


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def check_installation() -> Iterator[Finding]:
    required = [re.split(r"[^\w-]", line)[0] for line in metadata.requires("athletic") or [] if ";" not in line]
    if missing := [name for name in required if not _version(name)]:
        yield Finding("libraries", "failed", f"missing: {', '.join(missing)}", _REINSTALL.format("can"))
    else:
        yield Finding("libraries", "ok", ", ".join(f"{name} {_version(name)}" for name in ("numpy", "numba")))
    if _version("python-can") and _version("pyserial"):
        yield Finding("CAN libraries", "ok", f"python-can {_version('python-can')}")
    else:
        yield Finding("CAN libraries", "warning", "hardware:=can and emulated need them", _REINSTALL.format("can"))
    try:
        yield Finding("configuration", "ok", str(config_file("loopback.xml").parent))
    except UserError as error:
        yield Finding("configuration", "failed", str(error), _REINSTALL.format("can"))
    try:
        tempfile.TemporaryFile(dir=cache_folder()).close()
        yield Finding("compiled-code cache", "ok", str(cache_folder()))
    except (OSError, UserError) as error:
        yield Finding("compiled-code cache", "warning", str(error), "set XDG_CACHE_HOME to a folder you may write to")


def check_ros() -> Iterator[Finding]:
    distribution = os.environ.get("ROS_DISTRO")
    if distribution and _version("ros-rclpy"):
        remedy = "use a shell with no ROS sourced, or remove .venv and run make demo in this one"
        yield Finding("ROS 2", "failed", f"the rclpy wheels crash beside the sourced ROS 2 {distribution}", remedy)
        return
    try:
        domain_id = shell_domain()
    except UserError as error:
        yield Finding("ROS domain", "failed", str(error), "set it to a number from 1 to 76")
        return
    # In a process of its own, since a broken ROS installation tends to crash.
    with free_domain() as domain:
        trial = subprocess.run(
            [sys.executable, "-c", _START_A_NODE], env=isolated_environment(domain), capture_output=True, text=True
        )
    if trial.returncode:
        why = (trial.stderr.strip().splitlines() or [f"status {trial.returncode}"])[-1]
        yield Finding("ROS 2", "failed", f"no node starts: {why}", f"source ROS 2, or {_REINSTALL.format('ros')}")
    else:
        yield Finding("ROS 2", "ok", f"a node starts, on {distribution or 'the rclpy wheels'}")
    if not domain_id:
        detail = "real hardware would run in domain 0, which everyone on this network shares by default"
        yield Finding("ROS domain", "warning", detail, "export ROS_DOMAIN_ID=N, with an N from 1 to 76 of your own")
    else:
        yield Finding("ROS domain", "ok", f"real hardware would run in domain {domain_id}")
    if shutil.which("rviz2") and importlib.util.find_spec("tf2_msgs"):
        yield Finding("RViz", "ok", "rviz2 and tf2_msgs are installed")
    else:
        yield Finding("RViz", "warning", "rviz:=true is not available", "install and source ROS 2's desktop variant")


def check_timing(clock: Clock, cycles: int = 1000) -> Finding:
    """How late a 500 Hz loop wakes."""
    lateness, worst = Histogram(), 0
    for _ in range(cycles):
        due = clock.now() + round(_PERIOD * 1e9)
        clock.sleep(_PERIOD)
        worst = max(worst, late := clock.now() - due)
        lateness.add(late)
    median, tail = lateness.percentiles()
    detail = f"at 500 Hz it wakes late by {median} us (median), {tail} us (99th percentile), {worst // 1000} us (worst)"
    if tail < _PERIOD / 2 * 1e6 and worst < 10 * _PERIOD * 1e9:
        return Finding("loop timing", "ok", detail)
    remedy = "close busy programs, allow real-time priority, and set the CPU governor to performance"
    return Finding("loop timing", "failed" if tail > _PERIOD * 1e6 else "warning", detail, remedy)
