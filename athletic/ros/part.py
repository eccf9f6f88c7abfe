"""What a process runs: a member of a graph, with or without ROS."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from athletic.ros.graph import Robot
from athletic.ros.run_folder import RunFolder
from athletic.ros.settings import GraphSettings

S_co = TypeVar("S_co", bound=GraphSettings, covariant=True)


@dataclass(frozen=True)
class Run(Generic[S_co]):
    """A member's view of the launch that it belongs to."""

    member: str
    robot: Robot
    settings: S_co
    folder: RunFolder


class Part:
    """All slow work belongs in the constructor: motors are not armed until every part is built and `ready`."""

    def __init__(self, run: Run[Any]) -> None:
        self.member = run.member
        self.ready = True
        self.finished = False
        self.failure = ""

    def finish(self, failure: str) -> None:
        """End the whole run, as complete if `failure` is empty."""
        self.finished, self.failure = True, failure

    def say(self, text: str, error: bool = False) -> None:
        """Tell the operator."""
        with suppress(OSError):
            print(f"[{self.member}] {text}", file=sys.stderr, flush=True)

    def poll(self) -> None:
        """Do the next piece of work, waiting at most some milliseconds. An executor does this for ROS nodes."""
        raise NotImplementedError

    def close(self) -> None:
        """Called on every way out of the process, short of SIGKILL."""
