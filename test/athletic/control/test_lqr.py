import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from athletic.control.attraction import attraction_level
from athletic.control.ilqr import Expansion, Ilqr
from athletic.control.kalman import correct, propagate
from athletic.control.lqr import lqr, tvlqr

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 5), st.integers(1, 3))
def test_time_varying_gains_tend_to_scipys_stationary_ones(seed, states, controls):
    random = np.random.default_rng(seed)
    a, b = np.eye(states) * 0.7 + random.normal(0, 0.1, (states, states)), random.normal(size=(states, controls))
    q, r = np.eye(states), np.diag(random.uniform(0.5, 2, controls))
    gains = tvlqr(np.tile(np.hstack([a, b]), (500, 1, 1)), q, r, q)
    np.testing.assert_allclose(gains[0], lqr(a, b, q, r)[0], atol=1e-7)


class Unicycle:
    """Drive to the origin with speed and turn rate: nonlinear, with two controls."""

    def rollout(self, states, controls, gains):
        x, xs, us = states[0], [states[0]], []
        for reference, control, gain in zip(states, controls, gains, strict=False):
            us.append(u := control - gain @ (x - reference))
            xs.append(x := x + 0.2 * np.array([u[0] * np.cos(x[2]), u[0] * np.sin(x[2]), u[1]]))
        return np.array(xs), np.array(us), float(np.sum(np.square(xs)) + np.sum(np.square(us)))

    def expand(self, states, controls):
        jacobian = [
            [
                [1, 0, -0.2 * v * np.sin(a), 0.2 * np.cos(a), 0],
                [0, 1, 0.2 * v * np.cos(a), 0.2 * np.sin(a), 0],
                [0, 0, 1, 0, 0.2],
            ]
            for a, v in zip(states[:, 2], controls[:, 0], strict=False)
        ]
        gradient = 2 * np.hstack([states, np.vstack([controls, [0, 0]])])
        return Expansion(np.array(jacobian), gradient, np.tile(2 * np.eye(5), (len(states), 1, 1)))


def test_ilqr_finds_the_optimum_that_bfgs_finds():
    start, steps = np.array([1.0, 0.5, 0.3]), 10
    search = Ilqr(Unicycle(), start, np.zeros((steps, 2)), tolerance=1e-12)
    search.improve(200)
    truth = minimize(lambda u: Ilqr(Unicycle(), start, u.reshape(steps, 2)).cost, np.zeros(2 * steps))
    assert search.finished
    np.testing.assert_allclose(search.controls.ravel(), truth.x, atol=1e-3)


def test_region_of_attraction_lies_just_inside_a_known_one():
    level = attraction_level(np.diag([4.0, 1.0]), lambda error: np.abs(error).max() < 1, start=100.0)
    assert 0.7 < level < 1  # The ellipse first touches the unit square at level 1.


@given(seeds)
def test_kalman_steps_equal_the_matrix_formulas(seed):
    random = np.random.default_rng(seed)
    root, jacobian = random.normal(size=(4, 4)), random.normal(size=(4, 6))
    covariance, state, reading, noise = (
        root @ root.T,
        random.normal(size=4),
        random.normal(size=4),
        random.uniform(0.1, 1, 4),
    )
    prior = jacobian[:, :4] @ covariance @ jacobian[:, :4].T + 0.3 * jacobian[:, 4:] @ jacobian[:, 4:].T
    gain = prior @ np.linalg.inv(prior + np.diag(noise))
    expected = state + gain @ (reading - state)
    propagate(covariance, jacobian, 0.3)
    for index in range(4):
        correct(state, covariance, index, reading[index], noise[index])
    np.testing.assert_allclose(state, expected, atol=1e-9)
    np.testing.assert_allclose(covariance, prior - gain @ prior, atol=1e-9)
