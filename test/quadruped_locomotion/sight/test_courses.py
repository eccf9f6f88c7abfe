"""The courses and the depth cameras, held against MuJoCo's own rays."""

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hardware_interface.camera import make_lens
from hardware_interface.mujoco_camera import SimulatedCamera, make_scene, render
from quadruped_locomotion.courses import BRINK, PIT

GROUND = np.array([1, 0, 0, 0, 0, 0], np.uint8)


def heights(backend, points):
    rays = (mujoco.mj_ray(backend.model, backend.data, [*xy, 5], [0, 0, -1], GROUND, True, -1, None) for xy in points)
    return 5 - np.fromiter(rays, float)


def runs(tops, spacing):
    """The lengths of the gaps and of the pieces between the first piece and the last, and all pieces' heights."""
    edges = np.flatnonzero(np.abs(np.diff(tops)) > 0.2) + 1
    lengths = np.diff(edges) * spacing
    return lengths[::2], lengths[1::2], np.append(tops[0], tops[edges[1::2]])


@pytest.mark.parametrize(
    ("level", "gap", "length", "step"),
    [("standard", (0.05, 0.15), (0.35, 0.55), 0.06), ("hard", (0.07, 0.2), (0.5, 0.8), 0.1)],
)
def test_stones_have_their_sizes_and_cover_five_metres(simulate, level, gap, length, step):
    backend = simulate(terrain={"kind": "stones", "level": level}, seed=3).backend
    tops = heights(backend, [(x, 0) for x in np.arange(0, 7.5, 0.002)])
    gaps, lengths, levels = runs(tops, 0.002)
    assert gap[0] - 0.002 <= gaps.min() < gaps.max() <= gap[1] + 0.002
    assert length[0] - 0.002 <= lengths.min() < lengths.max() <= length[1] + 0.002
    assert step / 2 < np.abs(np.diff(levels)).max() <= step
    assert gaps[:-1].sum() + lengths.sum() >= 5
    assert (tops[0], tops.min()) == pytest.approx((0, -PIT))


def test_piles_have_gaps_ahead_and_to_the_side(simulate):
    simulation = simulate(terrain={"kind": "piles"})
    x, y, _ = simulation.boxes[1].centre
    gaps, lengths, _ = runs(heights(simulation.backend, [(x, y) for x in np.arange(0, BRINK + 5.5, 0.002)]), 0.002)
    assert 0.068 <= gaps.min() < gaps.max() <= 0.112
    np.testing.assert_allclose(lengths, 0.15, atol=0.0021)
    gaps, lengths, _ = runs(heights(simulation.backend, [(x, y + side) for side in np.arange(0, 1.2, 0.002)]), 0.002)
    np.testing.assert_allclose(gaps, 0.09, atol=0.0021)


def test_platforms_sway_as_sines_while_the_robot_stands_on_the_first_pad(simulate):
    simulation = simulate(terrain={"kind": "platforms", "level": "hard"}, seed=1)
    simulation.backend.restart()
    log = simulation.advance(3.0)
    for box, place in zip(
        simulation.boxes[1:-1], simulation.backend.data.xpos[-len(simulation.boxes) + 2 :], strict=True
    ):
        sway = box.sway
        offset = sway.amplitude * np.sin(2 * np.pi * sway.frequency * 3.0 + sway.phase)
        assert 0.04 <= sway.amplitude <= 0.06
        np.testing.assert_allclose(place - box.centre, np.eye(3)[sway.axis] * offset, atol=0.001)
    np.testing.assert_allclose(log.position[:, 2], 0.287, atol=0.01)


@pytest.mark.parametrize("kind", ["piles", "platforms", "slope"])
def test_images_agree_with_mujocos_rays_and_show_the_legs(simulate, go2, kind):
    backend, random = simulate(terrain={"kind": kind}).backend, np.random.default_rng(0)
    model, data, legs_seen = backend.model, backend.data, 0
    for _ in range(4):
        trunk = Rotation.from_rotvec(random.normal(0, 0.2, 3))
        data.qpos[:7] = *random.uniform([0.3, -0.2, 0.45], [1.2, 0.2, 0.5]), *trunk.as_quat(scalar_first=True)
        data.qpos[7:19] = go2.body.stance + random.normal(0, 0.3, 12)
        mujoco.mj_forward(model, data)
        for camera in go2.settings.cameras.values():
            image, geom = np.empty(camera.shape, np.float32), np.zeros(1, np.int32)
            render(make_scene(model, data), make_lens(camera), image)
            turned = trunk * Rotation.from_euler("xyz", camera.angles, degrees=True)
            eye, edge = data.qpos[:3] + trunk.apply(camera.position), np.tan(np.radians(camera.field_of_view) / 2)
            for (row, column), depth in np.ndenumerate(image):
                ray = turned.apply([1, *(edge * (1 - (2 * np.array([column, row]) + 1) / camera.resolution))])
                truth = mujoco.mj_ray(model, data, eye, ray, None, True, -1, geom)
                if camera.near < truth < camera.far:
                    assert depth == pytest.approx(truth, abs=1e-5)
                    legs_seen += model.body_rootid[model.geom_bodyid[geom[0]]] == 1
    assert legs_seen > 50


def test_a_camera_has_its_noise_and_its_holes(simulate, go2):
    backend, camera = simulate().backend, go2.settings.cameras["belly"]
    taker = SimulatedCamera(camera, backend.model, backend.data, np.random.default_rng(0))
    middle = np.array([taker.take()[8:16, 12:20] for _ in range(100)])
    assert (middle == 0).mean() == pytest.approx(camera.holes, abs=0.006)
    assert middle[middle > 0].std() == pytest.approx(camera.noise, rel=0.05)
    assert middle[middle > 0].mean() == pytest.approx(backend.data.qpos[2] + camera.position[2], abs=0.001)
