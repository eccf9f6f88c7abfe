"""PI-ARS on a task small enough to know the answer."""

import os

import numpy as np
import pytest
import torch

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile, PolicyInfo
from athletic.learning.predictive.agent import Agent, encode
from athletic.learning.predictive.replay import Replay
from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job, Rollout, Trail
from athletic.learning.predictive.trainer import Trainer
from athletic.learning.predictive.training import train
from athletic.learning.request import Request
from athletic.learning.training_run import Interrupted, TrainingRun
from athletic.settings import validate

MIXING = np.random.default_rng(0).normal(0, 0.3, 40)
SMALL = {"hidden": (), "code": 2, "normalise": True, "noise": 0.3, "step": 0.2, "gradient_steps": 15, "samples": 64}


class Echo:
    """Forty noisy sensors hold one number that lasts. The action should equal it."""

    observations, actions = 40, 1

    def head_size(self, code):
        return code

    def look(self, random, steps):
        hidden = random.normal() + 0.1 * random.normal(size=steps).cumsum()
        return hidden, (np.outer(hidden, MIXING) + random.normal(0, 0.6, (steps, 40))).astype(np.float32)

    def rollout(self, job):
        hidden, seen = self.look(np.random.default_rng(job.seed), 10)
        actions = encode(job.agent, seen) @ job.agent.head
        rewards = -np.abs(actions - hidden)
        trail = Trail(seen, actions[:, None], rewards, np.arange(10) < 9) if job.keeps_trail else None
        return Rollout(float(rewards.mean()), 10, np.zeros(0), {}, trail)


def finish(method, seed, **given):
    task = Echo()
    trainer = Trainer(task, method, PredictiveSettings(**SMALL | given), seed)
    while not trainer.finished:
        trainer.advance(lambda jobs: list(map(task.rollout, jobs)))
    return trainer


def score(agent):
    return np.mean([Echo().rollout(Job(agent, seed)).reward for seed in range(100)])


def test_the_code_is_that_of_the_same_layers_in_torch():
    agent = Trainer(Echo(), "ars", PredictiveSettings(hidden=(7,), code=3), 0).agent
    agent = Agent.from_arrays(agent._replace(whitening=np.array([[0.1, 0, -0.2], [0.5, 1, 2]])).to_arrays())
    arrays = {name: torch.tensor(array.copy()) for name, array in agent.to_arrays().items()}
    seen, linear = torch.randn(5, 40, generator=torch.Generator().manual_seed(0)), torch.nn.functional.linear
    hidden = linear(seen, arrays["layer0.weight"], arrays["layer0.bias"]).relu()
    code = torch.nn.functional.softsign(linear(hidden, arrays["layer1.weight"], arrays["layer1.bias"]))
    expected = (code - arrays["whitening"][0]) / arrays["whitening"][1]
    np.testing.assert_allclose(encode(agent, seen.numpy()), expected, atol=1e-5)


def test_runs_from_the_replay_never_cross_from_one_trail_into_another():
    replay, random = Replay(100, 2, 1), np.random.default_rng(0)
    for trail, length in enumerate(random.integers(1, 150, 12)):
        rows = np.column_stack([np.full(length, trail), np.arange(length)])
        replay.add(Trail(rows, np.zeros((length, 1)), np.zeros(length), np.arange(length) < length - 1))
        rows, unbroken = replay.runs(replay.starts(), 3)
        seen = replay.rows.observations[rows]
        follows = (seen[..., 0] == seen[0, :, 0]) & (seen[..., 1] == seen[0, :, 1] + np.arange(4)[:, None])
        np.testing.assert_array_equal(unbroken, follows)


def test_infonce_alone_finds_what_lasts_among_the_noise():
    task, random = Echo(), np.random.default_rng(1)
    nothing = np.zeros((10, 1)), np.full(10, np.nan), np.arange(10) < 9
    trainer = Trainer(task, "pi-ars", PredictiveSettings(**SMALL, pretraining_steps=200, learning_rate=0.01), 0)
    hidden, seen = map(np.concatenate, zip(*(task.look(random, 1) for _ in range(300)), strict=True))

    def unexplained():
        return np.linalg.lstsq(encode(trainer.agent, seen), hidden)[1][0] / len(hidden)

    before = unexplained()
    trainer.pretrain([Trail(task.look(random, 10)[1], *nothing) for _ in range(300)])
    assert unexplained() < 0.25 < 0.45 < before


def test_anchored_units_become_the_reward_and_its_slope_by_the_action():
    task, random, trails = Echo(), np.random.default_rng(2), []
    for _ in range(200):
        (hidden, seen), actions = task.look(random, 10), random.normal(size=10)
        trails.append(Trail(seen, actions[:, None], 0.2 - 0.25 * hidden * actions, np.arange(10) < 9))
    anchored = {"normalise": False, "anchor_weight": 10, "anchor_slopes": True, "learning_rate": 0.005}
    trainer = Trainer(task, "pi-ars", PredictiveSettings(**SMALL | anchored, pretraining_steps=300), 0)
    trainer.pretrain(trails)
    hidden, seen = map(np.concatenate, zip(*(task.look(random, 1) for _ in range(300)), strict=True))
    errors = encode(trainer.agent, seen) - np.column_stack([np.full(300, 0.2), -0.25 * hidden])
    assert np.sqrt(np.mean(errors**2, axis=0)).max() < 0.12
    with pytest.raises(UserError, match="at least 2 units"):
        Trainer(task, "pi-ars", PredictiveSettings(code=1, anchor_slopes=True), 0)


@pytest.mark.parametrize(("method", "episodes"), [("pi-ars", 400), ("ars", 2000)])
def test_both_methods_learn_and_only_within_their_episodes(method, episodes):
    trainer = finish(method, 0, episodes=episodes, encoder_noise=0.1)
    assert episodes - 26 < trainer.episodes <= episodes
    assert score(trainer.agent) > 0.75 * score(trainer.agent._replace(head=np.zeros(2)))


@pytest.mark.parametrize("method", ["pi-ars", "ars"])
def test_neither_an_interruption_nor_the_cores_change_the_policy(method, tmp_path, monkeypatch):
    settings = PredictiveSettings(**SMALL, episodes=130, judge_every=30, replay=300)
    layout = {"observation": [], "action": [], "rate": 0, "command": "", "seed": 3}
    info, log = PolicyInfo(method=method, form="echo", robot="none", **layout), TrainingRun.log

    def log_and_stop(run, step, values):
        log(run, step, values)
        run.stopping = step > 60

    with monkeypatch.context() as patch:
        patch.setattr(TrainingRun, "log", log_and_stop)
        patch.setattr(TrainingRun, "close", lambda run: run._events.close())
        patch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
        with pytest.raises(Interrupted):
            train(Request(method, {}, 3, tmp_path), Echo(), settings, info, {})
    figures, _ = train(Request(method, {}, 3, tmp_path), Echo(), settings, info, {})
    straight = finish(method, 3, episodes=130, judge_every=30, replay=300)
    assert figures["episodes"] == straight.episodes
    np.testing.assert_equal(PolicyFile.read(tmp_path / "policy.safetensors").arrays, straight.best.to_arrays())


@pytest.mark.parametrize(("given", "cause"), [({"top": 9}, "top is 9"), ({"episodes": 20}, "take 26 episodes")])
def test_settings_that_cannot_work_are_refused(given, cause):
    with pytest.raises(UserError, match=cause):
        validate(PredictiveSettings, given)
