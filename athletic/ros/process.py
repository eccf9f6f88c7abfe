"""`athletic_node`: one process of a graph. Only the runners start it.

athletic_node FOLDER PROCESS                        run that process of the plan in FOLDER
athletic_node FOLDER --plan ROBOT [name:=value ...]  check the arguments and write the plan
"""

import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from athletic.errors import UserError, plain_errors
from athletic.ros.graph import find_robot, load
from athletic.ros.run_folder import RUNNER_VARIABLE, RunFolder
from athletic.ros.session import STOP_SIGNALS

if TYPE_CHECKING:
    from athletic.ros.executor import Executor
    from athletic.ros.part import Part

_PRIORITY_ABOVE_CONTROL = {"rig": 4, "lead": 3, "control": 0, "planner": -1}
_LINGER = 0.25
"""[s] that observers and rigs outlive the lead, to see the last of it."""
_TEARDOWN_TIME = 5.0
_FROZEN = 1.0
"""[s] after a signal at which a control node that is still in its callback is pulled out of it."""


class NodeProcess:
    def __init__(self, folder: RunFolder, name: str) -> None:
        self._folder, self._plan = folder, folder.plan()
        self._robot = find_robot(self._plan["robot"])
        process = next(process for process in self._plan["processes"] if process.name == name)
        self._name, self._members = name, [self._robot.member(member) for member in process.members]
        self._roles = {member.role for member in self._members}
        self._runner = int(os.environ[RUNNER_VARIABLE])
        self._building = self._members[0].name
        self._executor: Executor | None = None
        self._built = self._asked_to_stop = False
        self._teardown = ExitStack()

    def run(self) -> int:
        """Build the parts, run them until they finish or a signal comes, and close them. Returns the exit status."""
        for number in STOP_SIGNALS:
            signal.signal(number, self._signalled)
        # The name that top and ps show.
        Path("/proc/self/comm").write_text(self._name)
        if "lead" in self._roles:
            self._folder.claim_lead()
        with self._teardown:
            status = self._run_parts()
            # All that matters is done. The middleware, which very rarely hangs while it shuts down, gets a deadline.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, _TEARDOWN_TIME)
        return status

    def _run_parts(self) -> int:
        parts: list[Part] = []
        try:
            with suppress(SystemExit), ExitStack() as closing:
                self._spin(parts, self._build(parts, closing))
        except Exception as error:
            if not isinstance(error, UserError | OSError):
                traceback.print_exc()
            culprit = self._executor.busy_with if self._executor else self._building
            return self._conclude(f"the {culprit} node failed: {error}")
        for part in parts:
            if part.finished:
                return self._conclude(part.failure and f"the {part.member} node stopped the robot: {part.failure}")
        return 0

    def _conclude(self, failure: str) -> int:
        with suppress(OSError):
            self._folder.conclude(self._name, failure)
        return int(bool(failure))

    def _signalled(self, *_: object) -> None:
        # Under ros2 launch, Ctrl-C comes twice: from the terminal and from the runner.
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        if not self._built:
            # Nothing is armed yet, and an exception raised inside an import or a compilation comes out mangled.
            os._exit(0)
        if self._roles <= {"control", "planner"}:
            signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
            signal.setitimer(signal.ITIMER_REAL, _FROZEN)
        self._asked_to_stop = True

    def _build(self, parts: "list[Part]", closing: ExitStack) -> Callable[[], None]:
        """Fill `parts`, and return the function that does their next piece of work."""
        from athletic.realtime import may_take_priority, pin_to_core, take_priority
        from athletic.ros.part import Run

        settings = self._robot.settings(self._plan["settings"])
        if self._roles != {"rig"}:
            start_ros(self._teardown)
        # Shutting down is heavy work, which must not hold up whatever else is still running in real time.
        closing.callback(take_priority, 0)
        # The lead comes last, so that it is the first to be closed.
        for member in sorted(self._members, key=lambda member: member.role == "lead"):
            self._building = member.name
            parts.append(load(member.target)(Run(member.name, self._robot, settings, self._folder)))
            closing.callback(parts[-1].close)
        if self._roles != {"rig"}:
            from athletic.ros.executor import Executor

            self._executor = Executor(parts)
            for node in parts:
                self._teardown.callback(node.destroy_node)  # type: ignore[attr-defined]
            closing.callback(self._executor.close)
        self._built = True
        # A full collection of all that was imported would stall the loop for many cycles.
        gc.collect()
        gc.freeze()
        observer = "observer" in self._roles
        urgent = settings.clock == "real" and may_take_priority(settings.priority)
        if settings.pin and (urgent or not observer):
            # Counted by domain, so that simulations which run side by side take different cores.
            core = int(os.environ["ROS_DOMAIN_ID"]) + 1 if settings.simulated else 0
            pin_to_core(core + ("planner" in self._roles), background=observer)
        if urgent and not observer:
            take_priority(
                settings.priority + max(_PRIORITY_ABOVE_CONTROL[m.role] + m.precedence for m in self._members)
            )
        return self._executor.poll if self._executor else parts[0].poll

    def _spin(self, parts: "list[Part]", poll: Callable[[], None]) -> None:
        starting, lead = list(parts), parts[-1]
        while not (self._asked_to_stop or lead.finished or os.getppid() != self._runner):
            if starting and starting[0].ready:
                self._folder.mark_ready(starting.pop(0).member)
            poll()
        if self._roles <= {"observer", "rig"}:
            # The emulated motors must stay for the safe stop, and the recording should show it.
            while self._folder.lead_alive():
                _poll_for(0.05, poll)
            _poll_for(_LINGER, poll)


def _poll_for(seconds: float, poll: Callable[[], None]) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        poll()


def start_ros(closing: ExitStack) -> None:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    closing.callback(rclpy.try_shutdown)


def main() -> None:
    with plain_errors():
        match sys.argv[1:]:
            case [folder, "--plan", robot, *arguments]:
                from athletic.ros.planning import write_plan

                write_plan(find_robot(robot), arguments, RunFolder(Path(folder)))
            case [folder, name, *_] if RUNNER_VARIABLE in os.environ:
                sys.exit(NodeProcess(RunFolder(Path(folder)), name).run())
            case _:
                raise UserError("nodes are started by athletic launch ROBOT, or ros2 launch athletic ROBOT.launch.py")
