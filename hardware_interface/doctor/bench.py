"""Connecting to a robot's motors outside a graph, for the doctor."""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from athletic.clock import SteadyClock
from athletic.errors import UserError, require
from athletic.ros.graph import Robot, load
from athletic.ros.part import Part, Run
from athletic.ros.planning import parse_arguments
from athletic.ros.run_folder import RunFolder
from hardware_interface.connect import connect
from hardware_interface.doctor import Finding
from hardware_interface.doctor.motors import MotorChecks
from hardware_interface.doctor.unitree import check_unitree
from hardware_interface.settings import HardwareSettings
from hardware_interface.unitree.backend import UnitreeBackend


def motor_settings(robot: Robot, arguments: Sequence[str]) -> HardwareSettings:
    settings: HardwareSettings = robot.settings(parse_arguments(arguments, robot.shorthands))
    if settings.hardware == "sim":
        raise UserError(f"say which motors to check: hardware:={', '.join(settings.backends)} or emulated")
    return settings


def check_motors(robot: Robot, settings: HardwareSettings, move: bool) -> Iterator[Finding]:
    with ExitStack() as closing:
        folder = RunFolder(Path(closing.enter_context(tempfile.TemporaryDirectory())))
        for member in robot.members:
            if member.role == "rig" and member.when(settings):
                _run_beside(load(member.target)(Run(member.name, robot, settings, folder)), closing)
        if settings.hardware == "ros2_control":
            require("rclpy", "ros")
            from athletic.ros.process import start_ros

            start_ros(closing)
        try:
            backend = connect(settings, folder.path)
        except UserError as error:
            detail, _, remedy = str(error).partition(". Try: ")
            yield Finding("bus", "failed", detail, remedy or detail)
            return
        closing.callback(backend.close)
        if isinstance(backend, UnitreeBackend):
            yield from check_unitree(backend, settings, SteadyClock(), move)
            return
        checks = MotorChecks(backend, settings, SteadyClock())
        findings = list(checks.passive())
        yield from findings
        if move and all(finding.status == "ok" for finding in findings):
            yield from checks.active()
        elif settings.safety.drive_timeout:
            yield Finding("drive time-out", "warning", "stated, but not tested", "test it with --move")


def _run_beside(rig: Part, closing: ExitStack) -> None:
    done = threading.Event()

    def serve() -> None:
        while not done.is_set():
            rig.poll()

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    for step in (rig.close, thread.join, done.set):
        closing.callback(step)
