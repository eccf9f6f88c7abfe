import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import athletic.environments  # noqa: F401
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import configure
from double_pendulum_control.controllers.policy_files import load_policy
from double_pendulum_control.geometry import outline
from double_pendulum_control.plant import GOAL, Plant
from double_pendulum_control.training.judge import Judge
from double_pendulum_control.training.task import SwingUp, TaskSettings


@pytest.fixture(scope="module")
def task():
    return SwingUp(configure({"robot": "pendubot"}), TaskSettings(), discrete=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Acrobot", "AcrobotDiscrete", "Pendubot", "PendubotDiscrete"])
def test_gymnasiums_checker_passes(name):
    check_env(gymnasium.make(f"athletic/{name}-v0").unwrapped)


def test_an_environment_is_the_benchmarks_plant():
    environment = gymnasium.make("athletic/Acrobot-v0", rules="2024", task={"variation": 0, "friction": 0, "torque": 2})
    start = environment.reset(seed=3)[1]["state"]
    reached = environment.step(np.array([-0.5], "f"))[4]["state"]
    expected = Plant(configure({"rules": "2024"}).plant).rollout(start, np.tile([0.0, -1.0], (20, 1)))[-1]
    np.testing.assert_allclose(reached, expected, atol=1e-4)


def test_a_batch_restarts_each_episode_in_the_step_after_its_end():
    batch = gymnasium.make_vec("athletic/PendubotDiscrete-v0", 3, task={"duration": 0.2, "from_rest": 1})
    batch.reset(seed=0)
    steps = [batch.step(np.array([8, 4, 0])) for _ in range(11)]
    assert [bool(step[3].all()) for step in steps] == [k in (4, 10) for k in range(11)]
    assert steps[4][0][0, 0] > 0.2 > -0.2 > steps[4][0][2, 0]
    assert abs(steps[5][0][:, 0]).max() < 0.2
    assert not steps[5][1].any()


def test_nine_torques_are_spaced_logarithmically(task):
    np.testing.assert_allclose(task.torques * 5 / 3, [-5, -2.321, -1.077, -0.5, 0, 0.5, 1.077, 2.321, 5], atol=1e-3)


@given(st.integers(0, 10**6), st.sampled_from([0.02, 0.3, 8.0]))
def test_the_reward_has_three_stages_and_ends_where_the_lqr_begins(task, seed, spread):
    error = spread * np.random.default_rng(seed).normal(size=4)
    error[:2] = np.angle(np.exp(1j * error[:2]))
    state, prices = GOAL + error, task.settings
    observations, rewards, ended = task.outcome(
        np.array([state, state + 2 * np.pi * np.array([1, -2, 0, 0])]), np.ones(2)
    )
    np.testing.assert_allclose(*observations, atol=1e-6)
    task.switch.reset()
    task.switch.torque(state, np.zeros(2))
    too_fast = abs(state[2:]).max() > 20
    assert ended[0] == (task.switch.balancing or too_fast)
    quadratic = error**2 @ [prices.angle_cost, prices.angle_cost / 2, prices.speed_cost, prices.speed_cost]
    running = prices.line_reward * (outline(task.model, state)[2, 1] > 0.4) - quadratic - prices.torque_cost
    assert rewards[0] == pytest.approx(
        prices.period * running + prices.region_reward * (int(task.switch.balancing) - too_fast)
    )


@pytest.mark.parametrize("rules", ["2023", "2024"])
def test_the_judge_gives_the_official_score_from_a_short_episode(rules):
    config = configure({"robot": "pendubot", "rules": rules, "controller": "sac"})
    arrays = load_policy(config).arrays
    judge = Judge(SwingUp(config, TaskSettings(torque=arrays["torques"][0]), discrete=False), 0)
    nominal = judge.variations(0, np.random.default_rng(0)) * 2
    official = score(run_episode(config), config.plant, RULES[rules]).score
    assert judge.merits(arrays, None, nominal, 5.0)[0] == pytest.approx(official, abs=3e-3)
