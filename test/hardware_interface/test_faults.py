"""The fault table: the CAN backend against emulated motors, on a controlled clock."""

import numpy as np
import pytest

from athletic.ros.joint_messages import Sample
from hardware_interface.supervisor import Mode, Refusal

from rig import Rig

REACTION = 0.020


@pytest.fixture
def rig():
    """Armed, and holding a torque."""
    rig = Rig().arm()
    rig.answer = rig.constant(np.array([0.1, 0.4]))
    rig.run(0.2)
    assert (rig.supervisor.mode, rig.motors.activity) == (Mode.ARMED, ["driving", "driving"])
    return rig


def policy_killed(rig):
    rig.answer = lambda measured: None


def policy_frozen_behind_a_node_that_republishes(rig):
    last = rig.answer(rig.supervisor.measurement)
    rig.answer = lambda measured: last


def sending(values, label="", ahead=0):
    return lambda rig: setattr(rig, "answer", lambda m: Sample(m.stamp + ahead, label, np.array(values, dtype=float)))


def injecting(fault):
    return lambda rig: rig.motors.inject(fault)


TABLE = {
    "policy killed": (policy_killed, "command_timeout", "stale command"),
    "policy frozen": (policy_frozen_behind_a_node_that_republishes, "command_timeout", "stale command"),
    "lost reply": (injecting("lost_reply"), "reply_timeout", "no reply from elbow"),
    "late reply": (injecting("late_reply"), "reply_timeout", "no reply from elbow"),
    "swapped reply": (injecting("swapped_reply"), None, "swapped replies"),
    "NaN command": (sending([0, 0, 0, 0, 0, np.nan]), None, "NaN"),
    "infinite command": (sending([np.inf, 0, 0, 0, 0, 0]), None, "infinity"),
    "command from the future": (sending([0] * 6, ahead=10**9), None, "stamped later"),
    "unknown gains": (sending([0] * 6, "stiff"), None, "unknown gains 'stiff'"),
    "overspeed": (injecting("overspeed"), None, "overspeed: shoulder"),
    "overheating": (injecting("overheating"), None, "overheating: elbow"),
    "motor fault": (injecting("motor_fault"), None, "over-current"),
    "emergency stop": (lambda rig: rig.supervisor.trip("emergency stop"), None, "emergency stop"),
}


def assert_safe_stop(rig, due, reason):
    """Both motors damp in time and without a break, and are then switched off; the fault stays."""
    rig.run(rig.config.safety.damping_time + 0.3)
    assert reason in rig.supervisor.fault
    for joint in rig.config.joint_names:
        story = [event.split(": ")[1] for _, event in rig.events if event.startswith(joint)]
        assert story == ["driving", "damping", "disabled"]
        assert rig.when(f"{joint}: damping") <= due + REACTION
        assert (
            rig.when(f"{joint}: disabled") >= rig.when(f"{joint}: damping") + rig.config.safety.damping_time - REACTION
        )
    with pytest.raises(Refusal, match="latched"):
        rig.supervisor.arm()


@pytest.mark.parametrize("row", TABLE)
def test_fault(rig, row):
    cause, timeout, reason = TABLE[row]
    due = rig.clock.now() / 1e9 + (getattr(rig.config.safety, timeout) if timeout else 0)
    cause(rig)
    assert_safe_stop(rig, due, reason)


def test_position_limit_trips_before_the_reading_wraps(rig):
    rig.motors.inject("position_wrap")
    while rig.motors.state[0] < rig.config.joints["shoulder"].max_position:
        rig.cycle()
    assert_safe_stop(rig, rig.clock.now() / 1e9, "outside -12 to 12 rad")
    assert not rig.supervisor.homed


def test_a_wrap_while_the_motors_are_off_costs_the_homing():
    rig = Rig()
    rig.supervisor.home()
    rig.motors.inject("position_wrap")
    rig.run(1.0)
    assert "wrapped" in rig.supervisor.fault
    assert (rig.supervisor.homed, rig.motors.activity) == (False, ["disabled", "disabled"])


def test_hardware_node_terminated(rig):
    """What the node does on SIGTERM, and on every other way out."""
    due = rig.clock.now() / 1e9
    rig.supervisor.close(rig.cycle)
    assert rig.when("shoulder: damping") == rig.when("elbow: damping") <= due + REACTION
    assert (rig.motors.activity, rig.bus.closed, rig.supervisor.fault) == (["disabled", "disabled"], True, "")


def test_an_exception_during_the_stop_still_disables(rig):
    with pytest.raises(ZeroDivisionError):
        rig.supervisor.close(lambda: 1 / 0)
    assert rig.motors.activity == ["disabled", "disabled"]


@pytest.mark.parametrize("row", ["hardware node killed", "cable unplugged", "adapter unplugged"])
def test_when_no_frame_gets_through_the_drives_time_out(rig, row):
    silence = rig.config.emulator.drive_timeout + REACTION
    if row == "hardware node killed":
        rig.clock.sleep(silence)
    else:
        rig.motors.inject("unplugged") if row == "cable unplugged" else setattr(rig.bus, "broken", True)
        rig.run(silence)
        assert ("no reply" if row == "cable unplugged" else "bus failed") in rig.supervisor.fault
    rig.motors.advance(rig.clock.now())
    assert rig.motors.activity == ["timed out", "timed out"]
    assert not rig.motors.torque.any()


def test_replies_in_another_order_and_foreign_frames_are_no_fault(rig):
    rig.motors.inject("reordered_reply")
    rig.bus.inbox += [(rig.clock.now(), b"\x09" + bytes(5)), (rig.clock.now(), b"\x01\x02")]
    rig.run(0.5)
    assert rig.supervisor.fault == ""
    np.testing.assert_allclose(rig.supervisor.measurement.position, rig.motors.state[:2], atol=0.002)


def test_after_a_lost_reply_it_takes_reset_homing_and_arming(rig):
    rig.motors.inject("late_reply")
    rig.run(0.1)
    with pytest.raises(Refusal, match="still braking"):
        rig.supervisor.reset()
    rig.motors.inject("none")
    rig.run(6.0)
    rig.supervisor.reset()
    rig.run(0.3)
    with pytest.raises(Refusal, match="homing"):
        rig.supervisor.arm()
    assert rig.arm().supervisor.mode is Mode.ARMED
