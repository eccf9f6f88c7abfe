import json
import signal

import pytest

from athletic.ros.session import STOP_SIGNALS
from athletic.signals import on_signals
from double_pendulum_control.config import configure
from hardware_interface.doctor import bench, computer
from hardware_interface.doctor.cli import doctor
from hardware_interface.doctor.computer import check_timing
from hardware_interface.doctor.motors import MotorChecks
from hardware_interface.tmotor.backend import CanBackend

from launching import athletic
from rig import ManualClock, Rig


def problems(rig, settings):
    checks = MotorChecks(CanBackend(settings, rig.bus, rig.clock), settings, rig.clock)
    findings = [*checks.passive(), *checks.active()]
    assert set(rig.motors.activity) == {"disabled"}
    assert all(finding.remedy for finding in findings if finding.status != "ok")
    return [finding.check for finding in findings if finding.status != "ok"]


@pytest.mark.parametrize(
    ("real", "expected"),
    [
        ({}, []),
        ({"emulator": {"drive_timeout": 0}}, ["shoulder drive time-out", "elbow drive time-out"]),
        ({"emulator": {"drive_timeout": 0.2}}, ["shoulder drive time-out", "elbow drive time-out"]),
        ({"can": {"motors": {"elbow": {"velocity_range": 38.2}}}}, ["elbow velocity scale"]),
        ({"can": {"motors": {"elbow": {"id": 7}}}}, ["motors", "motion"]),
    ],
)
def test_motors_that_differ_from_the_configuration_are_found(real, expected):
    assert problems(Rig(**real), configure({"hardware": "can", "safety": {"drive_timeout": 0.1}})) == expected


@pytest.mark.parametrize("lag", [0.0005, 0.001, 0.002])
def test_healthy_motors_on_a_slower_link_are_only_rocked_gently(lag):
    rig = Rig()
    receive = rig.motors.receive
    rig.motors.receive = lambda *frame: [(due + round(lag * 1e9), data) for due, data in receive(*frame)]
    assert problems(rig, configure({"hardware": "can", "safety": {"drive_timeout": 0.1}})) == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGQUIT, signal.SIGTSTP])
def test_a_signal_under_the_test_torque_switches_the_motors_off(monkeypatch, number):
    rig = Rig()
    sleep = rig.clock.sleep
    rig.clock.sleep = lambda time: signal.raise_signal(number) if "driving" in rig.motors.activity else sleep(time)
    monkeypatch.setattr(computer, "check_computer", list)
    monkeypatch.setattr(bench, "SteadyClock", lambda: rig.clock)
    monkeypatch.setattr(bench, "connect", lambda settings, _: CanBackend(settings, rig.bus, rig.clock))
    with on_signals(STOP_SIGNALS, lambda: pytest.fail("it would leave the torque on")), pytest.raises(SystemExit):
        doctor(["hardware:=can", "safety.drive_timeout:=0.1"], "pendulum", move=True)
    assert set(rig.motors.activity) == {"disabled"}


def test_an_unstated_timeout_fails():
    assert problems(Rig(), configure({"hardware": "can"})) == ["drive time-out"]


def test_loop_timing():
    class Sluggish(ManualClock):
        def sleep(self, seconds):
            super().sleep(seconds + 0.003)

    assert [check_timing(clock).status for clock in (ManualClock(), Sluggish())] == ["ok", "failed"]


def test_the_command_names_a_missing_adapter(tmp_path):
    arguments = ["hardware:=can", "can.interface:=slcan", f"can.channel:={tmp_path / 'none'}"]
    result = athletic("doctor", "--motors", "pendulum", *arguments, "--json")
    checks = {check["check"]: check for check in json.loads(result.stdout)["checks"]}
    assert (result.returncode, checks["ROS 2"]["status"], checks["bus"]["status"]) == (1, "ok", "failed")
    assert "serial port" in checks["bus"]["remedy"]
