"""SAC on a quadruped: what it observes and earns, its policies, and training through the graph."""

import json
import os
import signal
import subprocess
from contextlib import closing
from dataclasses import replace

import numpy as np
import psutil
import pytest
from policy_loop import Loop
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.learning import storage
from athletic.learning.journal import Journal
from athletic.learning.policy_file import PolicyFile
from athletic.paths import config_file
from quadruped_locomotion.cli import app
from quadruped_locomotion.learned import trainee
from quadruped_locomotion.learned.history import HEADING, PITCH, ROLL
from quadruped_locomotion.learned.steps import Event, Joiner, Step
from quadruped_locomotion.learned.trainee import Explorer, Trainee
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.training.sac.experience import Experience
from quadruped_locomotion.training.sac.learner import Learner
from quadruped_locomotion.training.sac.recorded import recorded_steps
from quadruped_locomotion.training.sac.request import SacRequest
from quadruped_locomotion.training.sac.reward import forward_speed
from quadruped_locomotion.training.sac.simulation import SensedWalk
from quadruped_locomotion.training.walks import read_walks

from launching import ATHLETIC, DEADLINE

SMALL = {"task": {"steps": 50}, "training": {"hidden": [16], "critic_hidden": [16], "batch": 16, "random_steps": 20}}
MS = 1_000_000


def command(*words):
    return json.loads(CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False).stdout)


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("athletic.learning.curves.plot_curves", lambda *_: None)


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    return SacRequest("sac", SMALL, 0, tmp_path_factory.mktemp("sac"), on_robot=True)


@pytest.fixture(scope="module")
def weights(asked):
    with asked.run() as run, closing((learner := Learner(asked, run)).journal):
        return PolicyFile.unpack(learner.weights(), "")


def revised(weights, revision, **arrays):
    return replace(weights, arrays=weights.arrays | {"revision": np.array([revision])} | arrays).pack()


def test_an_observation_holds_the_truth_and_its_history(asked):
    walk = asked.walk
    environment, random = SensedWalk(walk, asked.policy()), np.random.default_rng(0)
    seen = [environment.reset(seed=1)[0], *(environment.step(random.uniform(-1, 1, 12))[0] for _ in range(6))]
    data, kept = walk.arena.data, slice(ROLL, ROLL + 26)
    attitude = Rotation.from_quat(np.roll(data.qpos[3:7], -1))
    np.testing.assert_allclose(seen[-1][[ROLL, PITCH, HEADING]] / 2, attitude.as_euler("xyz"), atol=0.01)
    angles = walk.interface.stance + np.tile([0.12, 0.3, 0.3], 4) * seen[-1][PITCH + 1 :][:12]
    np.testing.assert_allclose(angles, data.qpos[7:], atol=0.005)
    np.testing.assert_array_equal(seen[-1][-52:], np.concatenate([seen[-2][kept], seen[-3][kept]]))
    np.testing.assert_array_equal(seen[0][-52:], np.tile(seen[0][kept], 2))
    assert forward_speed(seen[-1], attitude.inv().apply([0.7, 2, -1])) == pytest.approx(0.7, abs=0.03)


def test_the_reward_peaks_at_the_aim_and_prefers_a_lifted_foot(asked):
    level, action = np.zeros(asked.observations, np.float32), np.zeros(12)

    def earned(speed, before=level, after=level, fell=False):
        return asked.reward(before, action, after, np.array([speed, 0, 0]), fell)

    assert [earned(0), earned(0.5), earned(1), earned(1.5)] == pytest.approx([0, 0.5, 1, 0.5])
    assert earned(0, fell=True) == -10
    swings = []
    for knee in (0, -1):
        before, after = level.copy(), level.copy()
        before[PITCH + 2 : PITCH + 4], after[PITCH + 2 : PITCH + 4] = (0.3, knee), (-0.3, knee)
        swings.append(earned(1, before, after))
    assert swings[0] < 0.3 and swings[1] > 0.7


@pytest.mark.parametrize("period", [2, 30, 100])
def test_steps_wait_for_the_odometry_and_get_its_mean(period):
    """The velocity equals the time, so its mean is the middle of the step. Nothing is heard from 1 s to 1.5 s."""
    joiner, joined = Joiner(), []
    for time in range(40, 2000, 40):
        joiner.decided(Step(time * MS, Event.FOLLOWS if time > 40 else Event.BEGINS, np.zeros(1), np.zeros(1)))
    for time in [*range(0, 1001, period), *range(1500, 2100, period)]:
        joiner.moved(time * MS, np.full(3, time))
        joiner.moved((time - 1) * MS, np.full(3, -1))
        joined += joiner.joined()
        assert not joined or joined[-1].stamp <= time * MS
    assert len(joined) == 49
    for step in joined[1:]:
        time = step.stamp // MS
        if time < 1000 or time > 1540:
            assert step.event == Event.FOLLOWS and step.velocity == pytest.approx(time - 20)
        elif time > 1000:
            assert step.event == Event.BEGINS


