import json

import mujoco
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.recording.topics import STANDBY
from athletic.ros.joint_messages import Sample
from biped_preference.cli import app
from biped_preference.config import PD_GAINS, configure
from biped_preference.controller import Controller
from biped_preference.estimator import STANCE, Estimator
from biped_preference.gait import Action
from biped_preference.model import JOINTS
from biped_preference.optimiser import solve_gait
from biped_preference.plant import BipedPlant
from biped_preference.stance import standing_base
from biped_preference.trace import FOOT_FORCE, FOOT_X, TORQUE
from biped_preference.walking import GaitChange, Push, SpeedChange, walk
from hardware_interface import mujoco_world
from hardware_interface.supervisor import Mode

from rig import Rig

MASS = 21.55652


@pytest.mark.parametrize("feet", ["point", "spring"])
@pytest.mark.parametrize("controller", ["pd_feedforward", "pd", "feedback_linearisation"])
def test_the_default_gait_walks(gait, controller, feet):
    result = walk(gait, 20, configure({"controller": controller, "feet": feet}))
    summary = result.summary
    assert (summary.steps, summary.fell) == (20, False)
    assert result.pose[-1, 0] == pytest.approx(19.5 * summary.step_length, rel=0.08)
    assert summary.peak_torque <= 41
    if feet == "point" and controller != "pd":
        assert (summary.speed, summary.step_length) == pytest.approx((0.55, 0.25), rel=0.1)


@pytest.mark.parametrize("feet", ["point", "spring"])
def test_a_finer_physics_step_gives_the_same_walk(gait, feet, monkeypatch):
    config = configure({"feet": feet})
    usual = walk(gait, 14, config).summary
    monkeypatch.setattr(mujoco_world, "MAX_PHYSICS_STEP", 0.0004)
    fine = walk(gait, 14, config).summary
    assert (usual.speed, usual.step_length) == pytest.approx((fine.speed, fine.step_length), rel=0.1)


def test_leaning_carries_a_slow_gait_along():
    slow = solve_gait(
        Action(speed=0.3, clearance=0.11, clearance_phase=0.6, impact_velocity=-0.2, step_length=0.3)
    ).gait
    upright, leaning = (walk(slow, 3, configure(given)) for given in ({"lean_gain": 0}, {}))
    assert not leaning.reason
    assert leaning.touchdowns[1] < (*upright.touchdowns, np.inf)[1]


