"""A Unitree Go2 through its low-level interface."""

from contextlib import suppress
from typing import get_args

import numpy as np

from athletic.clock import Clock
from hardware_interface.backend import HardwareFault, ImuReading, Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings
from hardware_interface.unitree.heartbeat import Heartbeat
from hardware_interface.unitree.protocol import Link, low_command, low_state, slots
from hardware_interface.unitree.release import Release
from hardware_interface.unitree.settings import Button

_STILL = 0.5
"""[rad/s] below which a joint of a lying robot is at rest."""


class CommandPacker:
    """From a command in the order of the settings' joints to a `LowCmd`."""

    def __init__(self, settings: HardwareSettings) -> None:
        self._message, self._slots = low_command(), slots(settings.unitree.motors, settings.joint_names)
        self._columns = [self._message.motors[name] for name in ("q", "dq", "tau", "kp", "kd")]

    def __call__(self, command: MotorCommand) -> bytes:
        rows = command.position, command.velocity, command.effort, command.kp, command.kd
        for column, row in zip(self._columns, rows, strict=True):
            column[self._slots] = row
        return self._message.sealed()


class UnitreeBackend:
    """A `Backend`. `home` releases the built-in controller, and no command is sent before `enable`."""

    def __init__(self, settings: HardwareSettings, link: Link, clock: Clock, heartbeat: Heartbeat) -> None:
        self._settings, self._link, self._clock, self._heartbeat = settings, link, clock, heartbeat
        unitree = settings.unitree
        self._pack, self._slots = CommandPacker(settings), slots(unitree.motors, settings.joint_names)
        self._release = Release(link, clock, unitree.release_timeout)
        self._home = settings.per_joint("home_position")
        self._stop_bit = 1 << get_args(Button).index(unitree.stop_button)
        self._state = low_state()
        self._payload = b""
        self._heard_at: int | None = None
        self._lost = self._state.motors["lost"].copy()
        self._answered_at = np.zeros(len(self._lost), np.int64)
        self._enabled = self._lying = False

    @property
    def built_in_controller(self) -> str | None:
        """The name of the one that runs: empty if none does, None until the robot has said."""
        return self._release.controller

    def now(self) -> int:
        return self._clock.now()

    def exchange(self, command: MotorCommand) -> Measurement | None:
        if self._enabled:
            self._link.send(self._pack(command))
            self._heartbeat.beat()
        try:
            measurement = self._receive()
            self._release.update(self._lying)
        except HardwareFault:
            self._release.cancel()
            raise
        if self._enabled and self._release.controller:
            raise HardwareFault(f"the built-in controller {self._release.controller!r:.30} was started again")
        return measurement

    def home(self) -> None:
        """The encoders are absolute. What is left is to have the robot lie down, and take it over."""
        self._release.start()

    def enable(self) -> None:
        if self._release.obstacle:
            raise HardwareFault(self._release.obstacle)
        self._enabled = True

    def disable(self) -> None:
        """The robot keeps to its last command, so that one is limp."""
        self._release.cancel()
        if self._enabled:
            self._enabled = False
            self._heartbeat.stop()
            self._link.send(self._pack(MotorCommand.damping(np.zeros(len(self._slots)))))

    def close(self) -> None:
        """Motors that are on are left damping."""
        if self._enabled:
            with suppress(HardwareFault):
                self._link.send(self._pack(MotorCommand.damping(self._settings.per_joint("stop_damping"))))
                self._heartbeat.stop()
        self._heartbeat.close()
        self._link.close()

    def _receive(self) -> Measurement | None:
        now, payload, settings = self.now(), self._link.take(), self._settings
        # Sensors are noisy, so a state that is the same to the bit is an old one.
        if payload is None or payload == self._payload:
            self._heard_at = self._heard_at or now
            patience = settings.safety.reply_timeout if self._enabled else settings.unitree.connect_timeout
            if now - self._heard_at > patience * 1e9:
                where = settings.unitree.interface or "loopback"
                raise HardwareFault(f"lost link: no new state from the robot on {where} for {patience:g} s")
            return None
        if not self._state.unpack(payload):
            raise HardwareFault("the robot's state is not laid out as a Go2's LowState")
        self._payload, self._heard_at = payload, now
        self._check_health(now)
        return self._measurement(now)

    def _measurement(self, now: int) -> Measurement:
        fields, motors, unitree = self._state.fields, self._state.motors, self._settings.unitree
        position, velocity, effort = (motors[key][self._slots].astype(float) for key in ("q", "dq", "tau_est"))
        if not self._enabled:
            self._lying = abs(position - self._home).max() < unitree.lying_tolerance and abs(velocity).max() < _STILL
        sensed = fields["imu_state"]
        imu = ImuReading(*(sensed[key].astype(float) for key in ("quaternion", "gyroscope", "accelerometer")))
        counts = fields["foot_force"][self._slots[::3] // 3]
        forces = (counts - np.array(unitree.foot_force_zero)) * unitree.foot_force_scale
        return Measurement(now, position, velocity, effort, imu, forces, self._release.obstacle)

    def _check_health(self, now: int) -> None:
        motors, unitree = self._state.motors, self._settings.unitree
        # Until the robot is taken over, the remote belongs to the built-in controller.
        buttons = int.from_bytes(self._state.fields["wireless_remote"][2:4].tobytes(), "little")
        if buttons & self._stop_bit and (self._enabled or self._release.under_way or not self._release.obstacle):
            raise HardwareFault(f"emergency stop: {unitree.stop_button.upper()} was pressed on the remote")
        heat, errors = motors["temperature"].view(np.int8), motors["reserve"][:, 0]
        if heat.max() > unitree.max_temperature:
            raise HardwareFault(f"overheating: {unitree.motors[heat.argmax()]} is at {heat.max()} °C")
        if errors.any():
            raise HardwareFault(f"motor fault: {unitree.motors[errors.argmax()]} reports the flags {errors.max():#x}")
        # A packet lost inside the robot now and then is usual. A count that rises with every state is not.
        self._answered_at[(motors["lost"] == self._lost) | (not self._enabled)] = now
        self._lost[:] = motors["lost"]
        if now - self._answered_at.min() > self._settings.safety.reply_timeout * 1e9:
            raise HardwareFault(f"no reply from {unitree.motors[self._answered_at.argmin()]} inside the robot")