@pytest.mark.parametrize("wrong", [10**18, 0])
def test_one_wrong_stamp_costs_one_step_at_most(wrong):
    joiner, events = Joiner(), []
    for time in range(1000, 2000, 20):
        joiner.moved(wrong if time == 1500 else time * MS, np.ones(3))
        if time % 40 == 0:
            joiner.decided(Step(time * MS, Event.FOLLOWS, np.zeros(1), np.zeros(1)))
        events += [step.event for step in joiner.joined()]
    assert len(events) == 25 and events[1:].count(Event.BEGINS) <= 1


def test_no_transition_spans_a_fall_or_a_beginning(asked):
    experience = Experience(asked.settings, lambda *_: 1.0)
    events = [Event({"b": 0, ".": 1, "F": 2}[letter]) for letter in "b....b..Fb.bbbbb"]
    found = [experience.add(Step(0, event, np.array([n]), np.zeros(1))) for n, event in enumerate(events)]
    rows = [(one.observation.item(), one.following.item(), one.discount.item()) for one in found if one and one[0].size]
    g = asked.settings.discount
    expected = [(0, 3, g**3), (1, 4, g**3), (2, 4, g**2), (3, 4, g), (5, 8, 0), (6, 8, 0), (7, 8, 0), (9, 10, g)]
    np.testing.assert_allclose(rows, expected)


def test_a_restarted_learner_has_each_step_once(tmp_path):
    asked, random = SacRequest("sac", SMALL, 0, tmp_path, on_robot=True), np.random.default_rng(0)
    steps = [
        Step(n, Event.FOLLOWS, random.random(asked.observations, np.float32), random.random(12)) for n in range(60)
    ]

    def feed(numbers):
        with asked.run() as run, closing((learner := Learner(asked, run)).journal):
            for number in numbers:
                learner.add(steps[number], 7, number)
            while learner.learn():
                pass
            run.checkpoint(learner.saved, now=True)
            return learner

    first = feed(range(40))
    with (tmp_path / "steps.journal").open("ab") as journal:
        journal.write(b"half a row")
    assert (feed([]).agent.actor.parameters == first.agent.actor.parameters).all()
    second = feed(range(60))
    assert (second.steps, second.lost, second.agent.updates > first.agent.updates > 0) == (59, 0, True)
    replayed = second.replay.state()["rows"][:, : asked.observations]
    np.testing.assert_array_equal(replayed, [step.observation for step in steps[:56]])
    with pytest.raises(ValueError, match="another size"):
        second.add(steps[0]._replace(action=np.zeros(8)), 7, 60)
    with pytest.raises(UserError, match="for another training"):
        Journal(tmp_path / "steps.journal", 5)


def test_unfit_weights_are_refused_and_the_old_ones_stay(go2, weights, monkeypatch):
    explorer, sound = Explorer(go2, 0, print), revised(weights, 5)
    assert "no learner" in explorer.hindrance(0)
    explorer.adopt(sound)
    network, description = explorer.network, weights.info.model_dump()
    unfit = {
        "damaged": sound[:-9],
        "checksum": sound[:-1] + bytes([sound[-1] ^ 1]),
        "NaN": storage.pack_arrays("policy", weights.arrays | {"layer0.bias": np.full(16, np.nan)}, description),
        "older than 5": revised(weights, 4),
        "another action layout": storage.pack_arrays("policy", weights.arrays, description | {"action": []}),
        "another rate, history": revised(weights, 6, **{"layer0.weight": np.zeros((16, 45))}),
        "not for the go2": config_file("quadruped/policies/sac-minitaur.safetensors").read_bytes(),
        "not the weights": config_file("quadruped/policies/sac-go2.safetensors").read_bytes(),
    }
    with monkeypatch.context() as newer:
        newer.setattr(storage, "FORMAT_VERSION", 2)
        unfit["format version 2"] = revised(weights, 6)
    for cause, content in unfit.items():
        with pytest.raises(UserError, match=cause):
            explorer.adopt(content)
    assert explorer.network is network and not explorer.hindrance(0)


def test_a_fall_or_a_silent_learner_pauses_until_resumed(go2, weights, monkeypatch):
    steps = []
    explorer = Explorer(go2, 0, steps.append)
    loop = Loop(lambda robot: Trainee(robot, explorer, walk=False))
    controller = loop.controller
    with pytest.raises(UserError, match="no learner"):
        controller.resume()
    explorer.adopt(revised(weights, 0))
    loop.run(2.1)
    assert not steps and controller.status == "paused"
    monkeypatch.setattr(trainee, "MAX_UNHEARD", 10)
    controller.resume()
    loop.run(1.5)
    explorer.adopt(revised(weights, 10))
    loop.run(0.6)
    assert len(steps) == 10 and controller.status.startswith("halted: the learner")
    assert 0.25 < np.abs(loop.targets[-1050:] - go2.body.stance).max() <= 0.3
    controller.resume()
    loop.world.push((0, 1500, 0), 0.1)
    loop.run(0.6)
    assert (controller.mode, controller.status, steps[-1].event) == (Mode.FALLEN, "paused after a fall", Event.FELL)


