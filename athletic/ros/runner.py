"""`athletic launch`: the runner for a machine with no ROS installation."""

import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer

from athletic.errors import UserError
from athletic.ros.graph import Robot, find_robot
from athletic.ros.run_folder import Process
from athletic.ros.session import STOP_SIGNALS, STOP_TIMEOUT, Session

_NODE = "import sys; del sys.path[0]; from athletic.ros.process import main; main()"
"""Without the working folder on the path, where a checkout named athletic would hide the package."""


def launch(
    robot: Annotated[str, typer.Argument(help="Such as pendulum.")],
    arguments: Annotated[list[str] | None, typer.Argument(help="name:=value, as for ros2 launch.")] = None,
    show_args: Annotated[bool, typer.Option("--show-args", help="List the robot's arguments.")] = False,
) -> None:
    """Start a robot's nodes, as `ros2 launch athletic ROBOT.launch.py` does."""
    graph = find_robot(robot)
    if show_args:
        for name, text in graph.all_arguments.items():
            print(f"{name + ':=':14}{text}")
    else:
        run_graph(graph, arguments or [])


def run_graph(robot: Robot, arguments: Sequence[str]) -> bool:
    """Run until the duration is over (True) or a signal says to stop (False). A failure raises UserError."""
    from athletic.ros.planning import write_plan

    with Session(partial(write_plan, robot, arguments)) as session:
        for number in STOP_SIGNALS:
            session.callback(
                signal.signal, number, signal.signal(number, lambda *_: setattr(session, "stopping", True))
            )
        running: list[tuple[Process, subprocess.Popen[bytes]]] = []
        try:
            running.extend((process, _spawn(process, session)) for process in session.processes)
            while not session.stopping:
                _reap(running, session)
        finally:
            session.stopping = True
            for _, child in running:
                child.terminate()
            deadline = time.monotonic() + STOP_TIMEOUT
            while running:
                for _, child in running if time.monotonic() > deadline else ():
                    child.kill()
                _reap(running, session)
    if session.failure:
        raise UserError(session.failure)
    return session.complete


def _spawn(process: Process, session: Session) -> "subprocess.Popen[bytes]":
    command = process.command or [sys.executable, "-c", _NODE, str(session.folder.path), process.name]
    # A session of its own, so that Ctrl-C reaches it once, through the runner. Standard output is kept for results.
    return subprocess.Popen(
        command, env=session.environment, stdin=subprocess.DEVNULL, stdout=2, start_new_session=True
    )


def _reap(running: "list[tuple[Process, subprocess.Popen[bytes]]]", session: Session) -> None:
    time.sleep(0.02)
    for process, child in list(running):
        if (status := child.poll()) is not None:
            running.remove((process, child))
            session.exited(process, status)
