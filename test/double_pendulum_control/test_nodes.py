"""The real graph, started by `athletic launch`. Time is simulated, or no limit on it is near."""

import shutil
import signal
import subprocess

import numpy as np
import psutil
import pytest
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from athletic.ros.node import LATCHED
from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.config import configure
from double_pendulum_control.trajectory import read_trajectory

from launching import DEADLINE, Launch, athletic, athletic_json, call, receive

BROKEN = """
import time
class Broken:
    def __init__(self, config):
        self.how = config.options["how"]
    def reset(self):
        pass
    def torque(self, seconds, state):
        while seconds > 0.1 and self.how == "freeze":
            time.sleep(1)
        return [0.0, 1 / 0 if seconds > 0.1 and self.how == "raise" else 0.1]
"""


@pytest.mark.parametrize(("robot", "processes", "namespace"), [("acrobot", "many", ""), ("pendubot", "one", "lab/a")])
def test_lockstep_through_the_nodes_equals_the_run_without_ros(tmp_path, robot, processes, namespace):
    arguments = [f"robot:={robot}", f"processes:={processes}", f"namespace:={namespace}", f"record:={tmp_path}"]
    with Launch(*arguments, "clock:=lockstep", "duration:=10") as launch:
        assert launch.finish() == 0, launch.log
    recorded, direct = read_trajectory(tmp_path), run_episode(configure({"robot": robot}))
    for field in ("time", "state", "torque"):
        np.testing.assert_allclose(getattr(recorded, field), getattr(direct, field), rtol=0, atol=1e-9)
    assert athletic_json("pendulum", "score", tmp_path)["score"] > 0.85
    topics = athletic_json("bag", "info", tmp_path)["topics"]
    assert topics[f"/{namespace}/active_controller".replace("//", "/")]["count"] >= 2


def test_ctrl_c_and_what_other_tools_see(tmp_path, ros):
    with Launch("clock:=lockstep", f"record:={tmp_path}", f"domain:={ros.domain}") as launch:
        launch.wait_for("armed")
        assert "<robot" in receive(ros, String, "robot_description", LATCHED).data
        receive(ros, String, "active_controller", LATCHED, lambda name: name.data == "lqr")
        links = receive(ros, MarkerArray, "markers", 1).markers[0]
        assert links.points[2].z > 0.45
        answer = call(ros, "policy/get_parameters", GetParameters, names=["model.l1"])
        assert answer.values[0].double_value == 0.2
        for node in launch.nodes.values():
            assert {connection.laddr.ip for connection in node.net_connections()} == {"127.0.0.1"}
        launch.process.send_signal(signal.SIGINT)
        assert launch.finish() == 0, launch.log
    assert len(launch.nodes) == 6
    assert athletic("bag", "info", tmp_path).stderr == ""
    assert len(read_trajectory(tmp_path).time) > 500


def test_observers_may_die_but_control_nodes_may_not(tmp_path):
    with Launch("clock:=lockstep", f"record:={tmp_path}") as launch:
        launch.wait_for("armed")
        for name in ("recorder", "visualiser"):
            launch.nodes[name].kill()
            launch.wait_for(f"the {name} node was killed by SIGKILL; the robot carries on")
        assert launch.nodes["hardware"].status() != psutil.STATUS_ZOMBIE
        launch.nodes["estimator"].kill()
        assert launch.finish() == 1
    assert launch.log.endswith("error: the estimator node was killed by SIGKILL\n")


def test_nodes_do_not_outlive_their_runner():
    with Launch("clock:=lockstep", "record:=none", "processes:=one") as launch:
        launch.wait_for("armed")
        launch.process.kill()
        assert launch.finish() == -signal.SIGKILL


@pytest.mark.parametrize(
    ("how", "processes", "message"),
    [
        ("raise", "one", "the policy node failed: division by zero"),
        ("freeze", "one", "the hardware node stopped the robot: stale command"),
        ("freeze", "many", "the hardware node stopped the robot: stale command"),
    ],
)
def test_a_broken_controller_ends_the_run(tmp_path, how, processes, message):
    (path := tmp_path / "broken.py").write_text(BROKEN)
    arguments = [f"controller:={path}:Broken", f"options.how:={how}", f"processes:={processes}", "record:=none"]
    with Launch(
        *arguments,
        "duration:=5",
        "safety.lockstep_timeout:=2",
        "safety.command_timeout:=2",
        "safety.damping_time:=0.1",
        "priority:=0",
    ) as launch:
        assert launch.finish() == 1
    assert message in launch.log.splitlines()[-1]


def test_ctrl_c_while_the_nodes_start_is_clean(tmp_path):
    with Launch(f"record:={tmp_path / 'bag'}", "priority:=0") as launch:
        launch.wait_for("Recording to")
        while len(psutil.Process(launch.process.pid).children()) < 6:
            assert launch.process.poll() is None
        launch.process.send_signal(signal.SIGINT)
        assert launch.finish() == 0, launch.log
    assert "Traceback" not in launch.log


def test_a_launch_that_never_comes_up_can_be_repeated(tmp_path):
    arguments = ["joints.elbow.max_torque:=0.01", "clock:=lockstep", f"record:={tmp_path / 'bag'}"]
    with Launch(*arguments) as launch:
        assert launch.finish() == 1
    assert "the policy node failed: found no swing-up" in launch.log
    assert not (tmp_path / "bag").exists()


@pytest.mark.skipif(not shutil.which("ros2"), reason="needs a sourced workspace with athletic in it")
@pytest.mark.parametrize(
    ("argument", "status"), [("robot:=pendubot", 0), ("robt:=x", 1), ("joints.elbow.max_speed:=1", 1)]
)
def test_ros2_launch(argument, status):
    command = ["ros2", "launch", "athletic", "pendulum.launch.py", "clock:=lockstep", "duration:=1", "record:=none"]
    assert subprocess.run([*command, argument], timeout=DEADLINE).returncode == status


@pytest.mark.parametrize(
    ("robot", "typed", "meant"), [("pendulum", "parms", "params"), ("quadruped", "levle", "level")]
)
def test_a_misspelt_argument_that_is_no_setting_is_suggested_too(robot, typed, meant):
    assert f"Did you mean {meant!r}?" in athletic("launch", robot, f"{typed}:=x").stderr


def test_a_mistake_gives_one_line_and_starts_nothing(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for argument in ("controller:=nonsense", f"record:={tmp_path}"):
        result = athletic("launch", "pendulum", argument, cwd=tmp_path)
        assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