def test_the_seed_decides_the_noise(gait):
    first, again, other = (walk(gait, 3, configure({"sensors": {"seed": seed}})).trace[:800] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_the_estimator_changes_legs_when_the_feet_truly_land(gait):
    result, estimator = walk(gait, 9), Estimator()
    stance = [
        estimator.update(np.array([q[3:], dq[3:], 0 * q[3:]]), q[2], dq[2])[0, STANCE]
        for q, dq in zip(result.pose, result.rate, strict=True)
    ]
    np.testing.assert_allclose(np.flatnonzero(np.diff(stance))[:8] + 1, result.touchdowns[:8], atol=3)


def test_a_new_gait_waits_for_a_touchdown(gait, long_gait):
    plain, changed = walk(gait, 12), walk(gait, 30, events=[GaitChange(3.0, long_gait)])
    next_step = plain.touchdowns[plain.time[plain.touchdowns] > 3.0][0]
    assert (plain.trace[: next_step - 3] == changed.trace[: next_step - 3]).all()
    assert (changed.summary.speed, changed.summary.step_length) == pytest.approx((0.45, 0.35), rel=0.15)


@pytest.mark.parametrize(
    ("event", "impulse"),
    [(Push(time=3, force=-30), -3.0), (SpeedChange(time=3, change=0.2, duration=0.1), 0.2 * MASS)],
)
def test_disturbances_give_their_impulse_on_time(gait, event, impulse):
    """On a point foot the pendulum's dynamics add little within a tenth of a second."""
    plain, disturbed = (walk(gait, 12, events=events) for events in ([], [event]))
    assert (plain.trace[:1500] == disturbed.trace[:1500]).all()
    gained = disturbed.rate[1550:1600, 0].mean() - plain.rate[1550:1600, 0].mean()
    assert 0.6 < gained / (impulse / MASS) < 2
    assert not disturbed.summary.fell


@pytest.mark.parametrize("force", [-150, 900])
def test_a_hard_push_is_a_fall(gait, force):
    summary = walk(gait, 30, events=[Push(time=3, force=force)]).summary
    assert summary.fell
    assert summary.reason
    assert summary.steps < 12


def test_the_ground_carries_the_weight_and_the_stance_foot_holds(gait):
    result = walk(gait, 10)
    first, last = result.touchdowns[[5, 9]]
    assert result.trace[first:last, FOOT_FORCE:].sum(axis=1).mean() == pytest.approx(MASS * 9.81, rel=0.02)
    assert np.ptp(result.trace[result.touchdowns[6] + 10 : result.touchdowns[7], FOOT_X]) < 0.003
    assert np.abs(result.trace[:, TORQUE:FOOT_X]).max() <= 41


def test_a_fall_asks_for_damping_until_reset(gait):
    controller, state = Controller(configure()), np.zeros((2, 7))
    controller.set_gait(gait)
    controller.update(0, state + np.eye(7)[4])
    np.testing.assert_array_equal(controller.update(2_000_000, state), np.outer([0, 0, 0, 0, 4], np.ones(4)))
    assert "tipped" in controller.fall
    controller.reset()
    assert not controller.fall


def test_it_walks_through_the_can_backend_and_the_safety_layer(gait):
    motors = {name: {"id": number + 1, "type": "AK10-9-V1.1"} for number, name in enumerate(JOINTS)}
    config = configure({"hardware": "can", "can": {"motors": motors}, "safety": {"drive_timeout": 0.1}})
    plant, estimator, controller = BipedPlant(configure()), Estimator(), Controller(config)
    data, home, released = plant.data, config.per_joint("home_position"), False
    data.qpos = *standing_base(home), *home

    def step(_, torque, seconds):
        if released:
            plant.model.opt.timestep, data.ctrl = seconds, torque
            mujoco.mj_step(plant.model, data)
        return np.concatenate((data.qpos[3:], data.qvel[3:]))

    def answer(measured):
        state = estimator.update(measured.values().reshape(3, 4), data.qpos[2], data.qvel[2])
        return Sample(measured.stamp, PD_GAINS, controller.update(measured.stamp, state)[:3].ravel())

    rig = Rig(config, step)
    rig.answer = lambda measured: Sample(measured.stamp, STANDBY, np.zeros(12))
    rig.arm()
    controller.set_gait(gait)
    controller.start()
    rig.answer, released = answer, True
    rig.run(5.0)
    assert (rig.supervisor.mode, controller.fall) == (Mode.ARMED, "")
    assert data.qpos[0] > 1.5
    rig.supervisor.stop()
    rig.run(0.1)
    assert rig.motors.activity == ["damping"] * 4


def invoke(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def request(clearance):
    others = ["--clearance-phase", 0.6, "--impact-velocity", -0.4, "--step-length", 0.2]
    return "gait", "--speed", 0.6, "--clearance", clearance, *others


def test_the_commands(tmp_path):
    path, portrait, animation = (tmp_path / name for name in ("gait.json", "portrait.png", "walk.gif"))
    refused = invoke(*request(0.19), "--out", path, "--json")
    assert (refused.exit_code, json.loads(refused.stdout)["feasible"], path.exists()) == (0, False, False)
    solved = json.loads(invoke(*request(0.05), "--out", path, "--json").stdout)
    assert solved["feasible"]
    assert 0 < solved["multiplier"] < 1 < solved["peak_torque"] < 41
    with pytest.raises(UserError, match="already exists"):
        invoke(*request(0.06), "--out", path)
    pictures = "--portrait", portrait, "--animation", animation
    walked = json.loads(invoke("walk", "--gait", path, "--feet", "point", "--steps", 4, *pictures, "--json").stdout)
    assert (walked["steps"], walked["fell"]) == (4, False)
    with Image.open(portrait) as picture, Image.open(animation) as film:
        assert picture.width > picture.height
        assert film.n_frames > 30


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"feet": "flat"}, "feet"),
        ({"hardware": "emulated"}, "Valid: sim, can, ros2_control"),
        ({"hardware": "can"}, "lacks the joint"),
        ({"joints": {"left_ankle": {}}}, "unknown joint"),
        ({"plant": {"spring": {"stiffness": -1}}}, "plant.spring.stiffness"),
    ],
)
def test_bad_settings_are_named(given, words):
    with pytest.raises(UserError, match=words):
        configure(given)


def test_real_motors_neither_arm_nor_walk_unasked():
    config = configure({"hardware": "ros2_control"})
    assert not (config.arm or config.home or config.start)
