from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from athletic.errors import UserError
from double_pendulum_control.benchmark import leaderboard, robustness
from double_pendulum_control.benchmark.batch import Pipeline, simulate
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.report import describe_board, describe_robustness
from double_pendulum_control.benchmark.robustness import measure_robustness, parts, total
from double_pendulum_control.benchmark.sweeps import Variation, sweeps
from double_pendulum_control.config import configure
from double_pendulum_control.plant import GOAL, PERIOD, Plant

from launching import athletic_json

CONFIG = configure({"robot": "pendubot", "rules": "2024"})

OWN = """
from double_pendulum_control.controllers.tvlqr import Tvlqr

class Plain:
    def __init__(self, config):
        self.inner = Tvlqr(config)
        self.reset, self.torque = self.inner.reset, self.inner.torque

    reset = torque = lambda self: None
"""


def test_the_sweeps_are_the_official_ones():
    episodes = sweeps(CONFIG.plant, 0, disturbances=True)
    sizes = {"model": 210, "velocity_noise": 210, "torque_noise": 210, "response": 21, "delay": 21, "disturbances": 50}
    assert Counter(each.part for each in episodes) == sizes
    assert len(sweeps(CONFIG.plant, 0, disturbances=False)) == 672
    nominal = CONFIG.plant.model_dump()
    for each in episodes:
        changed = [name for name, value in each.plant.model_dump().items() if value != nominal[name]]
        changed += [each.velocity_noise, each.torque_noise, each.response - 1, each.delay, len(each.pulses)]
        assert sum(map(bool, changed)) <= 1

    def span(value):
        values = [value(each) for each in episodes]
        return pytest.approx([min(values), max(values)])

    assert span(lambda each: each.plant.m1 * each.plant.r1 / nominal["m1"] / nominal["r1"]) == [0.75, 1.25]
    assert span(lambda each: each.plant.cf2) == [-0.2, 0.2]
    assert span(lambda each: each.velocity_noise + 10 * each.torque_noise) == [0, 11]
    assert span(lambda each: each.response) == [0.1, 2]
    assert span(lambda each: each.delay) == [0, 20]
    noisy = [each.seed for each in episodes if each.velocity_noise or each.torque_noise]
    assert len(set(noisy)) == 400
    assert not set(noisy) & {each.seed for each in sweeps(CONFIG.plant, 1, disturbances=False)}
    centre, width, height = np.concatenate([each.pulses for each in episodes]).T
    assert len(centre) == 150
    assert (
        (centre > 1) & (centre < 9) & (width > 0.05) & (width < 0.1) & (abs(height) > 0.5) & (abs(height) < 5)
    ).all()


@given(st.integers(0, 20), st.floats(0.1, 2), st.floats(-5, 5))
def test_a_step_follows_the_official_order(delay, response, push):
    def law(k, seen):
        return 7 * np.cos(k / 5) - seen[..., 2]

    variation = Variation(CONFIG.plant, delay=delay, response=response, pulses=np.array([[0.05, 0.02, push]]))
    states, torques = simulate([variation], lambda k, seen: np.column_stack([law(k, seen), [1.0]]), CONFIG, 60)
    plant, history, applied = Plant(CONFIG.plant), [np.zeros(4)], 0.0
    for k in range(60):
        applied = np.clip(applied + response * (law(k, history[max(k - delay, 0)]) - applied), -6, 6)
        torque = np.array([applied + push * np.exp(-((k * PERIOD - 0.05) ** 2) / (2 * 0.02**2)), 0.0])
        history.append(plant.step(history[-1], torque))
        np.testing.assert_allclose(torques[0, k], torque, atol=1e-9)
    np.testing.assert_allclose(states[0], history, atol=1e-9)


def test_noise_has_its_spread_and_reaches_only_its_own_place():
    variations = [Variation(CONFIG.plant, velocity_noise=0.3), Variation(CONFIG.plant, torque_noise=0.7)]
    seen = []
    states, torques = simulate(variations, lambda k, measured: seen.append(measured) or np.zeros((2, 2)), CONFIG, 4000)
    errors = np.stack(seen, axis=1) - states[:, :-1]
    np.testing.assert_allclose(errors.std(axis=1), [[0, 0, 0.3, 0.3], [0] * 4], rtol=0.05)
    np.testing.assert_allclose(torques.std(axis=1), [[0, 0], [0.7, 0]], rtol=0.05)


