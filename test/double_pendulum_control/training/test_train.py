import json
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.learning.storage import read_arrays
from double_pendulum_control.config import configure
from double_pendulum_control.plant import Plant
from double_pendulum_control.training.off_policy import train
from double_pendulum_control.training.recorded import recorded_transitions
from double_pendulum_control.training.request import PendulumRequest
from double_pendulum_control.training.settings import DqnTraining, SacTraining
from double_pendulum_control.training.task import SwingUp, TaskSettings
from double_pendulum_control.trajectory import Trajectory

from launching import ATHLETIC, DEADLINE, athletic

BRIEF = {"steps": 320, "random_steps": 160, "hidden": [8], "polish": {"generations": 1, "episodes": 1}}


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    """Of a learned swing-up on the real mechanism, with its friction cancelled and a delay."""
    path = tmp_path_factory.mktemp("recording") / "bag"
    settings = ("robot:=pendubot", "rules:=2023-hardware", "controller:=sac", "sensors.delay:=0.006")
    result = athletic("launch", "pendulum", *settings, "clock:=lockstep", "duration:=1", f"record:={path}")
    assert result.returncode == 0, result.stderr
    return path


def test_a_recording_becomes_transitions_of_the_task(bag):
    asked = PendulumRequest("sac", {}, kind=SacTraining, bags=[bag])
    assert (asked.config.robot, asked.config.rules, asked.delays()) == ("pendubot", "2023-hardware", [0.006])
    task = SwingUp(asked.config, TaskSettings(), discrete=False)

    def states(features):
        return np.column_stack([*np.arctan2(features[:, [0, 2]], features[:, [1, 3]]).T, 8 * features[:, 6:8]])

    def miss(delays):
        """How far the task's plant, given a transition's action, ends from where the recording did [rad/s]."""
        seen, action, _, discount, following = recorded_transitions([bag], task, 0.9, delays)
        assert len(seen) > 300
        assert set(discount) == {0.9}
        predicted = states(seen).astype(float)
        task.move(np.tile(Plant(task.model).constants, (len(seen), 1)), predicted, action * task.torques)
        return np.abs(predicted - states(following))[:, 2:].mean()

    assert miss(asked.delays()) < min(0.1, miss([0.0]))


def test_recordings_that_do_not_suit_are_refused(bag, tmp_path):
    with pytest.raises(UserError, match="recording of another mechanism"):
        PendulumRequest("sac", {"rules": "2023"}, kind=SacTraining, bags=[bag])
    with pytest.raises(UserError, match="no training for the 2025 rules"):
        PendulumRequest("sac", {"rules": "2025"}, kind=SacTraining)
    task, time = SwingUp(configure(), TaskSettings(), discrete=False), np.arange(100) / 500
    for elbow, shoulder in ((5 + 0 * time, 0 * time), (0 * time, 1 + 0 * time), (200 * (time - 0.1), 0 * time)):
        Trajectory(time, np.zeros((100, 4)), np.column_stack([shoulder, elbow])).write_csv(tmp_path / "run.csv")
        with pytest.raises(UserError, match="torques that this policy could have chosen"):
            recorded_transitions([tmp_path / "run.csv"], task, 0.9, [0.0])


def test_recordings_start_the_replay(bag, tmp_path, capsys):
    asked = PendulumRequest("dqn", {"training": BRIEF}, out=tmp_path, kind=DqnTraining, bags=[bag])
    train(asked, as_json=True)
    figures = json.loads(capsys.readouterr().out)
    assert figures["recorded_transitions"] > 0
    info = PolicyFile.read(tmp_path / "policy.safetensors").info
    assert info.command == "athletic pendulum train dqn --robot pendubot --rules 2023-hardware --seed 0 --from-bag bag"
    first = (tmp_path / "policy.safetensors").read_bytes()
    train(asked, as_json=True)
    assert json.loads(capsys.readouterr().out)["score"] == figures["score"]
    assert len((tmp_path / "policy.safetensors").read_bytes()) == len(first)


def test_ctrl_c_saves_and_the_same_command_goes_on(tmp_path):
    (tmp_path / "small.yaml").write_text("training: {hidden: [8], critic_hidden: [8], random_steps: 100}")
    words = [
        "pendulum",
        "train",
        "sac",
        "--steps",
        10**9,
        "--params",
        tmp_path / "small.yaml",
        "--out",
        tmp_path / "run",
    ]
    steps = []
    for _ in range(2):
        with subprocess.Popen([ATHLETIC, *map(str, words)], stderr=subprocess.PIPE, text=True) as training:
            try:
                while training.poll() is None and not handles_ctrl_c(training.pid):
                    time.sleep(0.05)
                training.send_signal(signal.SIGTERM if steps else signal.SIGINT)
                assert "resumes it" in training.communicate(timeout=DEADLINE)[1]
            finally:
                training.kill()
        arrays, saved = read_arrays(tmp_path / "run/checkpoint.safetensors", "checkpoint")
        steps.append((saved["values"]["step"], arrays["replay.rows"]))
    (before, rows), (after, more_rows) = steps
    assert 0 < before < after
    np.testing.assert_array_equal(more_rows[: len(rows)], rows)


def handles_ctrl_c(pid):
    """A training handles SIGTERM too, which shows in the process's status."""
    with Path(f"/proc/{pid}/status").open() as status:
        caught = next(line for line in status if line.startswith("SigCgt"))
    return int(caught.split()[1], 16) >> (signal.SIGTERM - 1) & 1
