"""`athletic tune run` against a node in another process, on loopback."""

import json
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from athletic.recording.reader import Bag
from athletic.ros.isolation import free_domain, isolated_environment

pytest.importorskip("rclpy")

SPEED = {"motor.speed": {"min": 2, "max": 8}}
ORIGINAL = {"motor.speed": 1.0, "blades": 2}


@pytest.fixture
def fan():
    with free_domain() as domain:
        environment = isolated_environment(domain) | {"ROS_PYTHON_CHECK_FIELDS": "1"}
        command = [sys.executable, Path(__file__).with_name("fan_node.py")]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as node:
            yield environment, lambda: json.loads(node.stdout.readline())
            node.kill()


@pytest.fixture
def tune(fan, tmp_path):
    with ExitStack() as stack:

        def tune(parameters, **space):
            space |= {"node": "/room/fan", "parameters": parameters}
            (tmp_path / "space.yaml").write_text(yaml.safe_dump(space))
            command = [sys.executable, "-c", "from athletic.cli import main; main()", "tune", "run", "space.yaml"]
            command += ["--study", "fan.jsonl", "--comparisons", "1", "--blind", "0", "--json"]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(command, env=fan[0], cwd=tmp_path, **pipes))
            stack.callback(process.kill)
            return process

        yield tune


def client(process):
    root, secret = process.stderr.readline().removeprefix("Open ").strip().split("#")

    def call(command, **body):
        data = None if command == "view" else json.dumps(body).encode()
        headers = {"X-Secret": secret, "Content-Type": "application/json"}
        request = urllib.request.Request(f"{root}api/{command}", data, headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)

    return call


def at_rest(call):
    while (view := call("view"))["running"]:
        time.sleep(0.02)
    return view


def test_trials_are_set_recorded_stopped_and_undone_and_a_killed_study_resumes(fan, tune, tmp_path):
    heard, parameters = fan[1], SPEED | {"blades": {"min": 3, "max": 7, "integer": True}}
    process = tune(parameters, trial_seconds=0.5, record=["/room/speed"])
    call = client(process)
    view = call("view")
    a, b = (view["sides"][side]["action"] for side in "ab")
    call("go", turn=view["turn"], side="a")
    assert [heard(), heard()] == [pytest.approx(a), ORIGINAL]
    assert at_rest(call)["sides"]["a"]["outcome"] == "ran for 0.5 s"
    bag = Bag(tmp_path / "fan-trials/001a-1").scan()
    assert bag.counts["/room/speed"] and bag.parameters == a
    process.kill()
    process.wait()

    process = tune(parameters, trial_seconds=600, stop_service="/room/stop")
    call = client(process)
    assert call("go", turn=view["turn"], side="b")["sides"]["b"]["action"] == b == pytest.approx(heard())
    call("stop")
    assert sorted([heard(), heard()], key=str) == ["stop", ORIGINAL]
    at_rest(call)
    assert call("answer", turn=view["turn"], answer={"choice": "b"})["phase"] == "done"
    call("close")
    assert json.loads(process.communicate()[0])["best"] == b
    exported = yaml.safe_load((tmp_path / "fan-best.yaml").read_text())["/room/fan"]["ros__parameters"]
    assert exported == pytest.approx(b) and [type(exported[name]) for name in ORIGINAL] == [float, int]


def test_a_rejected_value_is_avoided_and_a_signal_restores_the_node(fan, tune):
    process, heard = tune({"blades": {"min": 12, "max": 14, "integer": True}}, trial_seconds=600), fan[1]
    call = client(process)
    view = call("view")
    side = next(side for side, state in view["sides"].items() if state["action"] == {"blades": 13})
    call("go", turn=view["turn"], side=side)
    view = at_rest(call)
    assert "unlucky" in view["notice"] and heard() == {"blades": 2}
    assert {state["action"]["blades"] for state in view["sides"].values()} == {12, 14}
    call("go", turn=view["turn"], side="a")
    assert heard() == view["sides"]["a"]["action"]
    process.send_signal(signal.SIGTERM)
    assert heard() == {"blades": 2}
    assert not json.loads(process.communicate()[0])["done"]


@pytest.mark.parametrize(("blades", "state"), [(20, "off"), (21, "jammed")])
def test_no_trial_runs_or_is_recorded_while_the_robot_is_not_ready(fan, tune, tmp_path, blades, state):
    ready = {"topic": "/room/state", "value": "on", "advice": "switch it on"}
    parameters = {"blades": {"min": 20, "max": 21, "integer": True}}
    process = tune(parameters, trial_seconds=600, stop_service="/room/stop", ready=ready)
    call = client(process)
    view = call("view")
    first, second = sorted("ab", key=lambda side: view["sides"][side]["action"]["blades"] != blades)
    call("go", turn=view["turn"], side=first)
    assert fan[1]() == {"blades": blades}
    if state == "off":
        call("stop")
    assert at_rest(call)["sides"][first]["outcome"].endswith("stopped" if state == "off" else "'jammed', not 'on'")
    call("close")
    process.wait()

    call = client(tune(parameters, ready=ready))
    call("go", turn=view["turn"], side=second)
    view = at_rest(call)
    assert view["notice"] == f"nothing was run, as /room/state says '{state}', not 'on'; switch it on"
    assert view["sides"][second]["outcome"] is None
    assert (tmp_path / "fan.jsonl").read_text().count('"trial"') == 1


def test_a_topic_that_cannot_tell_readiness_is_named(tune):
    errors = tune(SPEED, ready={"topic": "/room/speed", "value": "on"}).communicate()[1]
    assert "not std_msgs/msg/String" in errors and "Traceback" not in errors


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"motor.sped": {"min": 2, "max": 8}}, "Did you mean 'motor.speed'?"),
        ({"mass": {"min": 2, "max": 8}}, "read-only"),
        ({"motor.speed": {"min": 2, "max": 80}}, "only takes 0 to 10"),
    ],
)
def test_parameters_that_cannot_be_tuned_are_named(tune, tmp_path, parameters, message):
    errors = tune(parameters).communicate()[1]
    assert message in errors and "Traceback" not in errors
    assert not (tmp_path / "fan.jsonl").exists()
