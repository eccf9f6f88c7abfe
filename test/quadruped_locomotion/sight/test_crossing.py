"""Walking by sight: the memory, the referee, the shipped policies, the environments and the commands."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from rosbags.typesys import Stores, get_typestore
from typer.testing import CliRunner

import athletic.environments  # noqa: F401
from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.learning.predictive.task import Job
from athletic.paths import config_file
from athletic.recording.writer import BagWriter
from hardware_interface.camera import make_lens
from hardware_interface.depth_images import decode, resample
from hardware_interface.mujoco_camera import SimulatedCamera
from quadruped_locomotion.cli import app
from quadruped_locomotion.courses import BRINK
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.settings import load_settings
from quadruped_locomotion.sight import training
from quadruped_locomotion.sight.memory import CELL
from quadruped_locomotion.sight.policy_files import load_policy, make_policy
from quadruped_locomotion.sight.recordings import read_trails
from quadruped_locomotion.sight.referee import footing, make_truth
from quadruped_locomotion.sight.task import Crossing
from quadruped_locomotion.wire import Wire

STONES = config_file("quadruped/policies/pi-ars-stones-go2.safetensors")


def begin(kind, seed=0, **given):
    task = Crossing(kind, given=given)
    task.policy = load_policy("pi-ars", task.robot, kind)
    task.begin(np.random.default_rng(seed))
    return task


def walk(task, periods):
    for _ in range(periods):
        task.show(task.policy)
        task.step(task.policy.decide(*task.rig.state))
        assert not task.failed


@pytest.mark.parametrize("kind", ["stones", "piles", "platforms"])
def test_the_shipped_policy_crosses_where_blind_walking_fails(kind):
    seeing, blind = (training.evaluate(policy, kind, "go2", {}, 2, 7) for policy in ("pi-ars", "blind"))
    assert (seeing["success_rate"], seeing["mean_progress"]) == (1, pytest.approx(BRINK + 5, abs=0.04))
    assert (blind["success_rate"], blind["dropped_feet"]) == (0, 2)


def test_a_crossing_that_takes_over_20_s_is_no_success():
    task = begin("stones")
    while not task.over:
        task.show(task.policy)
        decision = task.policy.decide(*task.rig.state, go=task.steps > 200)
        task.step(decision)
    assert (task.steps, task.failed, task.outcome()["success"]) == (400, False, 0)


def test_a_foot_has_dropped_once_it_is_below_the_stones_on_both_sides(simulate):
    simulation = simulate(terrain={"kind": "stones", "level": "hard"})
    truth, (one, other) = make_truth(simulation), simulation.boxes[1:3]
    edge, top = one.centre[0] + one.size[0] / 2, min(box.centre[2] + box.size[2] / 2 for box in (one, other))
    for x, z, dropped in ((-0.03, 0.1, False), (0.03, 0.002, False), (0.03, -0.002, True)):
        truth.positions[truth.feet[0]] = edge + x, 0, top + z
        assert footing(truth, 0) == (pytest.approx(-x), dropped)


def test_episodes_vary_in_mass_friction_and_latency(go2):
    rigs = [begin("stones", seed).rig for seed in range(12)]
    models = [rig.simulation.backend.model for rig in rigs]
    for values, low, high in (
        ([model.body_subtreemass[1] / go2.body.mass for model in models], 0.85, 1.15),
        ([model.geom_friction[:, 0].max() for model in models], 0.5, 1.0),
        ([(rig.state[0].stamp - rig.pictured[0].stamp) * 1e-9 for rig in rigs], 0.0, 0.0401),
    ):
        assert low <= min(values) < max(values) <= high
        assert np.ptp(values) > (high - low) / 2


def test_the_memory_holds_the_piles_below_the_robot_and_not_its_legs():
    task = begin("piles", variation={"yaw": 0, "position": 0})
    walk(task, 70)
    memory, trunk, boxes = task.policy.memory, task.rig.simulation.backend.data.qpos[:3], task.rig.simulation.boxes
    centres, halves = np.array([box.centre for box in boxes]), np.array([box.size for box in boxes]) / 2
    drift, agree = trunk - task.rig.state[0].position, []
    for (row, column), support in np.ndenumerate(memory.support):
        point = np.array([memory.rows[row] * CELL, memory.columns[column] * CELL, memory.heights[row, column]]) + drift
        inside = (halves - np.abs(point - centres))[:, :2].min(axis=1)
        if (np.abs(point - trunk)[:2] < [0.3, 0.2]).all() and abs(inside.max()) > CELL:
            assert point[2] < 0.06 or support < 0.5
            on_top = support > 0.5 and abs(point[2] - (centres + halves)[inside.argmax(), 2]) < 0.02
            agree.append(on_top == (inside.max() > 0))
    assert len(agree) > 200
    assert np.mean(agree) > 0.97


@pytest.mark.parametrize("kind", ["stones", "piles"])
def test_without_images_it_can_stop_on_its_footholds(kind):
    task = begin(kind)
    walk(task, 55)
    controller = task.rig.simulation.controller
    for _ in range(30):
        decision = task.policy.decide(*task.rig.state, go=False)
        controller.set_velocity(*decision.velocity, hold=0)
        for leg in range(4):
            controller.set_foothold(leg, decision.footholds[leg], decision.swing_heights[leg])
        task.step(None)
    assert not task.failed
    assert not controller.state.stepping


def test_it_walks_no_further_than_the_ground_goes():
    task = begin("stones", terrain={"course": 0.5})
    walk(task, 220)
    last = task.rig.simulation.boxes[-1]
    assert 0.2 < last.centre[0] + last.size[0] / 2 - task.rig.simulation.backend.data.qpos[0] < 0.6


def test_an_episode_depends_on_its_job_alone(go2):
    task, agent = Crossing("platforms", given={"terrain": {"course": 0.5}}), load_policy("pi-ars", go2, "stones").agent
    other, first = (task.rollout(Job(agent, seed, True)) for seed in (2, 1))
    again = pickle.loads(pickle.dumps(task.rollout))(Job(agent, 1, True))  # as on a cluster
    assert first.reward == again.reward != other.reward
    np.testing.assert_equal(first.trail, again.trail)


def test_the_policy_imports_no_simulator_no_torch_and_no_ros():
    code = "import sys, quadruped_locomotion.sight.policy; print({'mujoco', 'torch', 'rclpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_environment_passes_gymnasiums_checks_and_ends_in_the_first_gaps():
    environment = gymnasium.make("athletic/Go2Piles-v0", level="hard")
    check_env(environment.unwrapped, skip_render_check=True)
    environment.reset(seed=0)
    while not (step := environment.step(np.zeros(19)))[2]:
        assert not step[3]
    assert step[4]["dropped"] and 0.2 < step[4]["progress"] < 1.5
    with pytest.raises(UserError, match="19 finite numbers"):
        environment.step(np.full(19, np.nan))


def test_unfit_policies_are_refused(go2, tmp_path):
    file = PolicyFile.read(STONES)
    replace(file, arrays=file.arrays | {"head": np.zeros(3)}).write(tmp_path / "short.safetensors")
    for name, robot, cause in (
        (tmp_path / "short.safetensors", go2, "the head's weights"),
        (STONES.with_name("ars-go2.safetensors"), go2, "does not walk by sight"),
        (STONES, load_quadruped(load_settings("go2", {"gait": "walk"})), "trained with period"),
        (STONES, load_quadruped(load_settings("mastiff")), "needs cameras.front"),
        ("pi-arse", go2, "pi-ars"),
    ):
        with pytest.raises(UserError, match=cause):
            load_policy(str(name), robot, "stones")


def test_a_finer_and_wider_camera_in_millimetres_gives_the_same_image(simulate, go2):
    backend, random = simulate(terrain={"kind": "slope"}).backend, np.random.default_rng(0)
    own = go2.settings.cameras["front"].model_copy(update={"noise": 0, "holes": 0, "edge_holes": 0})
    other = own.model_copy(update={"resolution": (320, 200), "field_of_view": (100, 70)})
    truth, image = (SimulatedCamera(one, backend.model, backend.data, random).take() for one in (own, other))
    padded = np.pad(np.rint(1000 * image), ((0, 0), (0, 3))).astype(">u2")
    seen = resample(decode("16UC1", 200, 320, 646, True, padded.tobytes()), matrix(other), own)
    np.testing.assert_allclose(seen, truth, atol=0.004)
    assert not decode("32FC1", 1, 3, 12, False, np.array([np.nan, np.inf, -1], "<f4").tobytes()).any()
    with pytest.raises(ValueError, match="not an image"):
        decode("16UC1", 200, 320, 646, True, b"short")


def matrix(camera):
    lens = make_lens(camera)
    return np.array([lens.focal[0], 0, lens.centre[0], 0, lens.focal[1], lens.centre[1], 0, 0, 1])


def record(folder, without=None):
    """Two seconds of a crossing, with the topics of the nodes."""
    task, store, writer = begin("stones"), get_typestore(Stores.ROS2_HUMBLE), BagWriter(folder, {})
    topics, none = set(), np.zeros(0)

    def make(kind, *fields):
        return store.types[kind.replace("/", "/msg/")](*fields)

    def write(topic, kind, payload):
        if topic != without:
            if topic not in topics:
                writer.add_topic(f"/dog/{topic}", kind.replace("/", "/msg/"))
                topics.add(topic)
            writer.write(f"/dog/{topic}", stamp, payload)

    def send(topic, kind, *fields):
        header = make("std_msgs/Header", make("builtin_interfaces/Time", *divmod(stamp, 10**9)), "")
        write(topic, kind, bytes(store.serialize_cdr(make(kind, header, *fields), kind.replace("/", "/msg/"))))

    for _ in range(41):
        walk(task, 1)
        estimate, joints = task.rig.pictured
        stamp = int(estimate.stamp)
        write("odom", "nav_msgs/Odometry", Wire(task.robot).write_estimate(estimate, 0, 0))
        send("joint_states", "sensor_msgs/JointState", list(task.robot.joints), joints.copy(), none, none)
        for name, image in task.rig.images.items():
            send(
                f"{name}_camera/depth/image_raw", "sensor_msgs/Image", 24, 32, "32FC1", 0, 128, image.view("u1").ravel()
            )
            rest = np.zeros(9), np.zeros(12), 0, 0, make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
            k = matrix(task.policy.cameras[name])
            send(f"{name}_camera/depth/camera_info", "sensor_msgs/CameraInfo", 24, 32, "", none, k, *rest)
    writer.close()
    task.show(eyes := make_policy("images", task.robot))
    return eyes.observation


def test_recordings_give_trails_to_both_forms_and_name_what_they_lack(go2, tmp_path):
    last = record(tmp_path / "bag")
    (images,), (patches,) = (
        read_trails(tmp_path / "bag", make_policy(form, go2), go2) for form in ("images", "memory")
    )
    assert images.continues.tolist() == [True] * 10 + [False]
    np.testing.assert_array_equal(images.observations[-1, :1536], last[:1536])
    assert patches.continues.sum() == 4 * 36
    assert np.corrcoef(patches.observations[::2].ravel(), patches.observations[1::2].ravel())[0, 1] > 0.5
    record(tmp_path / "lacking", without="belly_camera/depth/image_raw")
    with pytest.raises(UserError, match="no messages on belly_camera/depth/image_raw"):
        read_trails(tmp_path / "lacking", make_policy("memory", go2), go2)


def test_the_command_pretrains_on_a_recording_and_its_folder_is_a_policy(tmp_path):
    record(tmp_path / "bag")
    (tmp_path / "small.yaml").write_text(
        "{terrain: {course: 0.5}, training: {batch: 1, judged: 1, pretraining_steps: 3, gradient_steps: 2}}"
    )
    common = ["--task", "piles", "--episodes", "3", "--params", str(tmp_path / "small.yaml"), "--json"]
    words = ["train", "pi-ars", "--from-bag", str(tmp_path / "bag"), "--out", str(tmp_path / "run"), *common]
    trained = json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)
    assert PolicyFile.read(Path(trained["policy"])).info.command.endswith("--episodes 3 --from-bag bag")
    assert json.loads((tmp_path / "run" / "configuration.json").read_text())["recorded_rows"] == [8 * 36]
    scored = CliRunner().invoke(app, ["evaluate", "--policy", str(tmp_path / "run"), *common], catch_exceptions=False)
    assert json.loads(scored.stdout)["mean_progress"] > 0.2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train pi-ars --task walk", "stones"),
        ("train pi-ars --form pixels", "images"),
        ("train random-search --task stones", "use ars or pi-ars"),
        ("train ars --task stones --terrain slope", "--terrain does not apply"),
        ("evaluate --policy ars --level hard", "--level is for"),
        ("evaluate --policy blind --task piles --level easy", "terrain.level"),
    ],
)
def test_mistakes_in_a_command_are_named(words, cause):
    with pytest.raises(UserError, match=cause):
        CliRunner().invoke(app, words.split(), catch_exceptions=False)
