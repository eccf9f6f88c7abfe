"""The 2025 rules, and the other ways to run and rank episodes."""

import numpy as np
import pytest
from typer.testing import CliRunner

from athletic.errors import UserError
from double_pendulum_control.benchmark import leaderboard, robustness
from double_pendulum_control.benchmark.batch import Pipeline
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.report import describe_board
from double_pendulum_control.cli import app
from double_pendulum_control.config import configure
from double_pendulum_control.plant import GOAL, PERIOD, Plant
from double_pendulum_control.trajectory import read_trajectory

WITNESS = """
class Witness:
    def __init__(self, config):
        self.called = config.options["log"]
    def reset(self):
        self.log = open(self.called, "w", buffering=1)
    def torque(self, time, state):
        print(time, file=self.log)
        return [0.0, 0.0]
"""


def test_the_displacements_are_the_official_ones(tmp_path):
    (tmp_path / "witness.py").write_text(WITNESS)
    settings = {"controller": f"{tmp_path}/witness.py:Witness", "options": {"log": str(tmp_path / "log")}}
    config = configure({"rules": "2025", "sensors": {"seed": 777}, "switch": {"enabled": False}, **settings})
    run, model, legacy = run_episode(config), config.plant, np.random.RandomState(777)
    targets, times = legacy.rand(151, 4) * 2 * np.pi - np.pi, 3.75 * np.arange(1, 16) + 2 * legacy.rand(15) - 1
    displaced = run.torque.any(axis=1)
    starts, ends = np.flatnonzero(np.diff(displaced)).reshape(15, 2).T + 1
    np.testing.assert_allclose(run.time[starts] - PERIOD / 2, times, atol=PERIOD / 2)
    assert set(ends - starts) <= {100, 101}
    np.testing.assert_allclose(np.loadtxt(tmp_path / "log"), run.time[~displaced])
    np.testing.assert_array_equal(Plant(model).rollout(np.zeros(4), run.torque[:-1]), run.state)

    q = run.state[displaced, :2]
    error = np.repeat(targets[:15, :2], ends - starts, axis=0) - q
    pid = 10 * error + 1e-4 * error.cumsum(axis=0) + 1000 * np.vstack([np.zeros((2, 2)), np.diff(error, axis=0)[1:]])
    outer = 9.81 * model.m2 * model.r2 * np.sin(q.sum(axis=1))
    gravity = np.column_stack([9.81 * (model.m1 * model.r1 + model.m2 * model.l1) * np.sin(q[:, 0]) + outer, outer])
    np.testing.assert_allclose(run.torque[displaced], (pid.clip(-6, 6) + gravity).clip(-6, 6), atol=1e-9)


def test_real_motors_are_never_displaced():
    with pytest.raises(UserError, match="only simulated"):
        configure({"rules": "2025", "hardware": "emulated"})


def test_the_2025_board_averages_over_seeds(monkeypatch):
    monkeypatch.setattr(leaderboard, "run_episode", lambda config, loop: run_episode(config, loop=loop, seconds=6))
    given = {"robot": "pendubot", "rules": "2025"}
    (board,) = leaderboard.run_boards(given, ["tvlqr"], [], 4, print, seeds=2)
    ours = board.entries[-1]
    assert (ours.name, ours.robustness) == ("tvlqr", None)
    assert ours.ranges["performance"][0] < ours.performance == pytest.approx(np.mean(ours.ranges["performance"]))
    assert "0.799   VIMPPI (published)" in describe_board(board)


def test_several_seeds_at_once_give_what_each_gives_alone(monkeypatch):
    def played(self, batch, steps):
        chance = [np.random.default_rng(each.seed).random() if each.random else each.level for each in batch]
        return [np.array([[GOAL * (value < 0.6)] * 2 for value in chance])]

    monkeypatch.setattr(Pipeline, "run", played)
    config = configure({"rules": "2024", "controller": "excite"})
    together = robustness.measure_seeds(config, [1, 2], lambda *_: None)
    assert together == [robustness.measure_robustness(config, seed) for seed in (1, 2)]
    assert together[0] != together[1]


def test_run_starts_where_it_is_told(tmp_path):
    words = ["run", "--controller", "excite", "--out", str(tmp_path), "--start"]
    for bad in ("1,2,3", "1,2,3,nan", "a,b,c,d", "0,0,0,1e9"):
        assert "four numbers" in str(CliRunner().invoke(app, [*words, bad]).exception)
    assert CliRunner().invoke(app, [*words, "-1,2,0.5,-3"]).exit_code == 0
    assert read_trajectory(tmp_path / "trajectory.csv").state[0].tolist() == [-1, 2, 0.5, -3]
