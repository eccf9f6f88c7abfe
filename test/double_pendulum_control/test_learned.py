import shlex
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.paths import config_file
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.benchmark.rules import RULES
from double_pendulum_control.benchmark.scoring import score
from double_pendulum_control.config import configure
from double_pendulum_control.controllers import check_controller
from double_pendulum_control.controllers.policy_files import load_policy
from double_pendulum_control.policy import Policy

from launching import athletic
from rig import Rig

POLICIES = config_file("pendulum/policies")
SOUND = POLICIES / "sac-acrobot-C.0.safetensors"


@pytest.mark.parametrize(
    ("controller", "robot", "least"),
    [("sac", "acrobot", 0.86), ("sac", "pendubot", 0.885), ("dqn", "acrobot", 0.8), ("dqn", "pendubot", 0.85)],
)
def test_shipped_policies_beat_the_published_ones_within_the_safety_limits(controller, robot, least):
    config = configure({"robot": robot, "controller": controller})
    run = run_episode(config)
    assert score(run, config.plant, RULES["2023"]).score >= least
    assert (np.abs(run.state).max(axis=0) < [12, 12, 20, 20]).all()


@pytest.mark.parametrize("robot", ["acrobot", "pendubot"])
def test_sac_swings_up_the_emulated_robot(robot):
    rig = Rig(robot=robot, controller="sac")
    run, _ = rig.play(4)
    assert not rig.supervisor.fault
    assert score(run, rig.config.plant, replace(RULES["2023-hardware"], duration=4)).criteria["swingup_time"] < 3


@pytest.mark.parametrize("path", sorted(POLICIES.iterdir()), ids=lambda path: path.stem)
def test_a_shipped_policy_says_how_it_was_made(path):
    info = PolicyFile.read(path).info
    assert path.name.startswith(f"{info.method}-{info.robot}-")
    assert shlex.split(info.command)[:6] == ["athletic", "pendulum", "train", info.method, "--robot", info.robot]
    assert f"--seed {info.seed}" in info.command


def test_no_policy_needs_torch():
    program = (
        "import sys; from double_pendulum_control.nodes.policy import Policy;"
        "from double_pendulum_control.config import configure;"
        "from double_pendulum_control.controllers import SHIPPED;"
        "[Policy(configure({'controller': name})) for name in SHIPPED];"
        "assert not {'torch', 'gymnasium'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("hardware", ["sim", "emulated"])
def test_a_name_means_the_nearest_mechanism(hardware):
    """An identified C.1 can be within the tolerance of C.0 too."""
    settings = {"controller": "sac", "hardware": hardware, "rules": "2023-hardware", "model": {"m2": 0.64}}
    assert load_policy(configure(settings)).info.details["rules"] == "2023-hardware"


def test_a_name_is_refused_where_it_could_mislead(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="not shipped for a mechanism with motors"):
        load_policy(configure({"controller": "dqn", "hardware": "emulated", "model": {"m2": 0.64}}))
    monkeypatch.chdir(tmp_path)
    PolicyFile.read(SOUND).write(tmp_path / "sac/policy.safetensors")
    with pytest.raises(UserError, match=r"give \./sac"):
        load_policy(configure({"controller": "sac"}))
    assert load_policy(configure({"controller": "./sac", "training": {"steps": 1}})).info.method == "sac"


def test_a_policy_runs_by_its_path_or_its_folder(tmp_path):
    (tmp_path / "policy.safetensors").write_bytes(SOUND.read_bytes())
    (tmp_path / "renamed").write_bytes(SOUND.read_bytes())
    state = np.array([1.0, -2.0, 3.0, 4.0])
    names = ("SAC", tmp_path, tmp_path / "policy.safetensors", tmp_path / "renamed")
    torques = {tuple(Policy(configure({"controller": str(name)})).torque(0, state)) for name in names}
    assert len(torques) == 1


@pytest.mark.parametrize(
    ("settings", "info", "arrays", "cause"),
    [
        ({"robot": "pendubot"}, {}, {}, "a policy for acrobot, not for the pendubot"),
        ({"rules": "2024"}, {}, {}, "another mechanism"),
        ({"hardware": "emulated"}, {}, {}, "another mechanism"),
        ({"model": {"gravity": 1.6}}, {}, {}, "another mechanism"),
        ({}, {"mechanism": {}}, {}, "mechanism.m1"),
        ({}, {"robot": "Pendulum-v1"}, {}, "a policy for Pendulum-v1"),
        ({}, {"form": "table"}, {}, "which the acrobot cannot run"),
        ({}, {"observation": ["q1"]}, {}, "another observation layout"),
        ({}, {"action": ["shoulder torque"]}, {}, "another action layout"),
        ({}, {}, {"layer1.weight": np.ones((64, 63))}, "layer 1 of the network"),
        ({}, {}, {"layer0.weight": np.ones((64, 3))}, "takes 3 inputs"),
        ({}, {}, {"torques": np.ones(9)}, "needs an array torques"),
    ],
)
def test_an_unfit_policy_is_refused(tmp_path, settings, info, arrays, cause):
    sound, path = PolicyFile.read(SOUND), tmp_path / "policy.safetensors"
    PolicyFile(sound.info.model_copy(update=info), sound.arrays | arrays).write(path)
    with pytest.raises(UserError, match=cause):
        check_controller(configure({"controller": str(path), **settings}))


def test_a_launch_refuses_a_damaged_policy_before_any_node_starts(tmp_path):
    (tmp_path / "policy.safetensors").write_bytes(SOUND.read_bytes()[:-100])
    result = athletic("launch", "pendulum", "controller:=policy.safetensors", "record:=bag", cwd=tmp_path)
    assert result.returncode
    assert result.stderr.startswith("error: policy.safetensors is damaged")
    assert not (tmp_path / "bag").exists()
