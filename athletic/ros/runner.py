"""`athletic launch`: the runner for a machine with no ROS installation."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from athletic.errors import UserError
from athletic.ros.graph import Robot, find_robot
from athletic.ros.run_folder import Process
from athletic.ros.session import STOP_SIGNALS, STOP_TIMEOUT, Session
from athletic.signals import on_signals

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess


def launch(
    robot: Annotated[str, typer.Argument(help="Such as pendulum.")],
    arguments: Annotated[list[str] | None, typer.Argument(help="name:=value, as for ros2 launch.")] = None,
    show_args: Annotated[bool, typer.Option("--show-args", help="List the robot's arguments.")] = False,
) -> None:
    """Start a robot's nodes, as `ros2 launch athletic ROBOT.launch.py` does."""
    graph = find_robot(robot)
    if show_args:
        for name, text in graph.all_arguments.items():
            print(f"{name + ':=':16} {text}")
    else:
        # Before numpy is loaded, or its threads would rule out forks.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        run_graph(graph, arguments or [], fresh=True)


def run_graph(
    robot: Robot, arguments: Sequence[str], fresh: bool = False, watch: Callable[[Session], None] = lambda session: None
) -> bool:
    """Run until the duration is over (True) or a signal says to stop (False). A failure raises UserError.

    `fresh` says that this process has done nothing else, so that the nodes may take over what it has loaded.
    `watch` is called many times a second, and may set the session `stopping`.
    """
    from athletic.ros.children import start_processes
    from athletic.ros.planning import write_plan

    with Session(partial(write_plan, robot, arguments)) as session:
        session.enter_context(on_signals(STOP_SIGNALS, partial(setattr, session, "stopping", True)))
        running: list[tuple[Process, BaseProcess]] = []
        try:
            running.extend(start_processes(session, fresh))
            while not session.stopping:
                watch(session)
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


def _reap(running: "list[tuple[Process, BaseProcess]]", session: Session) -> None:
    time.sleep(0.02)
    for process, child in list(running):
        if (status := child.exitcode) is not None:
            running.remove((process, child))
            session.exited(process, status)
