"""The safety layer. Nothing reaches a backend except through it."""

import math
from collections.abc import Callable
from contextlib import suppress
from enum import Enum

import numpy as np

from athletic.errors import UserError
from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from hardware_interface.backend import Backend, HardwareFault, Measurement, MotorCommand
from hardware_interface.settings import HardwareSettings
from hardware_interface.shaping import CommandShaper

FAULT = "fault: "
"""A command whose label starts with this stops the robot, for the reason that follows."""
_WARM_TIME = 0.2
"""For this long [s] before arming, commands must have come back in time."""
_REST_SHARE = 0.05
"""A joint counts as at rest below this share of its speed limit."""


class Mode(Enum):
    STANDBY = "motors off"
    ARMED = "armed"
    DAMPING = "damping"


class Refusal(UserError):
    """An operator's request that cannot be met now. The message says why."""


class Supervisor:
    """Call `cycle` once per control period, and `submit` with each command."""

    def __init__(self, backend: Backend, settings: HardwareSettings) -> None:
        self._backend, self._settings, self._safety = backend, settings, settings.safety
        self._shaper = CommandShaper(settings)
        self._damping = MotorCommand.damping(settings.per_joint("stop_damping"))
        self.mode = Mode.STANDBY
        self.fault = ""
        """The first fault since the last reset."""
        self.homed = False
        self.measurement: Measurement | None = None
        """The newest one, which may be old if the backend has failed."""
        self._request: Sample | None = None
        self._command_stamp = self._answering_since = -(2**62)
        self._mode_since = 0

    def submit(self, command: Sample) -> bool:
        """Take a command, stamped with the measurement that it was computed from; say whether it will be applied."""
        if self.measurement is None:
            return False
        if not all(map(math.isfinite, command.values.tolist())):
            self.trip("a command holds NaN or infinity")
        elif command.stamp > self.measurement.stamp:
            self.trip("a command is stamped later than the newest measurement; it must carry its measurement's stamp")
        elif command.label.startswith(FAULT):
            self.trip(command.label.removeprefix(FAULT)[:200])
        elif command.label not in ("", STANDBY) and command.label not in self._shaper.gains:
            self.trip(f"a command asks for the unknown gains {command.label!r:.60}")
        elif self.mode is Mode.STANDBY:
            if self._age(self._command_stamp) > self._safety.command_timeout:
                self._answering_since = self._backend.now()
            self._command_stamp = command.stamp
        elif self.mode is Mode.ARMED and command.label != STANDBY and command.stamp >= self._command_stamp:
            self._request, self._command_stamp = command, command.stamp
            return True
        return False

    def cycle(self, announce: Callable[[MotorCommand], None] | None = None) -> Measurement | None:
        """Send what is due to the motors, after showing it to `announce`; return their measurement, if it is new."""
        if self.mode is Mode.ARMED and self._age(self._command_stamp) > self._safety.command_timeout:
            self.trip(f"stale command: its measurement is over {self._safety.command_timeout * 1000:g} ms old")
        if self._safety.stop == "damp_then_disable" and self._damped_enough():
            self._switch_off()
        command = self._damping if self.mode is Mode.DAMPING else self._shaper.limp
        if self._request and self.measurement:
            position, velocity, effort = self._request.values.reshape(3, -1)
            command = self._shaper.shape(position, velocity, effort, self._request.label, self.measurement)
        if announce:
            announce(command)
        try:
            measurement = self._backend.exchange(command)
        except HardwareFault as fault:
            self._hardware_failed(fault)
            return None
        if measurement is None:
            return None
        self.measurement = measurement
        if self.mode is Mode.ARMED and (problem := self._beyond_limits(measurement)):
            self.trip(problem)
        return measurement

    def trip(self, reason: str) -> None:
        """Latch a fault and start the safe stop."""
        first, self.fault = not self.fault, self.fault or reason
        if first and self.mode is Mode.STANDBY:
            # A backend may be in the middle of homing, which moves a Go2.
            self._switch_off()
        self.stop()

    def stop(self) -> None:
        """Start the safe stop. Motors that are off stay off."""
        if self.mode is Mode.ARMED:
            self._enter(Mode.DAMPING)

    def home(self) -> None:
        """The operator confirms that the robot rests in its home pose."""
        self._require_standby()
        self._ask(self._backend.home)
        self.homed = True

    def arm(self) -> None:
        """Switch the motors on."""
        self._require_standby()
        if reason := self._settings.reason_not_to_arm():
            raise Refusal(reason)
        if self.measurement is None:
            raise Refusal("no measurement has come from the robot; check the link with athletic doctor --motors")
        if not self.homed:
            raise Refusal("homing is not confirmed: bring the robot to rest in its home pose and call the home service")
        late = self._age(self._command_stamp) > self._safety.command_timeout
        if late or self._age(self._answering_since) < _WARM_TIME:
            raise Refusal("the control nodes are not yet answering measurements in time")
        if problem := self.measurement.unready or self._beyond_limits(self.measurement):
            raise Refusal(problem)
        if (np.abs(self.measurement.velocity) > _REST_SHARE * self._settings.per_joint("max_speed")).any():
            raise Refusal("the robot is still moving")
        # First, so that motors which a failed enable leaves on are stopped too.
        self._enter(Mode.ARMED)
        self._ask(self._backend.enable)
        self._command_stamp = self._backend.now()

    def reset(self) -> None:
        """Clear the fault. The motors end up off, and have to be armed again."""
        if self.mode is Mode.ARMED:
            raise Refusal("the robot is running, and there is no fault to clear")
        if self.mode is Mode.DAMPING and not self._damped_enough():
            raise Refusal("the safe stop is still braking")
        self.fault = ""
        self._switch_off()

    @property
    def stopped(self) -> bool:
        """Whether the motors are off, or have damped for as long as an exit waits."""
        return self.mode is Mode.STANDBY or self._damped_enough()

    def close(self, next_cycle: Callable[[], object]) -> None:
        """Carry the safe stop through and release the backend. `next_cycle` waits a period and calls `cycle`."""
        self.stop()
        try:
            while not self.stopped:
                next_cycle()
        finally:
            # A robot that damps until reset would fall if switched off, so its last command stands.
            if self.mode is Mode.DAMPING and self._safety.stop == "damp_then_disable":
                self._switch_off()
            self._backend.close()

    def _enter(self, mode: Mode) -> None:
        self.mode, self._mode_since, self._request = mode, self._backend.now(), None

    def _age(self, stamp: int) -> float:
        return (self._backend.now() - stamp) / 1e9

    def _damped_enough(self) -> bool:
        return self.mode is Mode.DAMPING and self._age(self._mode_since) >= self._safety.damping_time

    def _switch_off(self) -> None:
        self._enter(Mode.STANDBY)
        with suppress(Refusal):
            self._ask(self._backend.disable)

    def _ask(self, action: Callable[[], None]) -> None:
        try:
            action()
        except HardwareFault as fault:
            self._hardware_failed(fault)
            raise Refusal(str(fault)) from None

    def _hardware_failed(self, fault: HardwareFault) -> None:
        # A motor that fell silent may have lost power, and with it its zero.
        self.homed = False
        self.trip(str(fault))

    def _require_standby(self) -> None:
        if self.fault:
            raise Refusal(f"a fault is latched ({self.fault}); call the reset service first")
        if self.mode is not Mode.STANDBY:
            raise Refusal(f"the robot is {self.mode.value}")

    def _beyond_limits(self, measurement: Measurement) -> str:
        readings = measurement.position.tolist(), measurement.velocity.tolist()
        for (name, joint), position, velocity in zip(self._settings.joints.items(), *readings, strict=True):
            if not math.isfinite(position + velocity):
                return f"the measurement of {name} is not finite"
            if not joint.min_position <= position <= joint.max_position:
                return f"{name} is at {position:.2f} rad, outside {joint.min_position:g} to {joint.max_position:g} rad"
            if abs(velocity) > joint.max_speed:
                return f"overspeed: {name} turns at {velocity:.1f} rad/s, and its limit is {joint.max_speed:g}"
        if self._safety.max_tilt and measurement.imu:
            tilt = measurement.imu.tilt(self._safety.upright)
            if not tilt <= self._safety.max_tilt:
                return f"tilt: the body leans by {tilt:.2f} rad, and its limit is {self._safety.max_tilt:g}"
        return ""
