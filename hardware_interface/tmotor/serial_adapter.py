"""An slcan adapter on a pseudo-terminal, with emulated motors on its bus."""

import heapq
import os
import select
import tty
from contextlib import suppress
from pathlib import Path

from athletic.clock import Clock
from hardware_interface.tmotor.emulator import MotorEmulator

PORT_NAME = "slcan"
"""Of the link to the terminal, in the run's folder."""
_IDLE = 0.005


class SerialAdapter:
    def __init__(self, motors: MotorEmulator, clock: Clock, link: Path) -> None:
        self._motors, self._clock = motors, clock
        # Holding the host's end open too keeps the terminal alive when the host dies.
        self._port, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._port, False)
        self._partial = b""
        self._outbox: list[tuple[int, bytes]] = []
        link.symlink_to(os.ttyname(self._host_end))

    def poll(self) -> None:
        """Wait briefly for frames, and answer them."""
        wait = (self._outbox[0][0] - self._clock.now()) / 1e9 if self._outbox else _IDLE
        if select.select([self._port], [], [], min(max(wait, 0.0), _IDLE))[0]:
            *lines, self._partial = (self._partial + os.read(self._port, 4096)).split(b"\r")
            now = self._clock.now()
            # A frame is "t", three digits of identifier, its length and its data. Other lines set the adapter up.
            for line in lines:
                if line.startswith(b"t"):
                    for reply in self._motors.receive(now, int(line[1:4], 16), bytes.fromhex(line[5:].decode())):
                        heapq.heappush(self._outbox, reply)
        now = self._clock.now()
        while self._outbox and self._outbox[0][0] <= now:
            data = heapq.heappop(self._outbox)[1]
            with suppress(BlockingIOError):
                os.write(self._port, f"t000{len(data)}{data.hex().upper()}\r".encode())
        self._motors.advance(now)

    def close(self) -> None:
        os.close(self._port)
        os.close(self._host_end)
