"""Gaits that are also walked on a running graph, simulated or real."""

import time
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String
from std_srvs.srv import Trigger

from athletic.errors import UserError
from athletic.ros.node import LATCHED
from athletic.tuning.ros_link import Link
from athletic.tuning.space import Action
from athletic.tuning.subject import Refused
from biped_preference.config import BipedConfig
from biped_preference.gait_file import encode_gait
from biped_preference.graph import ROBOT
from biped_preference.tuning.gaits import Gaits, gait_for

_POLL = 0.02
_PATIENCE = 12.0
"""[s] for each stage of a start, which covers the longest safe stop."""
_PROMPT = 1.0
"""[s] within which a real robot must leave damping, arm or start, so that it never moves long after Go."""
_RUNNING = ("standing", "walking")


class RobotGaits(Gaits):
    """A trial arms the robot, walks it from its stance, and ends in damping, however it ends.

    A simulated robot is put back on its feet. A real one is never homed, and its only fault that is ever cleared is a
    fall in the trial before.
    """

    live = True

    def __init__(self, config: BipedConfig, link: Link, seconds: float) -> None:
        super().__init__(config)
        self._link, self._seconds = link, seconds
        self._status = self._active = self._fault = ""
        self._fell, self._diagnostics = False, Event()
        node = link.node
        self._hardware = link.call(GetParameters, "hardware/get_parameters", names=["hardware"]).values[0].string_value
        for service in ("disarm", "reset", "home", "arm", "start"):
            link.client(Trigger, service)
        link.listen([topic.name for topic in ROBOT.recorded if topic.kind == "stream"])
        self._offer = node.create_publisher(String, "gait", 1)
        node.create_subscription(String, "walk_status", lambda text: setattr(self, "_status", text.data), LATCHED)
        node.create_subscription(String, "active_gait", lambda text: setattr(self, "_active", text.data), LATCHED)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._diagnosed, 10)

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"hardware": self._hardware}

    def prepare(self, action: Action) -> None:
        if reason := self.simulate(action).reason:
            raise Refused(f"in simulation, {reason}")

    def execute(self, action: Action, recording: Path, halt: Event) -> str:
        text = encode_gait(gait_for(action))

        def until(condition: Callable[[], object], problem: str, patience: float = _PATIENCE) -> None:
            """The condition may also refuse by raising, and is then tried again."""
            deadline = time.monotonic() + patience
            while not halt.is_set():
                try:
                    if condition():
                        return
                except UserError as refusal:
                    problem = str(refusal)
                if time.monotonic() > deadline:
                    raise UserError(problem)
                halt.wait(_POLL)
            raise UserError("stopped before the robot walked")

        until(self._diagnostics.is_set, "the hardware node does not report its state")
        until(lambda: self._status and self._offer.get_subscription_count(), "the controller node does not answer")
        self._check_real_robot()
        prompt = _PATIENCE if self._hardware == "sim" else _PROMPT
        try:
            ready = self._hardware != "sim" and self._status == "standing"
            if not ready:
                self._link.trigger("disarm")
                until(lambda: self._granted("reset") and self._status not in _RUNNING, "the robot did not stop", prompt)
            self._fell = False
            if self._hardware == "sim":
                self._link.trigger("home")
            self._offer.publish(String(data=text))
            until(lambda: self._active == text, "the controller did not take the gait")
            with self._link.recording(recording, action):
                until(lambda: ready or self._granted("arm"), "", prompt)
                until(lambda: self._status in _RUNNING, "the robot did not stand")
                until(lambda: self._status != "standing" or self._granted("start"), "", prompt)
                return self._watch(halt)
        finally:
            self.stop()

    def stop(self) -> None:
        self._link.trigger("disarm")

    def _granted(self, service: str) -> bool:
        self._link.trigger(service)
        return True

    def _check_real_robot(self) -> None:
        if self._hardware != "sim" and self._status == "walking":
            raise UserError("the robot is already walking; stop it first")
        if self._hardware != "sim" and self._fault and not self._fell:
            raise UserError(f"the robot is {self._fault}; put that right and call its reset service")

    def _watch(self, halt: Event) -> str:
        start = time.monotonic()
        while (elapsed := time.monotonic() - start) < self._seconds:
            if halt.wait(_POLL):
                return f"stopped after {elapsed:.1f} s"
            if self._status not in _RUNNING:
                self._fell = self._status.startswith("fallen")
                return f"after {elapsed:.1f} s, {self._status if self._fell else self._fault or 'switched off'}"
        return f"walked for {self._seconds:g} s"

    def _diagnosed(self, report: DiagnosticArray) -> None:
        for status in report.status:
            if status.name == self._link.node.resolve_topic_name("hardware"):
                fault = status.message if status.level == DiagnosticStatus.ERROR else ""
                if self._fault and not fault:
                    self._fell = False  # The operator has reset it, so the next fault is a new one.
                self._fault = fault
                self._diagnostics.set()
