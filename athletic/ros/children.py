"""Starting the processes of `athletic launch`.

Loading numba and the other libraries takes most of a node's start. So where it is safe, the runner loads them once and
each node is a fork of it. ROS is loaded only afterwards, in each node.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from multiprocessing.process import BaseProcess

from athletic.compiled import load_compiler
from athletic.realtime import threads
from athletic.ros.process import NodeProcess
from athletic.ros.run_folder import Process
from athletic.ros.session import STOP_SIGNALS, Session

_NODE = "import sys; del sys.path[0]; from athletic.ros.process import main; main()"
"""Without the working folder on the path, where a checkout named athletic would hide the package."""


def start_processes(session: Session, fresh: bool) -> Iterator[tuple[Process, BaseProcess]]:
    if fresh:
        load_compiler()
    # A user's controller may have started threads when it was imported, and a fork would lack them.
    inherit = fresh and len(threads()) == 1
    for process in session.processes:
        child = multiprocessing.get_context("fork").Process(target=_become, args=(process, session, inherit))
        # Until the child has dropped the runner's handlers, they would swallow a signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        try:
            child.start()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        yield process, child


def _become(process: Process, session: Session, inherit: bool) -> None:
    # A session of its own, so that Ctrl-C reaches it once, through the runner. Standard output is kept for results.
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    if process.command or not inherit:
        command = process.command or [sys.executable, "-c", _NODE, str(session.folder.path), process.name]
        os.execvpe(command[0], command, session.environment)
    # ROS would take the launch's name:=value words for remappings.
    del sys.argv[1:]
    os.environ.clear()
    os.environ.update(session.environment)
    sys.exit(NodeProcess(session.folder, process.name).run())
