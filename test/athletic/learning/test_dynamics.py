"""The dynamics model, its multi-step loss, and the sampling planner."""

import numpy as np
import pytest
import torch

from athletic.control.sampling import SamplingSettings, cross_entropy
from athletic.errors import UserError
from athletic.learning.dynamics.fitting import LARGE_ERROR, Windows, blank_model, fit, multi_step_loss
from athletic.learning.dynamics.model import Dynamics
from athletic.learning.dynamics.settings import ModelSettings
from athletic.learning.network import Network

SMALL = ModelSettings(history=3, hidden=[16, 16], loss_steps=4, learning_rate=0.01)


def test_predictions_and_the_loss_follow_the_network_step_by_step():
    random = np.random.default_rng(0)
    arrays = {name: random.normal(0, 0.2, array.shape) for name, array in blank_model(SMALL, 2, 1, random).items()}
    network, frames = Network.from_arrays(arrays), random.normal(size=(8, 3)).astype(np.float32)
    expected = frames.copy()
    for t in range(3, 8):
        expected[t, :2] = expected[t - 1, :2] + network(expected[t - 3 : t].reshape(1, -1))[0]
    predicted = Dynamics(arrays, 2, 1).predict(frames[:3, :2], frames[:2, 2:], frames[2:7, 2:, None])
    np.testing.assert_allclose(predicted[..., 0], expected[3:, :2], atol=1e-5)
    errors = np.abs(expected - frames)[3:, :2]
    huber = np.where(errors < LARGE_ERROR, errors**2 / 2 / LARGE_ERROR, errors - LARGE_ERROR / 2)
    layers = [torch.tensor(array, dtype=torch.float32) for array in arrays.values()]
    assert multi_step_loss(layers, torch.tensor(frames[None]), 3).item() == pytest.approx(huber.mean(), rel=1e-4)
    with pytest.raises(UserError, match="unfit for 3 states"):
        Dynamics(arrays, 3, 1)


def test_windows_stay_inside_one_run():
    runs = [np.full((length, 1), length, np.float32) for length in (5, 2, 4, 9)]
    drawn = Windows(runs, 4).draw(200, np.random.default_rng(0)).numpy()
    assert not np.ptp(drawn, axis=1).any() and set(drawn.ravel()) == {4, 5, 9}
    with pytest.raises(UserError, match="nothing to learn from"):
        Windows(runs, 10)


def test_a_system_with_latency_is_learnt():
    random = np.random.default_rng(0)

    def run(steps):
        frames = np.zeros((steps, 2), np.float32)
        frames[:, 1] = random.normal(size=steps)
        for t in range(2, steps):
            frames[t, 0] = 0.8 * frames[t - 1, 0] + 0.5 * frames[t - 2, 1]
        return frames

    arrays, _ = fit(blank_model(SMALL, 1, 1, random), [run(500)], SMALL, 300, random)
    fresh = run(30)
    predicted = Dynamics(arrays, 1, 1).predict(fresh[:3, :1], fresh[:2, 1:], fresh[2:-1, 1:, None])
    assert np.abs(predicted[:, 0, 0] - fresh[3:, 0]).mean() < 0.1 * fresh[:, 0].std()


def test_the_cross_entropy_method_finds_a_minimum_and_shuns_nan():
    goal, settings = np.array([[1.0], [-0.5], [0.3]]), SamplingSettings(samples=201, iterations=8, elites=20)

    def cost(samples):
        return np.where(samples[0] < -0.5, np.nan, np.square(samples - goal).sum(axis=0))

    random = np.random.default_rng(0)
    np.testing.assert_allclose(cross_entropy(cost, 3, settings, random), goal[:, 0], atol=0.01)
    assert np.isnan(cross_entropy(lambda samples: samples[0] * np.nan, 3, settings, random)).all()
