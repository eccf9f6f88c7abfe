"""The Minitaur: its closed legs, its DC motors, its task, and what it refuses."""

import gymnasium
import mujoco
import numpy as np
import pinocchio as pin
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import athletic.environments  # noqa: F401
from athletic.errors import UserError
from hardware_interface.backend import HardwareFault, MotorCommand
from hardware_interface.dc_motor import motor_torque
from quadruped_locomotion.config import configure
from quadruped_locomotion.five_bar import joint_names, knee_angles, read_mjcf
from quadruped_locomotion.five_bar_skeleton import FiveBarSkeleton
from quadruped_locomotion.kinematics import Kinematics, pose_legs
from quadruped_locomotion.training.task import Walk
from quadruped_locomotion.trial import Trial

ANGLES = st.lists(st.floats(0.4, 3), min_size=8, max_size=8).map(np.array)


@pytest.fixture(scope="module")
def walk():
    return Walk("minitaur")


def gap(data):
    return np.linalg.norm(data.site_xpos[data.model.eq_obj1id] - data.site_xpos[data.model.eq_obj2id], axis=1).max()


@given(ANGLES)
def test_the_legs_kinematics_and_the_urdf_agree_with_mujoco(walk, angles):
    robot, model = walk.robot, read_mjcf(walk.robot.settings.urdf)
    data, legs, padded = mujoco.MjData(model), Kinematics(), np.zeros(12)

    def feet(angles):
        robot.mechanism.pose(model, data.qpos, angles)
        mujoco.mj_kinematics(model, data)
        return np.array([data.body(name).xpos for name in robot.settings.feet])

    padded[robot.slots] = angles
    pose_legs(robot.body, padded, legs)
    np.testing.assert_allclose(legs.feet, feet(angles), atol=1e-6)
    assert gap(data) < 1e-6
    for motor in range(2):
        moved = feet(angles + 1e-6 * (np.arange(8) % 2 == motor)) - feet(angles)
        np.testing.assert_allclose(legs.jacobians[:, motor], moved / 1e-6, atol=1e-4)

    tree = pin.buildModelFromXML(FiveBarSkeleton(robot).description)
    q, frames = pin.neutral(tree), tree.createData()
    names = robot.joints + joint_names(robot.settings, "knee")
    for name, angle in zip(names, [*angles, *knee_angles(robot.body, angles)], strict=True):
        first = tree.idx_qs[tree.getJointId(name)]
        q[first : first + 2] = np.cos(angle), np.sin(angle)
    pin.framesForwardKinematics(tree, frames, q)
    drawn = [frames.oMf[tree.getFrameId(name)].translation for name in robot.settings.feet]
    np.testing.assert_allclose(drawn, legs.feet, atol=1e-6)


def test_the_loops_stay_closed_under_random_actions(walk):
    random = np.random.default_rng(0)
    walk.begin(random)
    assert walk.robot.body.mass == pytest.approx(6.0)
    for _ in range(200):
        walk.step(random.uniform(-1, 1, 8))
        assert gap(walk.arena.data) < 0.003 and np.abs(walk.arena.data.ctrl).max() <= 3.5


@given(st.floats(-20, 20), st.floats(-200, 200))
def test_the_motor_follows_its_curve(walk, demand, speed):
    current = (16 * np.clip(demand / (16 * 0.0954 / 0.186), -1, 1) - 0.0954 * speed) / 0.186
    expected = np.sign(current) * np.interp(abs(current), range(0, 70, 10), [0, 1, 1.9, 2.45, 3, 3.25, 3.5])
    assert motor_torque(walk.arena.plant.bench.motor, demand, speed) == pytest.approx(expected, abs=1e-9)


def test_a_stalled_motor_cuts_out_after_a_second_and_that_ends_the_episode():
    walk, zero = Walk("minitaur"), np.zeros(8)
    against_the_stop = MotorCommand(zero, zero, np.eye(8)[2] * -8, zero, zero + 0.3)
    with pytest.raises(HardwareFault, match="FR_front_motor has overheated"):
        for _ in range(1000):
            walk.arena.exchange(against_the_stop)
    assert 1.0 < walk.arena.data.time < 1.3
    assert walk.arena.exchange(against_the_stop).effort[2] == 0
    walk.step(zero)
    assert walk.progress.fell
    walk.begin(np.random.default_rng(0))
    walk.step(zero)
    assert not walk.progress.fell


@pytest.mark.parametrize(("action", "axis", "sign"), [((0.5, 0), 0, 1), ((0, 0.5), 2, -1)])
def test_actions_swing_the_legs_forwards_and_extend_them(walk, action, axis, sign):
    def toes(action):
        walk.begin(np.random.default_rng(0))
        for _ in range(40):
            walk.step(np.tile(action, 4).astype(float))
        data = walk.arena.data
        return np.mean([data.body(name).xpos - data.qpos[:3] for name in walk.robot.settings.feet], axis=0)

    standing, seen = toes((0, 0)), walk.observe()[:8]
    assert sign * (toes(action) - standing)[axis] > 0.02
    np.testing.assert_allclose((walk.observe()[:8] - seen).reshape(4, 2).mean(axis=0), action, atol=0.2)


@pytest.mark.parametrize("name", ["Walk", "Slope", "Step", "Blocks"])
def test_the_environments_pass_gymnasiums_checker(name):
    environment = gymnasium.make(f"athletic/Minitaur{name}-v0").unwrapped
    check_env(environment)
    assert environment.action_space.shape == (8,) and environment.observation_space.shape == (16,)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "convex MPC needs three joints"),
        ({"method": "ars", "hardware": "unitree"}, "only with hardware:=sim"),
        ({"method": "ars", "hardware": "emulated"}, "only with hardware:=sim"),
        ({"method": "ars", "stance": [[0, 1, 2]]}, "give 2 angles"),
        ({"method": "ars", "feet": ["a", "b", "c", "d"]}, "a_front_motor"),
    ],
)
def test_what_a_minitaur_cannot_do_is_refused(given, message):
    with pytest.raises(UserError, match=message):
        configure({"robot": "minitaur"} | given)
    with pytest.raises(UserError, match="convex MPC"):
        Trial("minitaur", {}, (0.5, 0, 0), 1, 0)
