"""A backend for a motor board that answers each JSON datagram with its joints' state.

athletic launch pendulum hardware:=custom custom.backend:=examples/udp_motors.py:UdpMotors \\
    custom.options.host:=127.0.0.1 custom.options.port:=9870 safety.drive_timeout:=0.1
"""

import json
import socket
import time
from typing import Any

import numpy as np

from athletic.errors import UserError
from hardware_interface.backend import HardwareFault, Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings


class UdpMotors:
    def __init__(self, settings: HardwareSettings) -> None:
        options = settings.custom.options
        if "host" not in options or not options.get("port", "").isdecimal():
            raise UserError("give the motor board's address as custom.options.host and custom.options.port")
        self._link = socket.socket(type=socket.SOCK_DGRAM)
        self._link.connect((options["host"], int(options["port"])))
        self._link.settimeout(settings.safety.reply_timeout)
        self._sent = 0

    def now(self) -> int:
        return time.monotonic_ns()

    def exchange(self, command: MotorCommand) -> Measurement:
        fields = {name: getattr(command, name).tolist() for name in ("position", "velocity", "effort", "kp", "kd")}
        reply = self._ask("command", **fields)
        return Measurement(self.now(), *(np.array(reply[name], float) for name in ("position", "velocity", "effort")))

    def home(self) -> None:
        self._ask("zero")

    def enable(self) -> None:
        self._ask("enable")

    def disable(self) -> None:
        self._ask("disable")

    def close(self) -> None:
        self._link.close()

    def _ask(self, verb: str, **fields: list[float]) -> dict[str, Any]:
        """The board repeats each request's number, so that a late reply is never taken for a fresh one."""
        self._sent += 1
        try:
            self._link.send(json.dumps({"number": self._sent, "verb": verb, **fields}).encode())
            while (reply := json.loads(self._link.recv(4096)))["number"] != self._sent:
                pass
        except (OSError, ValueError) as error:
            raise HardwareFault(f"the motor board does not answer: {error}") from None
        return reply