def test_a_runaway_fails_and_spoils_no_other_episode():
    wild = Variation(CONFIG.plant.model_copy(update={"b2": -3.0}))
    states, _ = Pipeline(CONFIG).run([wild, Variation(CONFIG.plant)], 5000)
    assert np.isfinite(states).all()
    assert abs(states[0, -1, 2]) > 100
    np.testing.assert_allclose(states[1, :-1], run_episode(CONFIG).state, atol=1e-9)


def test_a_users_controller_meets_the_same_episodes(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    variations = sweeps(CONFIG.plant, 0, disturbances=True)[100::150]
    own = Pipeline(CONFIG.model_copy(update={"controller": f"{tmp_path}/own.py:Plain"}))
    singly = [own.run(batch, 700)[0][0] for batch in own.batches(variations)]
    np.testing.assert_array_equal(singly, Pipeline(CONFIG).run(variations, 700)[0])


def test_a_level_needs_six_successes_in_ten():
    shares = {"model": {"m2": {0.9: 1.0, 1.1: 0.0}, "b1": {0: 1.0, 1: 1.0}}, "noise": {"noise": {0.1: 0.6, 0.2: 0.5}}}
    assert parts(shares) == {"model": 0.75, "noise": 0.5}
    assert total(shares) == 0.625


@pytest.mark.parametrize(("rules", "score", "held"), [("2023", 0.8, 0.2), ("2024", 2 / 6, None)])
def test_passing_through_the_top_counts_only_in_2023(monkeypatch, rules, score, held):
    paths = {
        "model": [GOAL + 0.11, GOAL + 0.3],
        "velocity_noise": [3 * GOAL + 0.09, 0 * GOAL],
        "delay": [0 * GOAL, -GOAL],
        "disturbances": [0 * GOAL, GOAL + [0, 0, 0, 1.1]],  # noqa: RUF005
    }
    played = lambda self, batch, steps: [np.array([paths.get(each.part, [GOAL, GOAL + 0.4]) for each in batch])]  # noqa: E731
    monkeypatch.setattr(Pipeline, "run", played)
    result = measure_robustness(configure({"rules": rules, "controller": "excite"}), 0)
    assert (result.summary()["score"], result.summary().get("held")) == (pytest.approx(score), pytest.approx(held))
    assert f"{score:.3f}  mine  <--" in describe_robustness(result, "mine", "acrobot", rules)


def test_tvlqr_is_more_robust_than_its_published_form(tmp_path):
    result = athletic_json("pendulum", "robustness", "--robot", "acrobot", "--out", tmp_path)
    assert list(result["parts"]) == ["model", "velocity_noise", "torque_noise", "response", "delay"]
    assert result["held"] <= result["score"] == pytest.approx(np.mean(list(result["parts"].values())))
    assert result["score"] >= 0.88
    assert (tmp_path / "robustness.png").read_bytes().startswith(b"\x89PNG")


def test_the_leaderboard_ranks_ours_among_the_published(monkeypatch):
    monkeypatch.setattr(robustness, "sweeps", lambda *given, **more: sweeps(*given, **more)[10::200])
    (board,) = leaderboard.run_boards({"robot": "pendubot", "rules": "2024"}, ["tvlqr", "dqn"], ["excite"], 0, print)
    assert [entry.name for entry in board.entries if not entry.published] == ["tvlqr", "excite"]
    assert (board.entries[-1].performance, board.entries[-1].robustness) == (0, 0)
    assert "0.659        0.913   AR-EAPO (published)" in describe_board(board)
    assert "this mechanism differs" in board.skipped["dqn"]
    with pytest.raises(UserError, match="this mechanism differs"):
        leaderboard.run_boards({"rules": "2024"}, [], ["dqn"], 0, print)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rules": "2023-hardware"}, "no robustness sweeps"),
        ({"hardware": "can"}, "only simulate"),
        ({"sensors": {"delay": 0.01}}, "leave the sensors section out"),
    ],
)
def test_what_the_sweeps_cannot_honour_is_refused(settings, cause):
    with pytest.raises(UserError, match=cause):
        measure_robustness(configure(settings), 0)
