"""Walking through a learned model: the plans' timing, the safe ends, training, and the run through the nodes."""

import json
import subprocess
import sys

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.learning.training_run import Interrupted, training_run
from athletic.paths import config_file
from hardware_interface.shaping import CommandShaper
from quadruped_locomotion.cli import app
from quadruped_locomotion.config import configure
from quadruped_locomotion.estimator import Estimator
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.messages import Estimate, Imu, Legs
from quadruped_locomotion.model import load_quadruped
from quadruped_locomotion.model_based.follower import Follower
from quadruped_locomotion.model_based.generators import advance_phases, leg_motion
from quadruped_locomotion.model_based.messages import Plan
from quadruped_locomotion.model_based.settings import HORIZON, REPLAN, GeneratorSettings, PlanningSettings
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.nodes import preflight
from quadruped_locomotion.settings import GAIN_SETS
from quadruped_locomotion.training.evaluation import prepare
from quadruped_locomotion.training.model_based.command import make_trainer
from quadruped_locomotion.training.model_based.recorded import recorded_runs
from quadruped_locomotion.training.request import WalkRequest
from quadruped_locomotion.world import build_world, true_motion

from launching import Launch

TINY = {"seconds": 3, "round": 1, "updates": 3, "final_updates": 5, "planning": {"sampling": {"samples": 16}}}


def command(*words):
    return json.loads(CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False).stdout)


class Loop:
    """The graph's objects without ROS. Requests and plans pass through their messages."""

    def __init__(self):
        config = configure({"robot": "minitaur", "method": "model-based"})
        self.robot = robot = load_quadruped(config)
        self.world, self.estimator, self.shaper = build_world(config), Estimator(robot), CommandShaper(config)
        self.policy = load_policy("model-based", robot)
        self.controller, self.planner = self.policy.controller(robot, walk=True), self.policy.planner(0)
        self.command = self.shaper.limp
        self.world.enable()
        self.controller.stand_up()

    def run(self, seconds, plans=True, tracked=True):
        """Gives the distance covered along x."""
        start, slots, wire = self.world.data.qpos[0], self.robot.slots, self.controller.wire
        for _ in range(round(seconds * 500)):
            now = self.world.exchange(self.command)
            legs = Legs(stamp=now.stamp, foot_force=now.foot_force)
            legs.position[slots], legs.velocity[slots] = now.position, now.velocity
            if tracked and now.stamp % 20_000_000 == 0:
                self.policy.moved(Estimate(stamp=now.stamp, velocity=true_motion(self.world)[1][:3]))
            imu = Imu(**{name: getattr(now.imu, name) for name in Imu.dtype.names})
            asked, request = self.controller.update(legs, self.estimator.update(legs, imu))
            if request and plans:
                plan = self.planner.plan(wire.read_request(wire.write_request(request)))
                assert self.controller.set_plan(wire.read_plan(wire.write_plan(plan)))
            goals = asked.position[slots], asked.velocity[slots], asked.effort[slots]
            self.command = self.shaper.shape(*goals, GAIN_SETS[asked.gains], now)
        return self.world.data.qpos[0] - start


def test_each_generator_has_its_own_phase_and_lifts_its_leg_once_in_a_turn():
    settings, tempo = GeneratorSettings(frequency=2), np.zeros((1000, 4, 1)) + np.array([0, 0.5, -0.5, -1])[:, None]
    phases = advance_phases(settings, np.zeros(4), tempo)
    swing, extension = leg_motion(settings, phases)[..., 0].T
    assert not swing.any() and extension.min() == pytest.approx(-settings.lift, abs=0.01)
    assert (np.diff(1 * (extension < -0.4)) > 0).sum(axis=1).tolist() == [36, 54, 18, 0]


