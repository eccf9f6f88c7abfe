"""`hardware:=can`: T-Motor AK actuators in MIT mode, through python-can."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import can
import numpy as np

from athletic.clock import Clock
from athletic.errors import UserError
from hardware_interface.backend import HardwareFault, Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings
from hardware_interface.tmotor import protocol
from hardware_interface.tmotor.protocol import Reply, Setpoint
from hardware_interface.tmotor.settings import CanSettings

_HOMING_ATTEMPTS = 3
_HOME_POSITION = math.radians(0.5)
_HOME_SPEED = 0.2
"""[rad/s] Real motors at rest report up to 0.1."""
_MAX_ACCELERATION = 4000.0
"""[rad/s^2] A change of position that this and the reported speeds cannot explain is a fault."""
_MAX_STALE_FRAMES = 1000


def open_bus(settings: CanSettings, **options: Any) -> can.BusABC:
    """Connect as configured, whatever python-can's own configuration files say."""
    try:
        return can.Bus(settings.channel, settings.interface, ignore_config=True, bitrate=settings.bitrate, **options)
    except (can.CanError, OSError) as error:
        remedy = {
            "socketcan": f"sudo ip link set {settings.channel} up type can bitrate {settings.bitrate}",
            "slcan": "set can.channel to the adapter's serial port, and join the dialout group",
            "pcan": "install PEAK's PCAN-Basic library, and set can.channel to a name like PCAN_USBBUS1",
        }[settings.interface]
        raise UserError(f"cannot open {settings.interface} bus {settings.channel} ({error}). Try: {remedy}") from None


