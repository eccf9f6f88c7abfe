import re
from pathlib import Path

import pytest

from athletic.errors import UserError
from athletic.ros.planning import parse_arguments
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.config import configure
from double_pendulum_control.controllers import controller_class
from double_pendulum_control.nodes import preflight


def resolve(*arguments):
    config = configure(parse_arguments(arguments))
    preflight(config)
    return config


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("robt:=acrobot", "Did you mean 'robot'"),
        ("robot:=cartpole", "robot: Input should be 'acrobot' or 'pendubot'"),
        ("robot=acrobot", "name:=value"),
        ("controller:=tvlq", "Did you mean 'tvlqr'"),
        ("controller:=nowhere.module:Class", "No module named 'nowhere'"),
        ("controller:=~no-such-user/up.safetensors", "~no-such-user/up.safetensors"),
        ("controller:=pathlib:Path", "no method reset"),
        ("duration:=-1", "duration"),
        ("duration:=nan", "duration"),
        ("model.m2:=heavy", "model.m2"),
        ("model.m2:=3", "no valid mass matrix"),
        ("model:=3", "model must hold names"),
        ("joints.knee.max_speed:=3", "unknown joint 'knee'"),
        ("joints.elbow.max_torque:=0", "drives the acrobot"),
        ("namespace:=my-lab", "namespace"),
        ("params:=missing.yaml", "no such parameter file"),
        ("hardware:=emulated clock:=lockstep", "needs hardware:=sim"),
        ("hardware:=can arm:=true", "drive_timeout is not set"),
        ("hardware:=ros2_control arm:=true", "drive_timeout is not set"),
        ("hardware:=can joints.elbow.max_position:=12.566", "position limits must lie inside"),
        ("hardware:=can can.motors.elbow.type:=AK80-6-V1.1 joints.elbow.max_speed:=25", "max_speed must lie inside"),
        ("hardware:=can can.motors.elbow.type:=AK80-6", "name the firmware too"),
        ("hardware:=can can.motors.elbow.id:=1", "same id"),
        ("gains.stiff.kp:=[1,2,3] gains.stiff.kd:=1", "each of the 2 joints"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(UserError, match=re.escape(message)):
        resolve(*arguments.split())


@pytest.mark.parametrize(
    "text",
    [
        b"robot: pendubot\nrules: 2024\nmodel: {m2: 0.5, I2: 0.05}\n",
        b"\xef\xbb\xbfRobot: Pendubot\r\n\r\nRULES: '2024'\r\nModel:\r\n  M2: 5e-1\r\n  i2: 0.05\r\nsafety:\r\n",
        "robot: pendubot\nrules: 2024\nmodel: {m2: 0.5, I2: 0.05}\n".encode("utf-16"),
        b"robot: pendubot\nrules: 2024\nmodel.m2: 0.5\nmodel.I2: 0.05\nnamespace:\n",
        b"/**:\n  ros__parameters:\n    robot: pendubot\n    rules: '2024'\n    model: {m2: 0.5, I2: 0.05}\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (path := tmp_path / "mine.yaml").write_bytes(text)
    assert resolve(f"params:={path}") == resolve("robot:=pendubot", "rules:=2024", "model.m2:=0.5", "model.I2:=0.05")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no parameters"),
        ("model:\n\tm1: 1", "not valid YAML"),
        ("model: {m1: 1}\nmodel: {m2: 1}", "given twice"),
        ("hardware: can\nArm: true\nsafety: {drive_timeout: 0.1}", "cannot home or arm"),
        ("policy: {ros__parameters: {robot: acrobot}}", "share one set"),
        ("a: &a [*a]", "at most"),
        ("#" * 300_000, "at most 0.256 MB"),
    ],
    ids=["empty", "tab", "twice", "arming", "per node", "endless", "large"],
)
def test_bad_files(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        resolve(f"params:={path}")


def test_defaults_are_safe():
    assert resolve().hardware == "sim"
    real = resolve("hardware:=can")
    assert (real.arm, real.home, real.per_joint("max_torque").tolist()) == (False, False, [0.5, 6.0])


def test_options_get_their_types():
    options = resolve("options.on:=False", "options.gain:=1e-3", "options.n:=3", "options.name:=e").options
    assert options == {"on": False, "gain": 0.001, "n": 3, "name": "e"}


def test_the_plant_follows_the_model_unless_it_is_given():
    assert resolve("model.m1:=0.7").plant.m1 == 0.7
    assert resolve("model.m1:=0.7", "plant.m2:=0.5").plant.m1 == resolve().model.m1


@pytest.mark.parametrize("hardware", ["sim", "emulated", "can"])
def test_nodes_get_the_configuration_that_was_checked(hardware):
    config = resolve(f"hardware:={hardware}", "model.m1:=0.7", "plant.m2:=0.5")
    assert configure(config.model_dump(mode="json")) == config


def test_a_controller_is_found_in_the_home_folder(monkeypatch):
    monkeypatch.setenv("HOME", str(Path(__file__).parents[2]))
    assert controller_class("~/examples/pump.py:Pump").__name__ == "Pump"


def test_the_example_controller_takes_its_options():
    path = Path(__file__).parents[2] / "examples" / "pump.py"
    run = run_episode(resolve(f"controller:={path}:Pump", "options.gain:=0.4"))
    assert abs(run.torque).max() == pytest.approx(0.4, rel=0.01)