def test_a_plan_begins_exactly_where_its_request_ends_and_a_late_one_is_dropped():
    follower, taken, requests = Follower(PlanningSettings(), 3, 1, 0.0), [], {}

    def answer(step):
        return Plan(step, 100.0 * (step + REPLAN) + np.arange(HORIZON)[:, None], np.zeros((HORIZON, 4)))

    for step in range(60):
        action, request = follower.act(step, np.array([step]), 0.0, np.zeros(3))
        taken.append(action[0])
        if request:
            requests[step] = request
        if step in (3, 4, 12):
            assert follower.offer(answer(step // 4 * 4))
        if step == 12:
            assert not follower.offer(answer(8))
        if step == 16:
            assert not follower.offer(answer(16)._replace(actions=np.full((HORIZON, 1), np.nan)))
    assert taken[:20] == [0] * 4 + [*range(400, 404), *range(800, 808), *range(1600, 1604)]
    assert list(requests) == [0, 4, 8, 12, 16, 20, 24] and follower.lost
    for step in (4, 8, 12, 24):
        assert requests[step].states.ravel().tolist() == [step - 2, step - 1, step]
        assert requests[step].actions.ravel().tolist() == taken[step - 2 : step + REPLAN]


def test_it_obeys_a_velocity_stands_without_odometry_and_lies_down_without_plans():
    loop = Loop()
    assert loop.run(3.5) > 0.5
    loop.controller.set_velocity(-0.4, 0, 0, hold=2.5)
    loop.run(1.5)
    assert loop.run(1.0) < -0.2
    loop.run(1.2)
    assert abs(loop.run(0.2)) < 0.01 and loop.controller.mode == Mode.ACTIVE
    loop.controller.set_velocity(0.8, 0, 0, hold=100)
    assert loop.run(1.2) > 0.3
    loop.run(1.8, tracked=False)
    assert abs(loop.run(0.2, tracked=False)) < 0.02 and "ground_truth" in loop.controller.hindrance
    assert loop.run(1.2) > 0.3
    loop.run(0.6, plans=False)
    assert loop.controller.mode == Mode.LOWERING and loop.controller.planner_lost
    loop.run(1.6)
    assert loop.controller.mode == Mode.RESTING


@pytest.mark.parametrize(
    ("robot", "speed", "turn"),
    [("minitaur", 0.8, 0), ("minitaur", -0.5, 0), ("minitaur", 0.4, 0.5), ("go2", -0.5, 0.3)],
)
def test_one_model_walks_forwards_and_backwards_and_turns(robot, speed, turn, tmp_path):
    (tmp_path / "short.yaml").write_text("task: {steps: 200, yaw_scatter: 0}")
    words = "--robot", robot, "--policy", "model-based", "--episodes", 1, "--params", tmp_path / "short.yaml"
    figures = command("evaluate", *words, "--speed", speed, "--turn", turn)
    assert figures["falls"] == 0 and 0.6 < figures["mean_speed"] / speed < 1.3
    assert figures.get("mean_turn", 0) == pytest.approx(turn, abs=0.2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["evaluate", "--robot", "minitaur", "--policy", "model-based", "--speed", "9"], "beyond 1"),
        (["evaluate", "--robot", "minitaur", "--policy", "model-based", "--turn", "nan"], "beyond"),
        (["evaluate", "--robot", "minitaur", "--policy", "ars", "--turn", "0.3"], "are for model-based"),
        (["train", "model-based", "--seconds", "nan"], "seconds"),
        (["train", "model-based", "--robot", "sprawler"], "add up to 0.018 s"),
        (["train", "model-based", "--from-bag", "missing"], "missing"),
    ],
)
def test_bad_requests_are_refused(words, message):
    with pytest.raises(UserError, match=message):
        command(*words)


@pytest.mark.parametrize(("given", "speed"), [({}, 0.35), ({"task": {"speed": 0.6}}, 0.6)])
def test_a_model_is_evaluated_at_the_speed_that_it_was_trained_for(given, speed, tmp_path):
    file = PolicyFile.read(config_file("quadruped/policies/model-based-minitaur.safetensors"))
    file.info.details["task"]["speed"] = 0.35
    file.write(tmp_path / "policy.safetensors")
    task, policy = prepare(str(tmp_path), "minitaur", given)
    assert task.settings.speed == policy.wanted[0] == speed


def test_exploration_is_only_for_a_model():
    with pytest.raises(UserError, match="exploration:= is for"):
        preflight(configure({"method": "ars", "exploration": 0.1}))


def test_a_training_keeps_to_its_seconds_and_resumes_to_the_same_model(tmp_path):
    def train(folder, stop=False):
        trainer = make_trainer(WalkRequest("model-based", {"training": TINY}, 1, robot="minitaur"))
        with training_run(tmp_path / folder, "", {}) as run:
            trainer.train(run, lambda: setattr(run, "stopping", stop))
        assert trainer.steps == 166
        return PolicyFile.read(run.policy).arrays

    with pytest.raises(Interrupted):
        train("resumed", stop=True)
    whole = train("whole")
    np.testing.assert_equal(train("resumed"), whole)
    assert whole["layer2.weight"].any()


def test_planning_imports_no_learning_library():
    code = "import sys, quadruped_locomotion.nodes.model_planner; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_it_walks_through_the_nodes_and_their_recording_trains_a_model(tmp_path):
    bag, words = tmp_path / "bag", ("robot:=minitaur", "controller:=model-based", "clock:=lockstep", "processes:=one")
    with Launch(*words, "duration:=4", "exploration:=0.05", f"record:={bag}", robot="quadruped") as run:
        assert run.finish() == 0, run.log
    with AnyReader([bag]) as reader:
        truths, plans = (
            [
                reader.deserialize(payload, connection.msgtype)
                for connection, _, payload in reader.messages([c for c in reader.connections if c.topic == topic])
            ]
            for topic in ("/ground_truth", "/plan")
        )
    assert truths[-1].pose.pose.position.x > 0.8
    stamps = [plan.header.stamp.sec * 10**9 + plan.header.stamp.nanosec for plan in plans]
    assert set(np.diff([stamp for stamp in stamps if stamp])) == {72_000_000}

    # The shipped model, which never saw a recording, must explain this one.
    robot = load_quadruped(configure({"robot": "minitaur", "method": "model-based"}))
    frames, model = recorded_runs(bag, robot)[0][-50:], load_policy("model-based", robot).model
    errors = [
        model.predict(part[:4, :16], part[:3, 16:], part[3:-1, 16:, None])[..., 0] - part[4:, :16]
        for part in np.split(frames, 5)
    ]
    assert np.std(errors) < 0.5 * frames[:, :16].std(axis=0).mean()

    (tmp_path / "short.yaml").write_text("training: {bag_rounds: 2, final_updates: 20}")
    words = "--robot", "minitaur", "--from-bag", bag, "--params", tmp_path / "short.yaml", "--out", tmp_path / "run"
    figures = command("train", "model-based", *words)
    assert 2 < figures["robot_seconds"] < 3 and load_policy(figures["policy"], robot).needs_planner
    with pytest.raises(UserError, match=r"no measurements of the joints|recording of the minitaur"):
        command("train", "model-based", "--robot", "go2", "--from-bag", bag)
