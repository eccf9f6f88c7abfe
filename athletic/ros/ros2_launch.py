"""The runner for `ros2 launch`: a robot's graph as a launch description."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ament_index_python.packages import get_package_prefix
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from athletic.errors import UserError
from athletic.ros.graph import Robot
from athletic.ros.run_folder import Process, RunFolder
from athletic.ros.session import STOP_TIMEOUT, Session


def describe(robot: Robot) -> LaunchDescription:
    """An empty argument leaves the value to the parameter files."""
    arguments = robot.all_arguments
    declared = [DeclareLaunchArgument(name, default_value="", description=text) for name, text in arguments.items()]
    return LaunchDescription([*declared, OpaqueFunction(function=_start, args=[robot])])


def _start(context: LaunchContext, robot: Robot) -> list[Node]:
    arguments = [f"{name}:={context.launch_configurations[name]}" for name in robot.all_arguments]
    if any(Path(word).name == f"{robot.name}.launch.py" for word in sys.argv):
        # Not included by another launch file, so every argument is meant for this one, misspelt or not.
        arguments = list(context.argv)
    prefix = Path(get_package_prefix("athletic"))
    executable = shutil.which("athletic_node", path=f"{prefix / 'lib' / 'athletic'}{os.pathsep}{prefix / 'bin'}")
    if executable is None:
        raise UserError(f"athletic_node is missing from {prefix}; build the package again")
    session = Session(partial(_write_plan, executable, robot, arguments))
    running = {process.name for process in session.processes}

    def exited(process: Process, event: Any, context: LaunchContext) -> Shutdown | None:
        session.stopping |= context.is_shutdown
        session.exited(process, event.returncode)
        running.remove(process.name)
        if not running:
            session.close()
            if session.failure:
                # An exception is the only thing that makes ros2 launch exit with a failure.
                raise UserError(session.failure)
        return Shutdown(reason=session.failure or "done") if session.stopping and not context.is_shutdown else None

    return [
        Node(
            executable=(process.command or [executable])[0],
            arguments=process.command[1:] or [str(session.folder.path), process.name],
            exec_name=process.name,
            env=session.environment,
            output="screen",
            sigterm_timeout=str(STOP_TIMEOUT),
            on_exit=partial(exited, process),
        )
        # Launch signals them in the opposite order, and the hardware node must be the first to know.
        for process in reversed(session.processes)
    ]


def _write_plan(executable: str, robot: Robot, arguments: Sequence[str], folder: RunFolder) -> None:
    """Check the settings with the Python that the package was built for, which has its libraries."""
    command = [executable, str(folder.path), "--plan", robot.name, *arguments]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode:
        raise UserError(result.stderr.strip().removeprefix("error: "))
