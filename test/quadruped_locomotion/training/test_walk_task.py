"""The task, its environments, and the commands that train and evaluate."""

import json
import pickle
import warnings

import gymnasium
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

import athletic.environments  # noqa: F401
from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.learning.search.policy import act
from athletic.learning.search.rollouts import Job
from quadruped_locomotion.cli import app
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.training.task import Walk, reward


def command(*words):
    return json.loads(CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False).stdout)


@pytest.fixture(scope="module")
def sprawler():
    return Walk("sprawler")


@pytest.mark.parametrize("name", ["Go2Walk", "Go2Slope", "Go2Step", "SprawlerWalk", "SprawlerBlocks"])
def test_the_environments_pass_gymnasiums_checker(name):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(gymnasium.make(f"athletic/{name}-v0").unwrapped)


@given(st.floats(-0.5, 0.5), st.floats(-0.5, 0.5), st.tuples(*[st.floats(-1, 1)] * 3))
def test_the_sprawlers_reward_is_the_courses(sprawler, v, vz, angles):
    turn = Rotation.from_euler("xyz", angles)
    pace = 7 * (0.3 / 0.15) * (1 / (1 + abs(v - 0.15)) - 1 / 1.15)
    expected = pace - 0.9 * turn.magnitude() ** 2 - 0.5 * (angles[0] ** 2 + angles[1] ** 2 + vz**2)
    earned = reward(sprawler.progress.settings, v, vz, tuple(np.roll(turn.as_quat(), 1)))
    assert earned == pytest.approx(np.clip(expected, -3, 3), abs=1e-6)


def test_a_rollout_is_the_environments_episode_whatever_came_before():
    environment = gymnasium.make("athletic/Go2Walk-v0", task={"steps": 40}).unwrapped
    walk, total = environment.walk, 0.0
    policy = load_policy("ars", walk.robot).network
    environment.reset(seed=7)
    for step in range(40):
        _, earned, fell, over, info = environment.step(act(policy, walk.observe(), step * 0.02))
        total += earned
    assert over and not fell and info["speed"] == pytest.approx(walk.arena.data.qpos[0] / 0.8)
    assert walk.rollout(Job(policy, 8)).reward != total
    assert (
        walk.rollout(Job(policy, 7)).reward == pickle.loads(pickle.dumps(walk)).rollout(Job(policy, 7)).reward == total
    )


def test_the_go2s_actions_come_20_ms_late_and_its_sensors_are_noisy():
    def after(action, decisions):
        walk = Walk()
        for _ in range(decisions):
            walk.step(np.full(12, action))
        return walk.arena.data.qpos.copy(), walk

    assert (after(1.0, 1)[0] == after(-1.0, 1)[0]).all()
    (truth, walk), (other, _) = after(1.0, 2), after(-1.0, 2)
    assert (truth[7:] > other[7:]).all()
    errors = walk.observe()[:12] * walk.interface.reach + walk.interface.stance - truth[7:]
    assert 0.0003 < errors.std() < 0.003


def test_a_fall_ends_the_episode_and_is_no_success():
    walk = Walk("go2", {"simulation": {"push": {"force": [0, 900, 0], "start": 0.2}}})
    episode = walk.rollout(Job(load_policy("ars", walk.robot).network, 0))
    assert episode.steps < 60 and episode.figures["fell"] and not episode.figures["success"] and episode.reward < 0


def test_the_terrains_have_their_shapes_and_blocks_are_loose():
    def height(kind, x):
        arena = Walk("go2", {"terrain": {"kind": kind}}).arena
        return 2 - mujoco.mj_ray(arena.model, arena.data, [x, 0, 2], [0, 0, -1], None, 1, -1, np.zeros(1, np.int32))

    assert height("slope", 3) - height("slope", 2) == pytest.approx(np.tan(np.radians(5)))
    assert (height("step", 0.7), height("step", 9)) == pytest.approx((0, 0.03))
    walk = Walk("go2", {"terrain": {"kind": "blocks"}})
    policy, places = load_policy("ars", walk.robot).network, []
    for steps in (1, 110):
        walk.rollout(Job(policy, 0, steps))
        places.append(walk.arena.data.qpos[19:].reshape(-1, 7)[:, :3].copy())
    moved = np.linalg.norm(places[1] - places[0], axis=1)
    assert moved.max() > 0.01 and moved.min() < 0.001


@pytest.mark.parametrize("policy", ["ars", "random-search"])
def test_the_shipped_policies_walk(policy):
    go2 = command("evaluate", "--policy", policy, "--episodes", 3, "--seed", 5)
    assert go2.keys() == {"success_rate", "mean_return", "mean_speed", "falls"}
    assert go2["mean_speed"] > 0.8 and go2["falls"] == 0 and go2["success_rate"] == 1
    assert command("evaluate", "--robot", "sprawler", "--policy", policy, "--episodes", 1)["mean_return"] > 280


def test_the_sprawler_learns_and_its_folder_is_a_policy(tmp_path):
    figures = command("train", "random-search", "--robot", "sprawler", "--until", 70, "--out", tmp_path)
    assert figures["episodes"] <= 200 and figures["mean_return"] >= 70
    again = command("evaluate", "--robot", "sprawler", "--policy", tmp_path, "--episodes", 1)
    assert again["mean_return"] == pytest.approx(figures["mean_return"])
    assert PolicyFile.read(tmp_path / "policy.safetensors").info.command.endswith("--seed 0 --until 70.0")


def test_strategies_are_compared_in_a_plot(tmp_path):
    (tmp_path / "short.yaml").write_text("task: {steps: 20}\ntraining: {V1: {noise: 0.2}}")
    words = "--strategy", "hill-climbing", "--strategy", "v1", "--params", tmp_path / "short.yaml", "--episodes", 34
    figures = command("compare", *words, "--seeds", 2, "--out", tmp_path)
    assert {name: len(set(ends)) for name, ends in figures["returns"].items()} == {"hill-climbing": 2, "v1": 2}
    assert (tmp_path / "strategies.png").stat().st_size
    with pytest.raises(UserError, match="already exists"):
        command("compare", *words, "--out", tmp_path)
