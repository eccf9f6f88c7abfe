"""Motors in MIT mode that drive a simulated plant, with the habits of the real firmware.

Their zero is arbitrary at power-up, they remember their last command while disabled, a reply shows the state from
before its frame, and values wrap at the ends of their ranges. Time is whatever the caller says it is.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from hardware_interface.backend import MotorCommand
from hardware_interface.settings import HardwareSettings
from hardware_interface.simulated import Step
from hardware_interface.tmotor import protocol
from hardware_interface.tmotor.protocol import Reply, Setpoint

_LONGEST_STEP = 500_000
"""[ns] The drives' own control period, as far as it is imitated."""
_COOL, _HOT = 70, 140
_DRAG_SPEED = 0.7
"""The `position_wrap` fault drags the first joint round at this share of its speed limit."""


class MotorEmulator:
    def __init__(self, settings: HardwareSettings, step: Step, now: int, report: Callable[[str], None]) -> None:
        """`report` is told whenever a motor starts to do something else."""
        self._settings, self._step, self._report = settings, step, report
        self._names = settings.joint_names
        self._motors = [settings.can.motors[name] for name in self._names]
        self._index = {motor.id: index for index, motor in enumerate(self._motors)}
        count = len(self._motors)
        self.state = np.concatenate([settings.per_joint("home_position"), np.zeros(count)])
        self.torque = np.zeros(count)
        self.activity = ["disabled"] * count
        """What each motor was last told: disabled, driving, damping, or timed out."""
        self.fault = "none"
        self._direction = np.array([motor.direction for motor in self._motors])
        self._peak = np.array([motor.ranges.torque for motor in self._motors])
        self._zero = self.state[:count] + np.linspace(0.3, 0.6, count)
        self._command = MotorCommand(*np.zeros((5, count)))
        self._enabled = np.zeros(count)
        self._heard = [now] * count
        self._delayed: deque[tuple[int, int, bytes]] = deque()
        self._time = now
        self._fault_due: int | None = None
        self._was_enabled = False
        step(self.state, self.torque, settings.period)

    def inject(self, fault: str) -> None:
        """Start one of `settings.Fault`. Those of replies and heat affect the last motor; motion, the first."""
        self.fault = fault
        self._report(f"injecting {fault}")
        if fault == "overspeed":
            self.state[len(self._motors)] = 1.5 * self._settings.per_joint("max_speed")[0]

    def receive(self, now: int, motor: int, data: bytes) -> list[tuple[int, bytes]]:
        """Take a frame; return the replies to it, each with the time at which it is due."""
        self.advance(now)
        index = self._index.get(motor)
        if index is None or len(data) != 8 or self.fault == "unplugged":
            return []
        reply = self._reply(index)
        self._heard[index] = now
        if data == protocol.ZERO:
            self._zero[index] = self.state[index]
        else:
            self._delayed.append((now + round(self._settings.emulator.delay * 1e9), index, data))
            self._note_frame(index, data)
        last = index == len(self._motors) - 1
        if self.fault == "lost_reply" and last:
            return []
        if self.fault == "late_reply" and last:
            return [(now + round(2 * self._settings.safety.reply_timeout * 1e9), reply)]
        if self.fault == "reordered_reply" and not last:
            return [(now + 300_000, reply)]
        return [(now, reply)]

    def advance(self, now: int) -> None:
        """Run the drives and the plant up to `now`."""
        count, timeout = len(self._motors), self._settings.emulator.drive_timeout * 1e9
        while self._time < now:
            while self._delayed and self._delayed[0][0] <= self._time:
                self._act(*self._delayed.popleft()[1:])
            for index in range(count):
                if timeout and self._enabled[index] and self._time - self._heard[index] > timeout:
                    self._set(index, Setpoint())
                    self._note(index, "timed out")
            if self._fault_due is not None and self._time >= self._fault_due:
                self._fault_due = None
                self.inject(self._settings.emulator.fault)
            if self.fault == "position_wrap":
                self.state[count:] = 0.0
                self.state[count] = _DRAG_SPEED * self._settings.per_joint("max_speed")[0]
            until = min(now, self._time + _LONGEST_STEP, self._delayed[0][0] if self._delayed else now)
            wanted = self._enabled * self._command.torque(self.state[:count], self.state[count:])
            self.torque = np.minimum(np.maximum(wanted, -self._peak), self._peak)
            self.state = self._step(self.state, self.torque, (until - self._time) / 1e9)
            self._time = until

    def _reply(self, index: int) -> bytes:
        count, sign = len(self._motors), self._direction[index]
        ailing = self.fault if index == count - 1 else "none"
        reply = Reply(
            self._motors[(index + 1) % count if self.fault == "swapped_reply" else index].id,
            sign * (self.state[index] - self._zero[index]),
            sign * self.state[count + index],
            sign * self.torque[index],
            temperature=_HOT if ailing == "overheating" else _COOL,
            fault=2 if ailing == "motor_fault" else 0,
        )
        return protocol.encode_reply(self._motors[index].ranges, reply)

    def _act(self, index: int, data: bytes) -> None:
        if data in (protocol.ENABLE, protocol.DISABLE):
            self._enabled[index] = data == protocol.ENABLE
        else:
            self._set(index, protocol.decode_command(self._motors[index].ranges, data))

    def _set(self, index: int, setpoint: Setpoint) -> None:
        command, sign = self._command, self._direction[index]
        command.position[index] = self._zero[index] + sign * setpoint.position
        command.velocity[index], command.effort[index] = sign * setpoint.velocity, sign * setpoint.torque
        command.kp[index], command.kd[index] = setpoint.kp, setpoint.kd

    def _note_frame(self, index: int, data: bytes) -> None:
        if data == protocol.DISABLE:
            self._note(index, "disabled")
        elif data == protocol.ENABLE:
            self._note(index, "driving")
            if not self._was_enabled and self._settings.emulator.fault != "none":
                self._fault_due = self._time + round(self._settings.emulator.fault_time * 1e9)
            self._was_enabled = True
        elif self.activity[index] != "disabled":
            setpoint = protocol.decode_command(self._motors[index].ranges, data)
            idle = not setpoint.kp and abs(setpoint.torque) < self._peak[index] / 2000
            if not idle or setpoint.kd:
                self._note(index, "damping" if idle else "driving")

    def _note(self, index: int, activity: str) -> None:
        if self.activity[index] != activity:
            self.activity[index] = activity
            self._report(f"{self._names[index]}: {activity}")
