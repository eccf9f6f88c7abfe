"""Checks of the link to the motors, and of the drives themselves."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from athletic.arrays import Array
from athletic.clock import Clock
from athletic.realtime import Histogram
from hardware_interface.backend import Backend, HardwareFault, Measurement, MotorCommand
from hardware_interface.doctor import Finding
from hardware_interface.settings import HardwareSettings

TEST_TORQUE = 0.5
"""[N m] The most that any check applies."""
MAX_TRAVEL = 0.8
"""[rad] A joint that moves further ends the checks."""
_DISCOVERY_TIME = 5.0
_ROCKING_TIME, _ROCKING_FREQUENCY, _ROCKING_SPEED = 2.0, 1.0, 2.0
_WINDOW = 10
"""Cycles over which reported velocities are compared with the change in position."""


class MotorChecks:
    def __init__(self, backend: Backend, settings: HardwareSettings, clock: Clock) -> None:
        self._backend, self._settings, self._clock = backend, settings, clock
        self._torque = np.minimum(settings.per_joint("max_torque"), TEST_TORQUE)
        self._start: Array | None = None

    def passive(self) -> Iterator[Finding]:
        """With the motors off."""
        durations = Histogram()
        try:
            for _ in range(200):
                asked = self._clock.now()
                reading = self._hold(0 * self._torque, pause=0.0)
                durations.add(self._clock.now() - asked)
        except HardwareFault as fault:
            remedy = {"ros2_control": "start the driver, and check ros2_control.state_topic and .joints"}.get(
                self._settings.hardware,
                "check power, wiring, the 120 ohm at both ends, the ids, and that the motors are in MIT mode",
            )
            yield Finding("motors", "failed", str(fault), remedy)
            return
        for name, position in zip(self._settings.joint_names, reading.position, strict=True):
            yield Finding(name, "ok", f"answers with no fault, at {position:.3f} rad")
        median, tail = durations.percentiles()
        detail = f"a new measurement takes {median} us (median), {tail} us (99th percentile)"
        if median <= 1.25 * self._settings.period * 1e6:
            yield Finding("link", "ok", detail)
        else:
            yield Finding("link", "failed", detail, "that is too slow for 500 Hz: use a faster adapter or update rate")
        if not self._settings.safety.drive_timeout and (reason := self._settings.reason_not_to_arm()):
            yield Finding("drive time-out", "failed", "none is stated", reason)

    def active(self) -> Iterator[Finding]:
        """With small torques. The robot must hang or lie freely."""
        try:
            self._start = self._hold(0 * self._torque).position
            self._backend.enable()
            findings = [self._velocity_scale(int(joint)) for joint in np.flatnonzero(self._torque)]
            if self._settings.safety.drive_timeout:
                findings += self._drive_timeout()
        except HardwareFault as fault:
            findings = [Finding("motion", "failed", str(fault), "see that the robot hangs or lies freely, at rest")]
        finally:
            with suppress(HardwareFault):
                self._backend.disable()
        yield from findings

    def _hold(self, torque: Array, pause: float | None = None) -> Measurement:
        """Send a torque until a new measurement comes, then let a period pass."""
        command = replace(MotorCommand.damping(0 * torque), effort=torque)
        deadline = self._clock.now() + _DISCOVERY_TIME * 1e9
        while (reading := self._backend.exchange(command)) is None:
            if self._clock.now() > deadline:
                raise HardwareFault(f"no measurement has come in {_DISCOVERY_TIME:g} s")
            self._clock.sleep(self._settings.period / 10)
        too_fast = (np.abs(reading.velocity) > self._settings.per_joint("max_speed") / 2).any()
        if self._start is not None and (too_fast or np.abs(reading.position - self._start).max() > MAX_TRAVEL):
            raise HardwareFault("a joint moved too far or too fast under the test torque")
        self._clock.sleep(self._settings.period if pause is None else pause)
        return reading

    def _velocity_scale(self, joint: int) -> Finding:
        """The wrong motor type rescales velocities, so they no longer add up to the change in position."""
        check = f"{self._settings.joint_names[joint]} velocity scale"
        alone = np.eye(len(self._torque))[joint] * self._torque
        readings, start = [self._hold(0 * alone)], self._clock.now()
        while (elapsed := (self._clock.now() - start) / 1e9) < _ROCKING_TIME:
            # The push fades as the joint gains speed, so that no resonance can build up.
            push = np.sin(2 * np.pi * _ROCKING_FREQUENCY * elapsed) - readings[-1].velocity[joint] / _ROCKING_SPEED
            readings.append(self._hold(alone * np.clip(push, -1, 1)))
        time = np.array([reading.stamp - readings[0].stamp for reading in readings]) / 1e9
        position, velocity = np.array([(reading.position[joint], reading.velocity[joint]) for reading in readings]).T
        integral = np.cumsum(np.diff(time) * (velocity[1:] + velocity[:-1]) / 2)
        moved, reported = np.diff(position[1::_WINDOW]), np.diff(integral[::_WINDOW])
        if np.ptp(position) < 0.02:
            return Finding(check, "warning", "the joint hardly moved", "run this again while you rock it by hand")
        slope = float(moved @ reported / (moved @ moved))
        detail = f"reported velocity is {slope:.2f} times the rate of change of position"
        if abs(slope - 1) < 0.08:
            return Finding(check, "ok", detail)
        return Finding(check, "failed", detail, "the motor type or its firmware's velocity_range is wrong")

    def _drive_timeout(self) -> list[Finding]:
        """A measurement shows the torque from before its exchange, so it tells what a silence did to the drives."""
        stated, torque = self._settings.safety.drive_timeout, 0.6 * self._torque
        held = []
        for silence in (0.0, 1.1 * stated + 0.01):
            for _ in range(50):
                self._hold(torque)
            self._clock.sleep(silence)
            held.append(np.abs(self._hold(0 * torque).effort) > torque / 2)
        findings = []
        for joint in np.flatnonzero(torque):
            check = f"{self._settings.joint_names[joint]} drive time-out"
            if not held[0][joint]:
                detail = "the drive does not report the torque that it holds, so this cannot be tested"
                findings.append(
                    Finding(check, "failed", detail, "kill the host by hand and see that the joint goes limp")
                )
            elif held[1][joint]:
                detail = f"torque was still reported after {stated:g} s of silence"
                findings.append(
                    Finding(check, "failed", detail, "set the time-out in the drive, or state its true length")
                )
            else:
                findings.append(Finding(check, "ok", f"the torque drops within {stated:g} s of silence"))
        return findings