class CanBackend:
    """Each exchange sends one frame to every motor and then awaits one reply from each."""

    def __init__(self, settings: HardwareSettings, bus: can.BusABC, clock: Clock) -> None:
        self._settings, self._bus, self._clock = settings, bus, clock
        self._names = settings.joint_names
        motors = [settings.can.motors[name] for name in self._names]
        self._index = {motor.id: index for index, motor in enumerate(motors)}
        self._ranges = [motor.ranges for motor in motors]
        self._direction = np.array([motor.direction for motor in motors], dtype=float)
        self._offset = settings.per_joint("home_position") + [motor.offset for motor in motors]
        self._limp = [protocol.encode_command(ranges, Setpoint()) for ranges in self._ranges]
        self._enabled = self._failing = False
        self._needs_draining = True
        self._previous: tuple[int, list[Reply]] | None = None

    def now(self) -> int:
        return self._clock.now()

    def exchange(self, command: MotorCommand) -> Measurement:
        # Motors speak only when spoken to. Those that are off are asked with the frame that keeps them off.
        frames = self._encode(command) if self._enabled else [protocol.DISABLE] * len(self._names)
        asked = self.now()
        replies = self._transact(frames)
        answered = self.now()
        previous, self._previous = self._previous, (asked, replies)
        self._check_health(replies)
        if previous:
            self._check_continuity(previous[1], replies, (answered - previous[0]) / 1e9)
        position, velocity, effort = np.array([reply[1:4] for reply in replies]).T * self._direction
        return Measurement((asked + answered) // 2, position + self._offset, velocity, effort)

    def home(self) -> None:
        self.disable()
        self._previous = None
        for _ in range(_HOMING_ATTEMPTS):
            self._transact([protocol.ZERO] * len(self._names), extra_wait=self._settings.can.zeroing_time)
            self._clock.sleep(self._settings.can.zeroing_time)
            # A reply shows the state from before its frame, so it takes another to confirm the zero.
            replies = self._transact([protocol.DISABLE] * len(self._names))
            if all(abs(reply.position) < _HOME_POSITION and abs(reply.velocity) < _HOME_SPEED for reply in replies):
                return
        raise HardwareFault("homing failed: the joints do not stay at zero. Is the robot at rest?")

    def enable(self) -> None:
        # An enabled motor jumps to the last command it remembers.
        self._transact(self._limp)
        self._enabled = True
        self._transact([protocol.ENABLE] * len(self._names))

    def disable(self) -> None:
        self._enabled = False
        with suppress(HardwareFault):
            self._transact(self._limp)
        self._transact([protocol.DISABLE] * len(self._names))

    def close(self) -> None:
        with suppress(can.CanError, OSError):
            self._bus.shutdown()

    def _temperature(self, reply: Reply) -> float | None:
        """In degrees Celsius, if the firmware reports it."""
        if reply.temperature is None:
            return None
        return self._settings.can.temperature_scale * reply.temperature + self._settings.can.temperature_offset

    def _encode(self, command: MotorCommand) -> list[bytes]:
        sign = self._direction
        fields = sign * (command.position - self._offset), sign * command.velocity, command.kp, command.kd
        rows = np.array([*fields, sign * command.effort]).T.tolist()
        return [protocol.encode_command(ranges, Setpoint(*row)) for ranges, row in zip(self._ranges, rows, strict=True)]

    def _transact(self, frames: Sequence[bytes], extra_wait: float = 0.0) -> list[Reply]:
        # Once a motor has failed to answer, waiting for it again would starve the others of their damping.
        patience = self._settings.period if self._failing else self._settings.safety.reply_timeout + extra_wait
        drain, self._needs_draining, self._failing = self._needs_draining, True, True
        try:
            try:
                for _ in range(_MAX_STALE_FRAMES if drain else 0):
                    if self._bus.recv(0) is None:
                        break
            finally:
                for motor, frame in zip(self._index, frames, strict=True):
                    message = can.Message(arbitration_id=motor, data=frame, is_extended_id=False)
                    self._bus.send(message, self._settings.safety.reply_timeout)
            replies = self._collect(patience)
        # slcan lets ValueError and IndexError through for a garbled line.
        except (can.CanError, OSError, ValueError, IndexError) as error:
            raise HardwareFault(f"the CAN bus failed: {error}") from None
        self._needs_draining = self._failing = False
        return replies

    def _collect(self, patience: float) -> list[Reply]:
        deadline = self.now() + round(patience * 1e9)
        replies: dict[int, Reply] = {}
        while len(replies) < len(self._names):
            left = (deadline - self.now()) / 1e9
            message = self._bus.recv(max(left, 0.0))
            # The identifier is a host id that motors may share. Only the first byte says who is speaking.
            if message and _may_be_reply(message) and (index := self._index.get(message.data[0])) is not None:
                if index in replies:
                    raise HardwareFault(f"two replies claim to come from {self._names[index]}: do motors share an id?")
                replies[index] = protocol.decode_reply(self._ranges[index], bytes(message.data))
            elif left <= 0:
                silent = ", ".join(f"{self._names[i]} (id {id_})" for id_, i in self._index.items() if i not in replies)
                raise HardwareFault(f"no reply from {silent} within {patience * 1000:g} ms")
        return [replies[index] for index in range(len(self._names))]

    def _check_health(self, replies: list[Reply]) -> None:
        for name, reply in zip(self._names, replies, strict=True):
            if reply.fault:
                raise HardwareFault(f"{name} reports a motor fault: {protocol.FAULTS.get(reply.fault, reply.fault)}")
            if (heat := self._temperature(reply)) is not None and heat > self._settings.can.max_temperature:
                raise HardwareFault(f"overheating: {name} is at {heat:g} C (raw byte {reply.temperature})")

    def _check_continuity(self, before: list[Reply], replies: list[Reply], elapsed: float) -> None:
        for name, ranges, old, new in zip(self._names, self._ranges, before, replies, strict=True):
            jump = abs(new.position - old.position)
            if jump > 1.8 * ranges.position:
                raise HardwareFault(f"the position of {name} wrapped round the end of its range")
            speed = 2 * max(abs(old.velocity), abs(new.velocity)) + _MAX_ACCELERATION * elapsed
            if jump > min(speed, ranges.velocity) * elapsed + _HOME_POSITION:
                raise HardwareFault(f"{name} jumped by {jump:.2f} rad: swapped replies, or a failing encoder")


def _may_be_reply(message: can.Message) -> bool:
    return len(message.data) in (6, 8) and message.is_rx and not (message.is_extended_id or message.is_error_frame)
