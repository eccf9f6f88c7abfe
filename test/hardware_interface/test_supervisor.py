import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from athletic.ros.joint_messages import Sample
from athletic.settings import read_yaml, validate
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import configure
from hardware_interface.backend import Measurement
from hardware_interface.settings import HardwareSettings
from hardware_interface.shaping import CommandShaper
from hardware_interface.supervisor import Mode, Refusal
from hardware_interface.tmotor import protocol

from launching import athletic_json
from rig import Rig

JOINT = {
    "max_torque": 10,
    "max_speed": 20,
    "min_position": -3,
    "max_position": 3,
    "stop_damping": 2,
    "dry_friction": 0.2,
}
LEGS = validate(
    HardwareSettings,
    {
        "hardware": "emulated",
        "joints": {f"j{i}": JOINT | {"home_position": 0.1 * i} for i in range(12)},
        "gains": {"stiff": {"kp": 40, "kd": 2}},
        "safety": {"stop": "damp_until_reset"},
        "can": {"motors": {f"j{i}": {"id": 20 - i, "type": "AK80-6 V1.1", "sign": (-1) ** i} for i in range(12)}},
    },
)


def flywheels(state, torque, dt):
    position, velocity = state.reshape(2, -1)
    return np.concatenate([position + dt * velocity, velocity + dt * torque / 0.05])


def test_arming_waits_for_homing_and_for_warm_nodes():
    rig = Rig()
    rig.run(0.3)
    with pytest.raises(Refusal, match="homing is not confirmed"):
        rig.supervisor.arm()
    rig.supervisor.home()
    rig.run(0.1)
    with pytest.raises(Refusal, match="not yet answering"):
        rig.supervisor.arm()
    rig.run(0.2)
    rig.motors.state[2] = 3.0
    rig.cycle()
    with pytest.raises(Refusal, match="still moving"):
        rig.supervisor.arm()
    assert protocol.ENABLE not in [frame for _, _, frame in rig.bus.frames]


def test_real_motors_do_not_arm_without_a_drive_timeout():
    with pytest.raises(Refusal, match="drive_timeout is not set"):
        Rig(configure({"hardware": "can"})).arm()
    assert Rig(configure({"hardware": "can", "safety": {"drive_timeout": 0.1}})).arm().supervisor.mode is Mode.ARMED


def test_homing_fails_on_a_robot_that_swings():
    rig = Rig(LEGS, flywheels)
    rig.motors.state[-1] = 1.0
    with pytest.raises(Refusal, match="homing failed"):
        rig.supervisor.home()


def test_a_remembered_command_does_not_act_on_enable():
    rig = Rig()
    rig.motors.receive(rig.clock.now(), 1, bytes(8))
    rig.arm().answer = lambda measured: None
    rig.clock.sleep(0.01)
    rig.motors.advance(rig.clock.now())
    assert np.abs(rig.motors.state).max() < 0.005


def test_twelve_joints_with_signs_and_offsets_follow_gains_and_damp_until_reset():
    rig = Rig(LEGS, flywheels).arm()
    target = LEGS.per_joint("home_position") + 0.5
    rig.answer = lambda measured: Sample(measured.stamp, "stiff", np.concatenate([target, np.zeros(24)]))
    rig.run(0.8)
    np.testing.assert_allclose(rig.motors.state[:12], target, atol=0.005)
    np.testing.assert_allclose(rig.supervisor.measurement.position, target, atol=0.005)
    rig.supervisor.trip("tilt")
    rig.run(LEGS.safety.damping_time + 0.2)
    assert set(rig.motors.activity) == {"damping"}
    rig.supervisor.reset()
    assert set(rig.motors.activity) == {"disabled"}


@given(st.integers(0, 2**32 - 1), st.sampled_from(["", "stiff"]), st.sampled_from([0.1, 10, 1e6, 1e300]))
def test_no_request_exceeds_the_torque_limit(seed, gains, size):
    random = np.random.default_rng(seed)
    now = Measurement(0, *random.uniform(-3, 3, (3, 12)))
    command = CommandShaper(LEGS).shape(*random.uniform(-size, size, (3, 12)), gains, now)
    assert np.abs(command.torque(now.position, now.velocity)).max() <= 10 + 1e-9


@pytest.mark.parametrize("robot", ["acrobot", "pendubot"])
def test_tvlqr_swings_up_on_emulated_motors(robot):
    rig = Rig(robot=robot)
    run, _ = rig.play(10.01)
    assert score(run, rig.config.model, RULES["2023-hardware"]).score >= 0.85
    assert np.abs(run.torque[:, 1 - rig.config.driven]).max() <= 0.5
    assert rig.supervisor.fault == ""


@pytest.mark.parametrize("robot", ["acrobot", "pendubot"])
def test_excite_identify_replan_swing_up(tmp_path, robot):
    stock = configure({"hardware": "emulated"}).model
    plant = {"m1": 0.8 * stock.m1, "I1": 0.8 * stock.I1, "m2": 1.2 * stock.m2, "I2": 1.2 * stock.I2}
    rig = Rig(robot=robot, plant=plant, controller="excite")
    commanded, _ = rig.play(15.0)
    assert rig.supervisor.fault == ""
    assert np.abs(commanded.state[:, :2]).max() < 2
    commanded.write_csv(tmp_path / "excite.csv")
    athletic_json("pendulum", "identify", tmp_path / "excite.csv", "--out", tmp_path / "model.yaml")
    rig = Rig(robot=robot, plant=plant, **read_yaml(tmp_path / "model.yaml"))
    assert rig.config.model.m2 * rig.config.model.r2 == pytest.approx(plant["m2"] * stock.r2, rel=0.03)
    assert score(rig.play(10.01)[0], stock, RULES["2023-hardware"]).score >= 0.85
