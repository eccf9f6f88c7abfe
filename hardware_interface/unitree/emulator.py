"""A simulated robot that answers as a Go2 does, as far as Unitree's public sources say how that is."""

import json
from collections import deque
from collections.abc import Callable
from typing import get_args

import numpy as np

from hardware_interface.backend import Measurement, MotorCommand
from hardware_interface.mujoco_backend import MujocoBackend
from hardware_interface.settings import HardwareSettings
from hardware_interface.unitree import protocol
from hardware_interface.unitree.settings import Button

_BUILT_IN_GAINS = (4.0, 0.15)
"""The built-in controller's kp and kd, per N m of a joint's torque limit."""
_LYING_DOWN_TIME = 1.2
_LATE = 0.2
"""[s] by which the fault `late_reply` delays the state."""
_TIPPING = (0.3, 2.0)
"""The fault `tilt` pushes sideways for this many seconds, with this many times the robot's weight."""


class Go2Emulator:
    """Call `cycle` once per control period.

    The built-in controller holds the pose in which the robot starts, and until it is released its commands take
    turns with the host's. The motors keep to the last command for ever, which is the worst that a firmware could do.
    """

    def __init__(
        self, settings: HardwareSettings, world: MujocoBackend, link: protocol.Link, report: Callable[[str], None]
    ) -> None:
        self._settings, self.world, self._link, self._report = settings, world, link, report
        self._slots = protocol.slots(settings.unitree.motors, settings.joint_names)
        self._received, self._state = protocol.low_command(), protocol.low_state()
        self._state.motors["temperature"], self._state.fields["bms_state"]["soc"] = 30, 90
        self.controller, self.activity, self.rejected = "mcf", "", 0
        self.command: MotorCommand | None = None
        """The last one from a host that passed the CRC."""
        self._pose = world.data.qpos[world.plant.addresses[0]].copy()
        self._lying_down_since = self._first_command_at = np.inf
        self._cycles, self._fault, self._planned_fault = 0, "none", settings.emulator.fault
        self._outbox: deque[tuple[float, bytes]] = deque()
        self._last_sent = b""
        world.enable()

    @property
    def _time(self) -> float:
        return self.world.now() / 1e9

    def inject(self, fault: str) -> None:
        """One of `emulator.fault`. It lasts until the next."""
        self._fault = fault
        self._report(f"fault injected: {fault}")
        if fault == "takeover":
            self.controller = "mcf"
        elif fault == "tilt":
            self.world.push((0.0, _TIPPING[1] * 9.81 * self.world.model.body_mass.sum(), 0.0), _TIPPING[0])

    def cycle(self) -> None:
        self._cycles += 1
        if self._planned_fault != "none" and self._time >= self._first_command_at + self._settings.emulator.fault_time:
            self.inject(self._planned_fault)
            self._planned_fault = "none"
        payload, calls = self._link.take(), self._link.take_calls() if self._cycles % 5 == 0 else []
        if self._fault != "unplugged":
            for call in calls:
                self._answer(call)
            if payload:
                self._accept(payload)
        self._publish(self.world.exchange(self._choose()))

    def _answer(self, call: protocol.Call) -> None:
        if call.api == protocol.CHECK_MODE:
            call = call._replace(text=json.dumps({"form": "0", "name": self.controller}))
        elif call.api == protocol.RELEASE_MODE:
            self.controller = ""
        elif call.api == protocol.STAND_DOWN and self.controller:
            self._lying_down_since = min(self._lying_down_since, self._time)
        else:
            return
        self._link.send_call(call)

    def _accept(self, payload: bytes) -> None:
        message = self._received
        if not message.unpack(payload) or message.crc() != message.fields["crc"]:
            if not self.rejected:
                self._report("rejecting a command with a bad CRC")
            self.rejected += 1
        elif tuple(message.fields["head"]) == protocol.HEAD and message.fields["level_flag"] == protocol.LOW_LEVEL:
            motors = message.motors[self._slots]
            on = motors["mode"] == protocol.SERVO
            self.command = MotorCommand(*(motors[key].astype(float) * on for key in ("q", "dq", "tau", "kp", "kd")))
            self._first_command_at = min(self._first_command_at, self._time)

    def _choose(self) -> MotorCommand:
        zero = np.zeros(len(self._slots))
        command = self.command or MotorCommand.damping(zero)
        if self.controller:
            activity = "the built-in controller " + ("fights the host" if self.command else "runs")
        else:
            activity = (
                "driving" if command.kp.any() or command.effort.any() else "damping" if command.kd.any() else "limp"
            )
        if activity != self.activity:
            self.activity = activity
            self._report(activity)
        if not self.controller or (self.command and self._cycles % 2):
            return command
        share = min(max((self._time - self._lying_down_since) / _LYING_DOWN_TIME, 0.0), 1.0)
        target = self._pose + share * (self._settings.per_joint("home_position") - self._pose)
        kp, kd = np.multiply.outer(_BUILT_IN_GAINS, self.world.plant.limits[0])
        return MotorCommand(target, zero, zero, kp, kd)

    def _publish(self, measured: Measurement) -> None:
        fields, motors, unitree, fault = self._state.fields, self._state.motors, self._settings.unitree, self._fault
        assert measured.imu is not None and measured.foot_force is not None
        for key, values in (("q", measured.position), ("dq", measured.velocity), ("tau_est", measured.effort)):
            motors[key][self._slots] = values
        imu = fields["imu_state"]
        imu["quaternion"], imu["gyroscope"] = measured.imu.orientation, measured.imu.angular_velocity
        imu["accelerometer"] = measured.imu.acceleration
        counts = measured.foot_force / unitree.foot_force_scale + unitree.foot_force_zero
        fields["foot_force"][self._slots[::3] // 3] = counts.round().clip(-32768, 32767)
        fields["tick"] = measured.stamp // 10**6 % 2**32

        motors["lost"][0] += fault == "lost_reply"
        motors["temperature"][0] = min(unitree.max_temperature + 5, 127) if fault == "overheating" else 30
        motors["reserve"][0, 0] = fault == "motor_fault"
        if fault == "overspeed":
            motors["dq"][0] = 1.1 * self._settings.joints[unitree.motors[0]].max_speed
        buttons = (fault == "stop_button") << get_args(Button).index(unitree.stop_button)
        fields["wireless_remote"][2:4] = buttons & 0xFF, buttons >> 8
        if fault != "frozen_state":
            self._last_sent = self._state.sealed()
        if fault != "unplugged":
            self._outbox.append((self._time + _LATE * (fault == "late_reply"), self._last_sent))
        while self._outbox and self._outbox[0][0] <= self._time:
            self._link.send(self._outbox.popleft()[1])
