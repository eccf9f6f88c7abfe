"""What the hardware node tells the operator, in the log and on `/diagnostics`."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from athletic.realtime import Histogram
from athletic.ros.node import Node, make_header
from hardware_interface.settings import HardwareSettings
from hardware_interface.supervisor import Mode, Supervisor

_REMINDER = 5.0
"""[s] after which the log says what arming is waiting for."""


class StatusPublisher:
    """Publishes once a second, and at once when something changes."""

    def __init__(self, node: Node, settings: HardwareSettings, supervisor: Supervisor, latency: Histogram) -> None:
        self._node, self._settings, self._supervisor, self._latency = node, settings, supervisor, latency
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._shown = (Mode.STANDBY, "", settings.home)
        self._due, self._reminded, self._remind_at = 0.0, "", time.monotonic() + _REMINDER
        self.waiting_for = ""
        """Why a launch with `arm:=true` has not armed yet."""
        awaited = [f"the {service} service" for service in ("home", "arm") if not getattr(settings, service)]
        node.tell(f"motors off; waiting for {' and '.join(awaited) or 'the other nodes'}").result()

    def update(self) -> None:
        supervisor = self._supervisor
        shown, self._shown = self._shown, (supervisor.mode, supervisor.fault, supervisor.homed)
        if shown == self._shown and time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 1.0
        text = supervisor.mode.value + (f", because of a fault: {supervisor.fault}" if supervisor.fault else "")
        if supervisor.mode is Mode.ARMED or supervisor.fault:
            self.waiting_for = ""
        if self.waiting_for not in ("", self._reminded) and time.monotonic() > self._remind_at:
            self._reminded, self._remind_at = self.waiting_for, time.monotonic() + _REMINDER
            self._node.tell(f"not armed yet: {self.waiting_for}")
        status = DiagnosticStatus(
            name=self._node.get_fully_qualified_name(), hardware_id=self._settings.hardware, message=text
        )
        status.level = DiagnosticStatus.ERROR if supervisor.fault else DiagnosticStatus.OK
        median, tail = self._latency.percentiles()
        values = {
            "mode": supervisor.mode.value,
            "homed": supervisor.homed,
            "waiting_for": self.waiting_for,
            "latency_median_us": median,
            "latency_p99_us": tail,
        }
        status.values = [KeyValue(key=key, value=str(value)) for key, value in values.items()]
        header = make_header(supervisor.measurement.stamp if supervisor.measurement else 0)
        self._publisher.publish(DiagnosticArray(header=header, status=[status]))
        if shown[:2] != self._shown[:2]:
            self._node.tell(text, bool(supervisor.fault))

    def close(self) -> None:
        self.update()
        median, tail = self._latency.percentiles()
        if median:
            self._node.tell(f"sensor-to-command latency: median {median} us, 99th percentile {tail} us")