def test_only_resume_starts_it_again(go2, weights):
    steps = []
    explorer = Explorer(go2, 0, steps.append)
    explorer.adopt(revised(weights, 0))
    loop = Loop(lambda robot: Trainee(robot, explorer, walk=True))
    controller = loop.controller
    explorer.needs_odometry = True
    loop.run(1.7)
    explorer.needs_odometry = False
    loop.run(0.5)
    assert not steps and controller.status.startswith("halted")
    for stop in (controller.pause, lambda: controller.set_velocity(0, 0, 0), controller.lie_down):
        controller.resume()
        stop()
        controller.stand_up()
        controller.set_velocity(0.5, 0, 0)
        loop.run(0.05)
        assert not steps and controller.status == "paused"
    controller.resume()
    loop.run(0.05)
    assert steps


def test_lying_down_while_rising_cancels_the_walk():
    loop = Loop(method="sac")
    loop.run(0.1)
    loop.controller.lie_down()
    loop.controller.stand_up()
    loop.run(2.1)
    assert loop.controller.mode == Mode.ACTIVE and not loop.controller.state.stepping


def test_a_policy_stands_without_its_odometry():
    loop = Loop(method="sac", odometry_topic="mocap/go2")
    loop.run(2.1)
    assert loop.run(0.5) < 0.02 and "mocap/go2 has no Odometry" in loop.controller.hindrance


def test_the_shipped_policies_walk():
    for robot in ("go2", "minitaur"):
        figures = command("evaluate", "--robot", robot, "--policy", "sac", "--episodes", 2)
        assert figures["success_rate"] == 1 and figures["falls"] == 0
    assert Loop(method="sac").run(4) > 1.2


def test_it_trains_through_the_graph_past_a_fall_and_a_killed_learner(asked, tmp_path):
    params, out, bag = tmp_path / "small.yaml", tmp_path / "out", tmp_path / "bag"
    params.write_text(json.dumps(SMALL | {"simulation": {"push": {"force": [0, 900, 0], "start": 5}}}))
    launch = "clock:=lockstep", "processes:=one", "namespace:=lab", "safety.damping_time:=0.1", f"record:={bag}"
    words = "quadruped", "train", "sac", "--on-robot", "--params", params, "--steps", 130, "--out", out, "--json"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["timeout", str(DEADLINE), ATHLETIC, *map(str, words), *launch], **pipes) as run:
        learner = int(next(line for line in run.stderr if "The learner is process" in line).split()[-1])
        next(line for line in run.stderr if "paused after a fall" in line)
        assert psutil.Process(learner).parent().ppid() == run.pid
        os.kill(learner, signal.SIGKILL)
        printed, log = run.communicate()
    assert run.returncode == 0 and "started again" in log, log
    figures = json.loads(printed)
    assert figures["steps"] >= 130 and figures["training_falls"] >= 1 and figures["lost_steps"] == 0

    # The recording, which knows nothing of the decisions, gives the same steps as the journal.
    with closing(Journal(out / "steps.journal", 7 + 12 + asked.observations)) as journal:
        rows = {round(row[2] * 1000): row for row in journal.earlier if row[3] == Event.FOLLOWS}
    walks = list(read_walks(bag, asked.walk.robot))
    steps = [step for walk in walks for step in recorded_steps(walk, asked.walk.robot, asked.settings)]
    pairs = [
        (step, rows[step.stamp // MS]) for step in steps if step.event == Event.FOLLOWS and step.stamp // MS in rows
    ]
    assert walks[0].fell and len(pairs) > 100
    for step, row in pairs:
        np.testing.assert_allclose([*step.velocity, *step.observation[1:45]], [*row[4:7], *row[20:64]], atol=1e-4)

    words = "train", "sac", "--params", params, "--steps", 40, "--crossq", "--from-bag", bag, "--out", tmp_path / "more"
    assert command(*words)["recorded_transitions"] > 130
    with pytest.raises(UserError, match="no messages on /lab/mocap"):
        SacRequest("sac", {"odometry_topic": "mocap"}, 0, bags=[bag])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["clock:=lockstep"], "needs --on-robot"),
        (["--on-robot", "controller:=ars"], "leave out controller:="),
        (["--on-robot", "training.histroy:=1"], "Did you mean 'history'"),
        (["--learner-only", "odometry_topic:=no topic"], "odometry_topic"),
    ],
)
def test_mistakes_are_named(words, message):
    with pytest.raises(UserError, match=message):
        command("train", "sac", *words)
