"""A misspelt name is an error that suggests the right one, also where the command has no use for the setting."""

import subprocess
import sys
from pathlib import Path

import pytest

from athletic import cli
from athletic.errors import UserError
from athletic.paths import config_file
from double_pendulum_control import config as pendulum
from quadruped_locomotion import config as quadruped

SCORE, IDENTIFY = "pendulum score run.csv --robot acrobot --rules 2023 --params ", "pendulum identify run.csv --params "
PENDULUM = [SCORE, IDENTIFY, "pendulum run --params ", "launch pendulum params:="]
QUADRUPED = [
    "quadruped run --params ",
    "quadruped evaluate --policy ars --params ",
    "quadruped evaluate --policy blind --task stones --params ",
    "launch quadruped params:=",
]
CASES = [
    *((command, "training: {stpes: 5}", "steps") for command in PENDULUM + QUADRUPED),
    *((command, "trainig: {steps: 5}", "training") for command in PENDULUM + QUADRUPED),
    *((command, "modle: {m2: 0.4}", "model") for command in (SCORE, IDENTIFY)),
    (SCORE, "safety: {damping_tmie: 1}", "damping_time"),
    (SCORE, "joints: {elbo: {max_speed: 1}}", "elbow"),
    (SCORE, "training: {task: {spread: {lga: 0}}}", "lag"),
    (QUADRUPED[1], "training: {v2-t: {nosie: 0.1}}", "noise"),
    (QUADRUPED[0], "gains: {wlak: {kp: 30, kd: 1}}", "walk"),
    (QUADRUPED[0], "gaits: {trto: {period: 0.4}}", "trot"),
    (QUADRUPED[0], "cameras: {frnot: {angles: [0, 50, 0]}}", "front"),
    (f"biped walk --gait {config_file('biped/default-gait.json')} --params ", "gains: {pid: {kp: 1, kd: 1}}", "pd"),
]


@pytest.mark.parametrize(("command", "text", "meant"), CASES)
def test_the_right_name_is_suggested(tmp_path, monkeypatch, command, text, meant):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    Path("mine.yaml").write_text(text)
    with pytest.raises(UserError, match=f"Did you mean '{meant}'"):
        cli.build()(f"{command}mine.yaml".split(), standalone_mode=False)


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("contoller:=", "Did you mean 'controller'"),
        ("joints.elbow.max_torque:=", "has no value"),
        ("ros2_control.joints.elbo:=joint2", "Did you mean 'elbow'"),
    ],
)
def test_an_argument_that_would_have_no_effect_is_checked_too(tmp_path, monkeypatch, argument, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=cause):
        cli.build()(["launch", "pendulum", "robot:=", argument], standalone_mode=False)


@pytest.mark.parametrize(
    ("robot", "training"),
    [
        (pendulum, {"Steps": 5, "polish": {"jobs": 1}, "task": {"torque": 2, "spread": {"lag": 0}}}),
        (quadruped, {"form": "images", "unroll": 2, "V1": {"noise": 1}, "reward": {"aim": 1}, "model": {"batch": 8}}),
    ],
)
def test_the_section_of_any_learner_changes_nothing_in_a_launch(robot, training):
    assert robot.configure({"training": training}) == robot.configure({})


def test_a_complete_new_gait_is_no_misspelling():
    trot = quadruped.configure().gaits["trot"]
    assert quadruped.configure({"gaits": {"trot2": trot.model_dump()}}).gaits["trot2"] == trot


def test_the_section_is_checked_without_the_libraries_for_training():
    code = "import sys; sys.modules.update(torch=None, gymnasium=None, tensorboardX=None)\n"
    code += "import double_pendulum_control.training.settings, quadruped_locomotion.training.settings"
    subprocess.run([sys.executable, "-c", code], check=True)
