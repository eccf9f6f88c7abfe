"""The fault table and the take-over of a Go2: the Unitree backend against its emulator, on a controlled clock."""

import numpy as np
import pytest

from hardware_interface.backend import MotorCommand
from hardware_interface.doctor.unitree import check_unitree
from hardware_interface.supervisor import Mode, Refusal
from hardware_interface.unitree import protocol
from hardware_interface.unitree.backend import CommandPacker
from quadruped_locomotion import modes

from go2_rig import Go2Rig

REACTION = 0.020
STANDING, LYING = 0.27, 0.14
"""[m] The trunk is above the one, or below the other."""


@pytest.fixture
def booted(tmp_path):
    return Go2Rig(tmp_path)


@pytest.fixture
def rig(tmp_path):
    """Trotting. To save time it was released already, and lying."""
    rig = Go2Rig(tmp_path, controller={"posture_time": 0.6}, safety={"damping_time": 0.2})
    rig.robot.controller, rig.truth[2], rig.truth[7:] = "", 0.11, rig.config.per_joint("home_position")
    rig.arm().stand().controller.set_velocity(0.5, 0, 0, hold=100)
    rig.run(0.3)
    assert (rig.supervisor.mode, rig.robot.activity) == (Mode.ARMED, "driving")
    assert rig.truth[2] > STANDING
    return rig


def controller_frozen_behind_a_node_that_republishes(rig):
    commands = []
    rig.answer = lambda measured: commands.append(rig.control(measured) if not commands else None) or commands[0]


def sending(**changes):
    return lambda rig: setattr(rig, "answer", lambda measured: rig.control(measured)._replace(**changes))


def injecting(fault):
    return lambda rig: rig.robot.inject(fault)


TABLE = {
    "controller killed": (lambda rig: setattr(rig, "answer", lambda _: None), "command_timeout", "stale command"),
    "controller frozen": (controller_frozen_behind_a_node_that_republishes, "command_timeout", "stale command"),
    "NaN command": (sending(values=np.full(36, np.nan)), None, "NaN"),
    "unknown gains": (sending(label="stiff"), None, "unknown gains"),
    "lost reply": (injecting("lost_reply"), "reply_timeout", "no reply from FR_hip_joint"),
    "late reply": (injecting("late_reply"), "reply_timeout", "lost link"),
    "frozen state": (injecting("frozen_state"), "reply_timeout", "lost link"),
    "state lost": (lambda rig: setattr(rig.robot_end, "send", lambda _: None), "reply_timeout", "lost link"),
    "foreign state": (lambda rig: setattr(rig.host_end, "take", lambda: bytes(100)), None, "not laid out"),
    "overspeed": (injecting("overspeed"), None, "overspeed: FR_hip_joint"),
    "beyond its range": (lambda rig: rig.truth.put(7, 1.4), None, "FL_hip_joint is at 1."),
    "overheating": (injecting("overheating"), None, "overheating: FR_hip_joint"),
    "motor fault": (injecting("motor_fault"), None, "motor fault: FR_hip_joint"),
    "emergency stop": (lambda rig: rig.supervisor.trip("emergency stop"), None, "emergency stop"),
    "remote": (injecting("stop_button"), None, "emergency stop: B was pressed"),
    "tilt": (lambda rig: rig.truth.put(range(3, 7), [np.cos(0.55), np.sin(0.55), 0, 0]), None, "tilt: the body"),
}


def assert_damps(rig, start, due):
    """In time, without a break, and on beyond `damping_time`."""
    rig.run(rig.config.safety.damping_time + 0.3)
    [(time, event)] = rig.since(start)
    assert (event, time <= due + REACTION) == ("damping", True)
    command = rig.robot.command
    assert not np.any([command.kp, command.velocity, command.effort])
    assert (command.kd == 3).all()


@pytest.mark.parametrize("row", TABLE)
def test_fault(rig, row):
    cause, timeout, reason = TABLE[row]
    start, sent = rig.time, rig.host_end.sent
    cause(rig)
    assert_damps(rig, start, start + (getattr(rig.config.safety, timeout) if timeout else 0))
    assert reason in rig.supervisor.fault
    assert rig.host_end.sent - sent == round((rig.time - start) * 500)
    with pytest.raises(Refusal, match="latched"):
        rig.supervisor.arm()


def test_a_shove_that_tips_it_over_ends_in_damping(rig):
    rig.robot.inject("tilt")
    rig.run(2.0)
    assert (rig.supervisor.mode, rig.robot.activity) == (Mode.DAMPING, "damping")


def test_hardware_node_terminated(rig):
    start = rig.time
    rig.supervisor.close(rig.cycle)
    rig.host_alive = False
    assert_damps(rig, start, start)
    rig.run(1.0)
    assert (rig.supervisor.fault, rig.guard.damping, rig.truth[2] < LYING) == ("", False, True)


def test_the_guard_damps_for_a_hardware_node_that_is_killed_or_frozen(rig):
    start, rig.host_alive = rig.time, False
    assert_damps(rig, start, start + rig.config.safety.command_timeout)
    rig.host_alive = True
    assert_damps(rig, start, start + rig.config.safety.command_timeout)
    assert "stale command" in rig.supervisor.fault


