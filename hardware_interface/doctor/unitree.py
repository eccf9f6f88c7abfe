"""Checks of a Go2 and the link to it. They only listen and ask, so the robot may be standing."""

from collections.abc import Iterator

import numpy as np

from athletic.clock import Clock
from hardware_interface.backend import HardwareFault, Measurement, MotorCommand
from hardware_interface.doctor import Finding
from hardware_interface.settings import HardwareSettings
from hardware_interface.unitree.backend import UnitreeBackend

_LISTENING_TIME = 1.0
_NO_LINK = "check the cable, that the interface has an address in 192.168.123.0/24, and that the robot is an EDU model"


def check_unitree(backend: UnitreeBackend, settings: HardwareSettings, clock: Clock, move: bool) -> Iterator[Finding]:
    if move:
        yield Finding(
            "motion",
            "failed",
            "--move cannot test a Go2: it has no drive time-out to set, and its controller would have to be released",
            "leave --move out, and make the first launch with the robot in a harness",
        )
    try:
        readings = _listen(backend, settings, clock)
    except HardwareFault as fault:
        yield Finding("robot", "failed", str(fault), _NO_LINK if "link" in str(fault) else "put that right first")
        return
    last, period = readings[-1], np.median(np.diff([reading.stamp for reading in readings])) / 1e9
    slow = period > 1.25 * settings.period
    remedy = "that is too slow for 500 Hz: use a cable, not Wi-Fi" if slow else ""
    yield Finding("link", "failed" if slow else "ok", f"a new state every {period * 1e3:.1f} ms (median)", remedy)
    for (name, joint), position in zip(settings.joints.items(), last.position, strict=True):
        if joint.min_position <= position <= joint.max_position:
            yield Finding(name, "ok", f"answers with no fault, at {position:.3f} rad")
        else:
            yield Finding(name, "failed", f"at {position:.3f} rad, outside its range", "check unitree.motors")

    assert last.imu is not None and last.foot_force is not None
    gravity, tilt = np.linalg.norm(last.imu.acceleration), last.imu.tilt(settings.safety.upright)
    sound = abs(gravity - 9.81) < 1.5 and tilt < 0.3
    remedy = "" if sound else "set the robot on level ground, and keep it still"
    yield Finding("IMU", "ok" if sound else "warning", f"feels {gravity:.1f} m/s², tilted by {tilt:.2f} rad", remedy)
    forces = np.mean([reading.foot_force for reading in readings if reading.foot_force is not None], axis=0)
    counts = forces / settings.unitree.foot_force_scale + settings.unitree.foot_force_zero
    detail = f"read {counts.round().astype(int).tolist()}, which is {forces.sum():.0f} N in all"
    if settings.simulated or any(settings.unitree.foot_force_zero):
        yield Finding("feet", "ok", detail)
    else:
        yield Finding(
            "feet", "warning", detail, "hang the robot up, and give these readings as unitree.foot_force_zero"
        )
    if backend.built_in_controller is None:
        yield Finding("built-in controller", "failed", "the motion_switcher service is silent", "update the firmware")
    else:
        running = f"{backend.built_in_controller!r} runs, and homing will release it"
        yield Finding("built-in controller", "ok", running if backend.built_in_controller else "released")


def _listen(backend: UnitreeBackend, settings: HardwareSettings, clock: Clock) -> list[Measurement]:
    """For a second, and until the robot has named its controller or has had the time to."""
    readings: list[Measurement] = []
    unsent = MotorCommand.damping(np.zeros(len(settings.joints)))
    while True:
        if reading := backend.exchange(unsent):
            readings.append(reading)
            enough = settings.unitree.connect_timeout if backend.built_in_controller is None else _LISTENING_TIME
            if reading.stamp - readings[0].stamp > enough * 1e9:
                return readings
        clock.sleep(settings.period / 10)
