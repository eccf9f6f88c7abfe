import pytest

from athletic.errors import UserError
from athletic.ros.planning import parse_arguments
from double_pendulum_control.config import configure as configure_pendulum
from quadruped_locomotion.config import configure
from quadruped_locomotion.graph import ROBOT
from quadruped_locomotion.nodes import preflight


def launch_settings(*words):
    config = configure(parse_arguments(words, ROBOT.shorthands))
    preflight(config)
    return config


@pytest.mark.parametrize("robot", ["go2", "mastiff"])
def test_each_node_arrives_at_the_settings_of_the_plan(robot):
    config = launch_settings(f"robot:={robot}", "terrain.height:=0.07", "terrain:=Stairs", "controller:=mpc")
    assert (config.terrain.kind, config.terrain.height) == ("stairs", 0.07)
    assert configure(config.model_dump(mode="json")).model_dump() == config.model_dump()


def test_limits_come_from_the_urdf_and_can_be_lowered():
    joints = launch_settings("joints.RL_calf_joint.max_torque:=20").joints
    assert (joints["FL_calf_joint"].max_torque, joints["RL_calf_joint"].max_torque) == (45.43, 20)
    assert list(joints)[:4] == ["FL_hip_joint", "FL_thigh_joint", "FL_calf_joint", "FR_hip_joint"]


def test_a_real_robot_does_nothing_unasked(tmp_path):
    (path := tmp_path / "robot.yaml").write_text("hardware: unitree\ninterface: lo\nunitree: {stop_button: L2}")
    config = launch_settings(f"params:={path}")
    assert (config.unitree.interface, config.unitree.stop_button) == ("lo", "l2")
    assert (config.home, config.arm, config.stand, config.simulated) == (False, False, False, False)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hardware:=unitree", "needs interface:=NAME"),
        ("hardware:=unitree interface:=nowhere0", "unknown network interface"),
        ("hardware:=unitree interface:=lo terrain:=stairs", "for simulations"),
        ("hardware:=emulated interface:=lo", "keeps to loopback"),
        ("hardware:=emulated robot:=mastiff unitree.motors:=[a,b]", "12 different joints"),
        ("hardware:=emulated robot:=mastiff", "unitree.motors: unknown joint"),
        ("hardware:=emulated emulator.fault:=swapped_reply", "has no fault"),
        ("hardware:=emulated emulator.delay:=0.01", "simulation.latency"),
        ("hardware:=can", "takes hardware:=sim, emulated, unitree"),
        ("sensors.delay:=0.01", "does not apply"),
        ("terrain:=lava", "terrain.kind"),
        ("controller:=tvlqr", "Valid: pi-ars, mpc, ars"),
        ("robot:=go3", "Did you mean 'go2'"),
        ("joints.FL_knee_joint.max_torque:=1", "unknown joint"),
        ("safety.stop:=damp_then_disable", "drops"),
        ("controller.body_height:=0.5", "body_height must be from"),
        ("viewer:=true", "needs a display"),
        ("terain:=flat", "Did you mean 'terrain'"),
    ],
)
def test_mistakes_are_named(monkeypatch, words, message):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UserError, match=message):
        launch_settings(*words.split())


def test_the_pendulum_has_no_unitree_backend():
    with pytest.raises(UserError, match="takes hardware:="):
        configure_pendulum({"hardware": "unitree"})
