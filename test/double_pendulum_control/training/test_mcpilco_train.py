import json
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.ros.planning import parse_arguments
from double_pendulum_control.config import configure
from double_pendulum_control.controllers.forms.radial import Radial
from double_pendulum_control.controllers.policy_files import load_policy
from double_pendulum_control.plant import Plant, goal_error
from double_pendulum_control.training.cli import app
from double_pendulum_control.training.mcpilco.trials import simulated_trial

from launching import DEADLINE
from rig import Rig

DESCENTS = {"crowd": {"steps": 250}, "heat": {"steps": 100}, "polish": {"steps": 100}}
BRIEF = {
    "trials": 2,
    "random_seconds": 4,
    "trial_seconds": 3,
    "search": {"crowds": 1, **DESCENTS},
    "task": {"horizons": [1.0]},
}


def train(folder, *words, **given):
    (folder.parent / "given.yaml").write_text(json.dumps({"robot": "pendubot", "training": BRIEF} | given))
    words = ["mcpilco", *words, "--params", folder.parent / "given.yaml", "--out", folder, "--json"]
    return json.loads(CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout)


def balanced(state):
    return np.abs(goal_error(tuple(state))).max() < 0.3


def test_it_learns_to_swing_up_and_to_balance_a_robot_that_is_not_the_configured_one(tmp_path):
    figures = train(tmp_path / "run", plant={"m2": 0.45, "I2": 0.02, "I1": 0.04}, switch={"enabled": False})
    assert (figures["robot_seconds"], figures["trials"], figures["successful_trials"]) == (7.0, 2, 1)
    assert figures["score"] > 0.85
    assert (tmp_path / "run/curves.png").exists()


def test_a_recording_alone_gives_a_policy_whatever_model_is_configured(tmp_path, monkeypatch):
    config = configure({"robot": "pendubot", "controller": "excite"})
    simulated_trial(config, 4).write_csv(tmp_path / "run.csv")
    other = {"m1": 1.0, "m2": 0.3, "r1": 0.1, "r2": 0.1, "I1": 0.1, "I2": 0.05, "Ir": 1e-4, "b1": 0.1, "cf2": 0.1}
    with monkeypatch.context() as patch:
        patch.delattr(Plant, "__init__")
        for name, given in (("usual", {}), ("other", {"model": other, "plant": other})):
            figures = train(tmp_path / name, "--from-bag", tmp_path / "run.csv", **given)
    assert (figures["trials"], figures["robot_seconds"]) == (0, 4.0)
    usual, other = (PolicyFile.read(tmp_path / name / "policy.safetensors").arrays for name in ("usual", "other"))
    np.testing.assert_equal(usual, other)
    assert balanced(simulated_trial(config.model_copy(update={"controller": str(tmp_path / "usual")}), 3).state[-1])


def test_a_trial_through_the_graph_that_trips_keeps_its_data_and_is_not_repeated(tmp_path):
    """The elbow may turn too little for the random trial. A kill before the checkpoint leaves only the recording."""
    words = ("--on-robot", "clock:=lockstep", "processes:=one", "safety.damping_time:=0.01", "excite.torque:=0.5")
    given = {"training": BRIEF | {"trials": 1}, "joints": {"elbow": {"min_position": -12.0, "max_speed": 8.0}}}
    given["excite"] = {"speed": 1.0}
    figures = train(tmp_path / "run", *words, **given)
    assert 0.6 < figures["robot_seconds"] < 3.9
    (tmp_path / "run/checkpoint.safetensors").unlink()
    (tmp_path / "run/trials/1.yaml").unlink()
    assert train(tmp_path / "run", *words, **given)["robot_seconds"] == figures["robot_seconds"]
    assert not (tmp_path / "run/trials/1.yaml").exists()
    assert train(tmp_path / "offline", "--from-bag", tmp_path / "run/trials/1")["trials"] == 0


@pytest.mark.parametrize(
    ("words", "given", "message"),
    [
        (["hardware:=emulated"], {}, "needs --on-robot"),
        ([], {"hardware": "emulated"}, "add --on-robot"),
        (["--on-robot", "duration:=5"], {}, "leave out duration:=5"),
        (["--on-robot", "controller:=sac"], {}, "chooses its own controller"),
        (["--from-bag", "missing"], {}, "missing"),
        (["--device", "tpu"], {}, "unknown device"),
        ([], {"training": {"task": {"horizons": []}}}, "training.task.horizons"),
    ],
)
def test_mistakes_are_refused_before_a_folder_is_made(tmp_path, words, given, message):
    with pytest.raises(UserError, match=message):
        train(tmp_path / "run", *words, **given)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("word", ["arm:=true", "home:=true"])
def test_real_motors_never_start_without_the_operator(tmp_path, monkeypatch, word):
    monkeypatch.delattr("double_pendulum_control.training.mcpilco.graph.run_graph")
    with pytest.raises(UserError, match="each trial waits for you"):
        train(tmp_path / "run", "--on-robot", "hardware:=can", "safety.drive_timeout:=0.1", word)


def test_trials_on_real_motors_are_launched_unhomed_and_unarmed(tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr(
        "double_pendulum_control.training.mcpilco.graph.run_graph",
        lambda _, arguments: bool(launched.append(configure(parse_arguments(arguments)))),
    )
    with pytest.raises(UserError, match="the trial did not run"):
        train(tmp_path / "run", "--on-robot", "hardware:=can", "safety.drive_timeout:=0.1")
    (config,) = launched
    assert (config.hardware, config.home, config.arm, config.duration) == ("can", False, False, 4)
    assert config.joints == configure({"robot": "pendubot", "hardware": "can"}).joints


@pytest.mark.parametrize("robot", ["acrobot", "pendubot"])
def test_the_shipped_policies_swing_up_within_the_safety_limits(robot):
    run = simulated_trial(configure({"robot": robot, "controller": "mcpilco"}), 3)
    assert balanced(run.state[-1])
    assert balanced(Rig(robot=robot, controller="mcpilco").play(3)[0].state[-1])


def test_the_form_follows_its_formula_for_any_number_of_runs():
    arrays = load_policy(configure({"controller": "mcpilco"})).arrays
    random = np.random.default_rng(0)
    states = [np.pi, 0, 0, 0] + random.normal(size=(70, 4)) * np.geomspace(1e-3, 5, 70)[:, None]
    errors = np.array([goal_error(tuple(state)) for state in states])
    seen = np.hstack([np.sin(states[:, :2]), np.cos(states[:, :2]), states[:, 2:]])
    distances = (((seen[:, None] - arrays["centres"]) * arrays["scales"]) ** 2).sum(axis=2)
    total, linear = (1 - distances / 8).clip(0) ** 8 @ arrays["weights"], -errors @ arrays["gain"]
    share = 1 / (1 + np.linalg.norm(errors @ arrays["gate"].T, axis=1) ** 4)
    swing, hold = arrays["strength"] * total / np.hypot(1, total), linear / np.hypot(1, linear / arrays["limit"])
    np.testing.assert_allclose(Radial(arrays).torques(0, states), (1 - share) * swing + share * hold, atol=1e-4)

    for damage in ({"centres": arrays["centres"][1:]}, {"gain": arrays["gain"].astype("f4")}, {"limit": np.zeros(())}):
        with pytest.raises(UserError, match=next(iter(damage))):
            Radial.check(arrays | damage)


def test_a_policy_runs_without_torch():
    code = (
        "import sys; from double_pendulum_control.config import configure; "
        "from double_pendulum_control.policy import Policy; "
        "Policy(configure({'controller': 'mcpilco'})); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=DEADLINE).returncode == 0
