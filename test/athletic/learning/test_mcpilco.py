import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from athletic.learning.mcpilco import gp, radial
from athletic.learning.mcpilco.lanes import LANES, sine_cosine
from athletic.learning.mcpilco.learner import Learner, TooLittleData, Trial
from athletic.learning.mcpilco.rollout import Costs, Particles, policy_gradient
from athletic.learning.mcpilco.search import SearchSettings
from athletic.learning.training_run import Interrupted, training_run

BRIEF = {"steps": 40, "rate": 0.1}
SEARCH = SearchSettings(crowds=3, finalists=2, crowd=BRIEF, heat=BRIEF, polish=BRIEF, clip=3)


@given(st.floats(-200, 200))
def test_sine_and_cosine(angle):
    assert sine_cosine(angle) == pytest.approx((math.sin(angle), math.cos(angle)), abs=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_basis_functions_agree_with_autograd(seed):
    random = np.random.default_rng(seed)
    inputs, centres, logs = (random.normal(size=shape) for shape in ((3, 4, LANES), (5, 4), (5, 4)))
    weights, factors, scales = random.normal(size=(5, LANES)), random.normal(size=(3, LANES)), np.exp(logs)
    x, c, s, w = (torch.tensor(values, requires_grad=True) for values in (inputs, centres, logs, weights))
    distances = ((x[:, None] - c[..., None]) * s.exp()[..., None]).square().sum(dim=2)
    bells = (1 - distances / 8).clamp(min=0) ** 8
    sums = (bells * w).sum(dim=1)
    (sums * torch.tensor(factors)).sum().backward()

    ours = radial.evaluate(inputs[0], centres, scales, weights)
    np.testing.assert_allclose(ours, np.vstack([sums[0].detach(), x.grad[0].numpy() / factors[0]]), atol=1e-12)
    for found, truth in zip(radial.gradient(inputs, centres, scales, weights, factors), (c, s, w), strict=True):
        np.testing.assert_allclose(found, truth.grad, atol=1e-11)
    np.testing.assert_allclose(radial.basis(inputs[0].T, centres, scales), bells[0].detach().T, atol=1e-12)
    assert (bells - (-distances).exp()).abs().max() < 0.04


def test_the_process_finds_the_noise_and_the_parts_that_matter():
    random = np.random.default_rng(0)
    features, truth = random.normal(size=(2, 400, 12)), np.append(random.normal(size=6), np.zeros(6))
    sets = [gp.Samples(x, random.normal(x @ truth, noise)) for x, noise in zip(features, (0.1, 1.0), strict=True)]
    posterior = gp.fit(sets, np.repeat([0, 1], 6), np.array([0.3, 0.3]), 0.3)
    np.testing.assert_allclose(posterior.noise, [0.1, 1.0], rtol=0.1)
    doubt = posterior.sample(random, 4000).std(axis=1)
    np.testing.assert_allclose(doubt[:6], 0.1 / math.sqrt(400), rtol=0.15)
    assert doubt[6:].max() < doubt[:6].min()
    assert (np.abs(posterior.mean - truth) < 4 * doubt).all()


@pytest.mark.parametrize("jitter", [0.0, 1e-13, 1e-7])
@pytest.mark.parametrize("size", [1.0, 1e6])
def test_repeated_samples_do_not_break_the_factorisation(jitter, size):
    """Three distinct samples with no noise, for eight features of which two are the same."""
    random = np.random.default_rng(1)
    distinct = size * random.normal(size=(3, 7))[:, [0, 0, 1, 2, 3, 4, 5, 6]]
    features = np.repeat(distinct, 2000, axis=0) * random.normal(1, jitter, (6000, 8))
    targets = features[:, 0] / size
    posterior = gp.fit([gp.Samples(features, targets)], np.zeros(8, int), np.ones(1), 0.01)
    np.testing.assert_allclose(features[::2000] @ posterior.sample(random, 5) - targets[::2000, None], 0, atol=1e-3)


class Drift:
    """`x <- x + effect u` under `u = gain (1 - x)`, at a cost of `(1 - x)^2`. At best, gain effect = 1."""

    STEPS = 4

    def __init__(self, effect):
        self.effect, self.figures = effect, {"effect": float(np.mean(effect))}

    def crowd(self, random, number):
        return {"gain": random.normal(size=LANES)}

    def member(self, crowd, lane):
        return {"gain": np.array(crowd["gain"][lane])}

    def policy(self, parameters):
        return parameters

    def actor(self, parameters):
        gain, errors = parameters["gain"], np.empty((self.STEPS, LANES))

        class Actor:
            def act(self, k, states, actions):
                errors[k] = 1 - states[k, 0]
                actions[k, 0], actions[k, 1] = gain * errors[k], -gain

            def gradient(self, factors):
                return {"gain": (factors * errors).sum(axis=0 if gain.ndim else None)}

        return Actor()

    def particles(self, parameters, random, maturity):
        def step(k, states, actions, jacobians):
            states[k + 1, 0] = states[k, 0] + self.effect * actions[k, 0]
            jacobians[k, 0, 0], jacobians[k, 0, 1] = 1.0, self.effect

        def cost(states, actions):
            return Costs(((1 - states[:, 0]) ** 2).sum(axis=0), 2 * (states - 1), np.zeros_like(actions))

        return Particles(random.normal(0, 0.1, (1, LANES)), self.STEPS, step, cost)


def test_one_chaotic_particle_cannot_turn_the_gradient():
    def gradient(wild, clip):
        problem, policy = Drift(np.append(np.ones(LANES - 1), wild)), {"gain": np.array(0.5)}
        return policy_gradient(problem.particles(policy, np.random.default_rng(0), 1), problem.actor(policy), clip)[1]

    tame = gradient(1.0, np.inf)["gain"]
    assert tame < 0 < gradient(8.0, np.inf)["gain"]
    assert gradient(8.0, 3)["gain"] < 0
    assert gradient(1e12, 3)["gain"] == pytest.approx(tame, rel=0.1)


class DriftingRobot:
    """Its first trial reveals nothing. `stop_at` is the number of trials after which the user interrupts a search."""

    def __init__(self, run, stop_at=None, failing=()):
        self.run, self.stop_at, self.failing, self.tried, self.exported = run, stop_at, failing, [], []

    def trial(self, number, policy):
        self.tried.append((number, policy is not None))
        success = policy is not None and abs(0.5 * policy["gain"] - 1) < 0.1 and number not in self.failing
        return Trial({"u": np.array([number - 1.0]), "x": np.array([0.5 * (number - 1)])}, 2.0, bool(success), 0.0)

    def problem(self, data):
        if len(data) < 2:
            raise TooLittleData("nothing moved")
        self.run.stopping = len(data) == self.stop_at
        return Drift(sum(each["x"] for each in data) / sum(each["u"] for each in data))

    def export(self, policy, robot_seconds):
        self.exported.append((float(policy["gain"]), robot_seconds))


def learn(folder, trials=4, **options):
    with training_run(folder, "drift", {}) as run:
        robot = DriftingRobot(run, **options)
        Learner(robot, SEARCH, 0, run).learn(trials)
    return robot


def test_an_interrupted_training_repeats_no_trial_and_ends_the_same(tmp_path):
    whole = learn(tmp_path / "whole")
    assert whole.tried == [(1, False), (2, False), (3, True), (4, True)]
    assert whole.exported[-1] == (pytest.approx(2, abs=0.05), 8.0)
    with pytest.raises(Interrupted):
        learn(tmp_path / "broken", stop_at=3)
    resumed = learn(tmp_path / "broken")
    assert (resumed.tried, resumed.exported) == ([(4, True)], whole.exported[-1:])
    assert learn(tmp_path / "broken").tried == []


def test_a_policy_that_fails_its_trial_does_not_replace_one_that_succeeded(tmp_path):
    assert learn(tmp_path, failing=[4]).exported[-1][1] == 6.0


def test_trials_that_reveal_nothing_are_an_error(tmp_path):
    with pytest.raises(TooLittleData):
        learn(tmp_path, trials=1)
