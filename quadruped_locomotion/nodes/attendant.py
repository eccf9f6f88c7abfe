"""In a simulation only, this does what an operator does when a robot in training has fallen."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import String
from std_srvs.srv import Trigger

from athletic.ros.node import LATCHED, Node
from quadruped_locomotion.learned.trainee import FALLEN, HALTED, PAUSED

_RECOVERY = ("disarm", "reset", "set_upright", "home", "arm", "resume")


class Attendant:
    """Calls each service until it agrees. An emergency stop and the service `pause` are left for the user to undo."""

    def __init__(self, node: Node) -> None:
        self._hardware = node.resolve_topic_name("hardware")
        self._callers = {name: node.create_client(Trigger, name) for name in _RECOVERY}
        self._to_call: list[str] = []
        self._asked: tuple[str, Any] | None = None
        self._stopped = self._paused = False
        node.create_subscription(String, "training", self._status, LATCHED)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._diagnosed, 10)
        node.every(0.05, self._work)

    def _status(self, status: String) -> None:
        self._paused = status.data == PAUSED
        if status.data == FALLEN and not self._stopped:
            self._to_call = list(_RECOVERY)
        elif status.data.startswith(HALTED):
            self._to_call = self._to_call or ["resume"]
        elif self._to_call == ["resume"]:
            self._to_call = []

    def _diagnosed(self, report: DiagnosticArray) -> None:
        for status in report.status:
            if status.name == self._hardware:
                self._stopped = status.message.endswith("emergency stop")
                if self._stopped:
                    self._to_call = []
                elif status.level == DiagnosticStatus.ERROR and "reset" not in self._to_call:
                    self._to_call = list(_RECOVERY)

    def _work(self) -> None:
        if self._asked:
            name, answer = self._asked
            if not answer.done():
                return
            if answer.result().success and self._to_call[:1] == [name]:
                del self._to_call[0]
            self._asked = None
        if self._paused and self._to_call == ["resume"]:
            self._to_call = []
        if self._to_call and (caller := self._callers[self._to_call[0]]).service_is_ready():
            self._asked = self._to_call[0], caller.call_async(Trigger.Request())
