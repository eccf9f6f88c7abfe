"""The scratch folder through which the processes of one launch share what must not depend on DDS."""

import fcntl
import json
import os
import time
from pathlib import Path
from typing import IO, Any, NamedTuple

RUNNER_VARIABLE = "ATHLETIC_RUNNER"
"""Holds the runner's process id. A node whose parent is no longer that process stops."""


class Process(NamedTuple):
    name: str
    members: list[str]
    """The nodes in it; none for a foreign program."""
    command: list[str]
    """For a foreign program."""
    critical: bool


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lead_lock: IO[str] | None = None
        self._unready: list[str] | None = None

    def write_plan(self, robot: str, settings: dict[str, Any], simulated: bool, processes: list[Process]) -> None:
        plan = {"robot": robot, "settings": settings, "simulated": simulated, "processes": processes}
        (self.path / "plan.json").write_text(json.dumps(plan))

    def plan(self) -> dict[str, Any]:
        plan = json.loads((self.path / "plan.json").read_text())
        return plan | {"processes": [Process(*process) for process in plan["processes"]]}

    def mark_ready(self, member: str) -> None:
        """The member is warm, or need not be waited for."""
        (self.path / f"{member}.ready").touch()

    def not_ready(self) -> list[str]:
        if self._unready is None:
            self._unready = [member for process in self.plan()["processes"] for member in process.members]
        self._unready = [member for member in self._unready if not (self.path / f"{member}.ready").exists()]
        return self._unready

    def wait_until_ready(self, member: str) -> None:
        while member in self.not_ready():
            if os.getppid() != int(os.environ[RUNNER_VARIABLE]):
                raise SystemExit
            time.sleep(0.01)

    def conclude(self, process: str, failure: str) -> None:
        """Leave word of why a process ends: an empty `failure` means that the run is complete."""
        (self.path / f"{process}.outcome").write_text(failure)

    def outcome(self, process: str) -> str | None:
        """None if the process left no word."""
        path = self.path / f"{process}.outcome"
        return path.read_text() if path.exists() else None

    def claim_lead(self) -> None:
        """Take a lock that the system releases however this process ends."""
        self._lead_lock = (self.path / "lead.lock").open("w")
        fcntl.flock(self._lead_lock, fcntl.LOCK_EX)

    def lead_alive(self) -> bool:
        try:
            with (self.path / "lead.lock").open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False