def test_with_the_cable_out_damping_is_the_first_thing_to_get_through(rig):
    rig.robot.inject("unplugged")
    rig.run(rig.config.safety.reply_timeout + REACTION)
    assert "lost link" in rig.supervisor.fault
    assert rig.robot.activity == "driving"
    rig.robot.inject("none")
    assert_damps(rig, rig.time, rig.time)


def test_a_built_in_controller_that_comes_back_is_a_fault(rig):
    rig.robot.inject("takeover")
    rig.run(0.3)
    assert (rig.supervisor.mode, rig.supervisor.homed) == (Mode.DAMPING, False)
    assert "started again" in rig.supervisor.fault


def test_without_plans_it_lies_down(rig):
    rig.planner_alive = False
    rig.run(1.2)
    assert (rig.controller.planner_lost, rig.robot.activity, rig.truth[2] < LYING) == (True, "damping", True)


def test_stand_walk_lie_down_and_start_again_after_a_fault(booted):
    rig = booted.arm().stand()
    rig.controller.set_velocity(0.6, 0, 0, hold=100)
    rig.run(2.0)
    rig.controller.lie_down()
    rig.run(3.0)
    assert (rig.controller.mode, rig.truth[0] > 1.1, rig.truth[2] < LYING) == (modes.Mode.RESTING, True, True)
    assert (rig.supervisor.fault, rig.robot.rejected) == ("", 0)
    rig.robot.inject("stop_button")
    rig.run(0.1)
    rig.robot.inject("none")
    rig.run(2.0)
    rig.supervisor.reset()
    rig.run(0.3)
    assert rig.robot.activity == "limp"
    assert rig.arm().stand().truth[2] > STANDING


def test_nothing_is_sent_until_the_robot_has_lain_down_and_let_go(booted):
    booted.robot.inject("stop_button")
    booted.run(1.0)
    booted.robot.inject("none")
    assert (set(booted.host_end.asked), booted.truth[2] > STANDING) == ({protocol.CHECK_MODE}, True)
    booted.supervisor.home()
    booted.run(0.6)
    with pytest.raises(Refusal, match="'mcf' is not released"):
        booted.supervisor.arm()
    while booted.robot.controller:
        booted.cycle()
    assert (booted.truth[2] < LYING, booted.host_end.sent, booted.supervisor.fault) == (True, 0, "")


def test_an_emergency_stop_ends_the_take_over(booted):
    booted.run(0.3)
    booted.supervisor.home()
    booted.supervisor.trip("emergency stop")
    booted.run(1.0)
    assert (set(booted.host_end.asked), booted.truth[2] > STANDING) == ({protocol.CHECK_MODE}, True)


def test_a_robot_that_does_not_lie_down_is_not_released(tmp_path):
    rig = Go2Rig(tmp_path, unitree={"release_timeout": 3})
    deliver = rig.host_end.send_call
    rig.host_end.send_call = lambda call: call.api == protocol.STAND_DOWN or deliver(call)
    rig.supervisor.home()
    rig.run(3.5)
    assert "did not lie down" in rig.supervisor.fault
    assert (rig.robot.controller, rig.truth[2] > STANDING) == ("mcf", True)


def test_the_emulator_fights_until_released_and_rejects_bad_crcs(booted):
    folded, zero = booted.config.per_joint("home_position"), np.zeros(12)
    payload = CommandPacker(booted.config)(MotorCommand(folded, zero, zero, zero + 20, zero + 1))
    booted.host_end.send(payload[:30] + bytes([payload[30] ^ 1]) + payload[31:])
    booted.run(0.1)
    assert (booted.robot.rejected, booted.robot.command) == (1, None)
    booted.host_end.send(payload)
    booted.run(1.0)
    assert ("fights" in booted.robot.activity, booted.truth[2] > 0.2) == (True, True)
    booted.host_end.send_call(protocol.Call(protocol.RELEASE_MODE, 1))
    booted.run(1.0)
    assert (booted.robot.activity, booted.truth[2] < LYING) == ("driving", True)


def test_foot_forces_follow_their_legs_and_their_calibration(tmp_path):
    rig = Go2Rig(tmp_path, unitree={"foot_force_zero": [10, 20, 30, 40], "foot_force_scale": 0.5})
    state = protocol.low_state()
    state.fields["foot_force"] = 220, 110, 440, 330
    rig.robot_end.send(state.sealed())
    assert rig.supervisor.cycle().foot_force.tolist() == [50, 100, 150, 200]


@pytest.mark.parametrize("fault", ["none", "unplugged"])
def test_the_doctor_only_listens(tmp_path, fault):
    rig = Go2Rig(tmp_path, unitree={"connect_timeout": 1})
    rig.robot.inject(fault)
    rig.host_alive, rig.clock.sleep = False, lambda _: rig.cycle()
    findings = {found.check: found for found in check_unitree(rig.backend, rig.config, rig.clock, move=False)}
    assert (rig.host_end.sent, set(rig.host_end.asked)) == (0, {protocol.CHECK_MODE})
    if fault == "none":
        assert {found.status for found in findings.values()} == {"ok"}
        assert "'mcf' runs" in findings["built-in controller"].detail
    else:
        assert "cable" in findings["robot"].remedy
