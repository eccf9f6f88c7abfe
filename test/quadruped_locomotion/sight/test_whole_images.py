"""The paper's form: what it observes, where it steps, and what its encoder is told."""

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from athletic.learning.predictive.settings import PredictiveSettings
from athletic.learning.predictive.task import Job
from athletic.learning.predictive.trainer import Trainer
from hardware_interface.mujoco_camera import SimulatedCamera
from quadruped_locomotion.messages import Estimate
from quadruped_locomotion.sight.navigation.task import Navigation
from quadruped_locomotion.sight.policy_files import make_policy
from quadruped_locomotion.sight.regressing import REACH
from quadruped_locomotion.sight.task import Crossing
from quadruped_locomotion.sight.trails import SPAN
from quadruped_locomotion.sight.whole_images import CONSTANT, RELIEF

SWAPPED = [1, 0, 3, 2]


def untrained(policy):
    return Trainer(policy, "ars", PredictiveSettings(code=5), 0).agent


def attitude(angles):
    return np.roll(Rotation.from_euler("xyz", angles).as_quat(), 1)


def show_random_world(policy, seed, side):
    """With `side` at -1, left and right are exchanged in all that the sensors give."""
    random, moves = np.random.default_rng(seed), np.array([1, side, 1])
    turns, legs = side * moves, SWAPPED if side < 0 else range(4)
    estimate = Estimate(
        orientation=attitude(random.normal(0, 0.1, 3) * turns),
        velocity=random.normal(0, 0.3, 3) * moves,
        angular_velocity=random.normal(0, 0.5, 3) * turns,
    )
    joints = (random.normal([0, 0.9, -1.8], 0.1, (4, 3))[legs] * [side, 1, 1]).ravel()
    policy.set_goal(random.normal(0, 3, 2) * moves[:2])
    for camera in policy.cameras:
        policy.see(camera, random.uniform(0.15, 0.5, (24, 32))[:, ::side], estimate, joints)
    phases = random.random(4)[legs]
    policy.decide(estimate, joints, phases)
    return policy.decide(estimate, joints, phases)


@pytest.mark.parametrize("seed", range(3))
def test_a_mirrored_world_gives_the_mirrored_observation_and_velocity(go2, seed):
    one, other = (make_policy("navigation-images", go2) for _ in range(2))
    agent = untrained(one)
    one.agent = other.agent = agent._replace(head=np.random.default_rng(seed).normal(0, 0.5, len(agent.head)))
    left, right = show_random_world(one, seed, 1), show_random_world(other, seed, -1)
    np.testing.assert_allclose(other.observation, one.view, atol=1e-4)
    np.testing.assert_allclose(right.velocity, left.velocity * [1, -1, -1], atol=1e-4)
    assert np.abs(one.departure).min() > 0


def test_level_ground_reads_the_same_in_every_pixel_however_the_body_tilts(simulate, go2):
    backend, policy, orientation = simulate().backend, make_policy("images", go2), attitude([0.1, 0.15, 2.0])
    backend.data.qpos[:7] = 0, 0, go2.body_height + 0.04, *orientation
    mujoco.mj_forward(backend.model, backend.data)
    lens = policy.cameras["front"].model_copy(update={"noise": 0})
    image = SimulatedCamera(lens, backend.model, backend.data, np.random.default_rng(0)).take()
    policy.see("front", image, Estimate(orientation=orientation), np.zeros(12))
    rows = policy.observation[: image.size].reshape(image.shape)[image[:, 0] > 0]
    assert not image.all()
    np.testing.assert_allclose(rows, -0.04 / RELIEF, atol=1e-3)


def test_the_head_widens_both_front_steps_and_the_robot_stops_when_told():
    task = Crossing("stones", given={"variation": {"yaw": 0}}, form="images")
    widths = []
    for output in (0.0, 0.6):
        task.begin(np.random.default_rng(0))
        task.policy.agent = untrained(task)
        task.policy.agent.head.reshape(7, -1)[1, -1] = np.arctanh(output) / CONSTANT
        for period in range(40):
            task.show(task.policy)
            task.step(task.policy.decide(*task.rig.state, go=period < 10))
        assert not task.failed and not task.rig.simulation.controller.state.stepping
        data = task.rig.simulation.backend.data
        sideways = [data.body(name).xpos[1] for name in task.robot.settings.feet]
        widths.append([sideways[0] - sideways[1], sideways[2] - sideways[3]])
    np.testing.assert_allclose(np.subtract(*widths[::-1]), [2 * 0.6 * REACH[1], 0], atol=0.015)


def test_a_footfall_in_the_gap_is_blamed_on_the_choice_that_was_made_a_stride_earlier():
    task = Crossing("stones", form="images")
    for seed in range(4):
        episode = task.rollout(Job(untrained(task), seed, True))
        rewards = episode.trail.rewards
        assert episode.figures["dropped"] and rewards[0] == SPAN and np.isnan(rewards[-1])
        assert -SPAN in rewards[-4:-1]


def test_a_trail_of_navigation_comes_twice_and_foresees_the_collision():
    task = Navigation(given={"terrain": {"level": "hard"}}, form="images")
    episodes = (task.rollout(Job(untrained(task), seed, True)) for seed in range(20))
    trail = next(episode.trail for episode in episodes if episode.figures["collided"] and episode.steps > 60)
    (seen, mirrored), (rewards, again) = np.split(trail.observations, 2), np.split(trail.rewards, 2)
    np.testing.assert_array_equal(mirrored[:, :32], seen[:, 31::-1])
    np.testing.assert_array_equal(rewards, again)
    assert rewards[-5:].max() < 0 < rewards[0] and (~trail.continues).sum() == 2
