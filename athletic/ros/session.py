"""What both runners share: a launch's folder, its environment, and the meaning of each process's end."""

import os
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from athletic.ros.isolation import free_domain, given_domain, isolated_environment, loopback_environment, shell_domain
from athletic.ros.run_folder import RUNNER_VARIABLE, Process, RunFolder

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP)
"""Ctrl-Z too: a suspended launch would leave the motors running with no one in charge."""
STOP_TIMEOUT = 15.0
"""[s] that processes get to stop, which covers the longest safe stop."""


class Session(ExitStack):
    def __init__(self, write_plan: Callable[[RunFolder], None]) -> None:
        super().__init__()
        self.folder = RunFolder(Path(tempfile.mkdtemp(prefix="athletic-")))
        self.callback(shutil.rmtree, self.folder.path, ignore_errors=True)
        self.failure = ""
        self.complete = self.stopping = False
        try:
            write_plan(self.folder)
            plan = self.folder.plan()
            self.settings = plan["settings"]
            self.processes: list[Process] = plan["processes"]
            self.environment = self._environment(plan["simulated"])
        except BaseException:
            self.close()
            raise
        self.environment |= {RUNNER_VARIABLE: str(os.getpid()), "OPENBLAS_NUM_THREADS": "1"}
        if self.settings["record"] != "none":
            _say(f"Recording to {self.settings['record']}")
            self.callback(self._discard_false_start, Path(self.settings["record"]))

    def exited(self, process: Process, status: int) -> None:
        """Take note that a process has ended; `stopping` then says whether the others must."""
        outcome = self.folder.outcome(process.name)
        if status == -signal.SIGALRM:
            status = 0  # It had finished, and cut short a shutdown of the middleware that hung.
        how = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"ended with status {status}"
        what = (
            f"the {process.name} node" if len(process.members) < 2 else f"the process of {', '.join(process.members)}"
        )
        # Before it has set up its handlers, a process answers a signal in any of several ways.
        unstarted = self.stopping and bool(set(process.members) & set(self.folder.not_ready()))
        clean = not outcome and (status in (0, -signal.SIGINT, -signal.SIGTERM) or unstarted)
        # A full disk leaves an empty outcome too.
        if outcome == "" and status == 0:
            self.complete = True
        elif not (clean and self.stopping):
            problem = outcome or f"{what} {'was stopped' if clean else how}"
            if process.critical:
                self.failure = self.failure or problem
            else:
                _say(f"warning: {problem}; the robot carries on without it")
                for member in process.members:
                    with suppress(OSError):
                        self.folder.mark_ready(member)
        self.stopping |= process.critical

    def _discard_false_start(self, bag: Path) -> None:
        """If the graph never came up, nothing moved, and the same command should be able to run again."""
        control = {member for process in self.processes if process.critical for member in process.members}
        if control & set(self.folder.not_ready()):
            for path in (bag / f"{bag.resolve().name}_0.mcap", bag / "metadata.yaml"):
                path.unlink(missing_ok=True)
            with suppress(OSError):
                bag.rmdir()

    def _environment(self, simulated: bool) -> dict[str, str]:
        domain = self.settings["domain"]
        if not simulated:
            self.enter_context(given_domain(shell_domain(), simulated))
            # No shared memory, for the reason given in config/loopback.xml.
            # Its buffers hold a camera's whole image; before Jazzy, Fast DDS takes no options here.
            options = "" if os.environ.get("ROS_DISTRO") in ("humble", "iron") else "?sockets_size=4MB"
            return {"FASTDDS_BUILTIN_TRANSPORTS": f"UDPv4{options}", **os.environ}
        if domain < 0:
            domain = self.enter_context(free_domain())
        else:
            self.enter_context(given_domain(domain, simulated))
        exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in loopback_environment(domain).items())
        _say(f"Simulating in ROS domain {domain}, on this computer only. For RViz or other tools, first run:")
        _say(f"  export {exports}")
        return isolated_environment(domain)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
