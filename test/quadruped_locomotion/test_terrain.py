"""The terrains, as MuJoCo's rays find them."""

import mujoco
import numpy as np
import pytest


def profile(simulation, xs):
    model, data, ground = simulation.backend.model, simulation.backend.data, np.array([1, 0, 0, 0, 0, 0], np.uint8)
    return np.array([5 - mujoco.mj_ray(model, data, [x, 0.01, 5], [0, 0, -1], ground, True, -1, None) for x in xs])


@pytest.mark.parametrize("direction", [1, -1])
def test_the_slope_is_15_degrees_up_and_down_without_a_step(simulate, direction):
    heights = profile(simulate(terrain={"kind": "slope", "length": 9 * direction}), direction * np.arange(0, 8.5, 0.01))
    angles = np.degrees(np.arctan(np.diff(heights) / 0.01))
    assert (angles.min(), angles.max()) == pytest.approx((-15, 15))
    assert heights.max() == pytest.approx(3 * np.tan(np.radians(15)))


def test_stairs_rise_and_fall_by_5_cm(simulate):
    steps = np.diff(profile(simulate(terrain={"kind": "stairs"}), np.arange(0, 6.5, 0.01)))
    np.testing.assert_allclose(steps[np.abs(steps) > 1e-9], [0.05] * 8 + [-0.05] * 8)


def test_tiles_are_20_cm_long_and_0_to_5_cm_high_as_the_seed_says(simulate):
    xs = np.arange(1.2, 11, 0.01)
    heights, again, other = (profile(simulate(terrain={"kind": "rough"}, seed=seed), xs) for seed in (0, 0, 1))
    np.testing.assert_allclose(np.diff(xs[1:][np.abs(np.diff(heights)) > 1e-9]), 0.2)
    assert 0 <= heights.min() < 0.005 < 0.045 < heights.max() <= 0.05
    assert np.array_equal(heights, again)
    assert not np.array_equal(heights, other)
