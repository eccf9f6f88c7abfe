"""The examples of docs/extending.md, run as that page says."""

import json
import os
import socket
import threading
from pathlib import Path

import numpy as np
import pytest

from athletic.recording.dataset import read_dataset

from launching import PATIENT, Launch, athletic

EXAMPLES = Path(__file__).parents[1] / "examples"
PUMP = f"controller:={EXAMPLES / 'pump.py'}:Pump"
UDP = ["hardware:=custom", f"custom.backend:={EXAMPLES / 'udp_motors.py'}:UdpMotors"]


def test_the_controller_pumps_energy_in(tmp_path):
    arguments = [PUMP, "robot:=pendubot", "options.gain:=0.4", "clock:=lockstep", "duration:=3"]
    with Launch(*arguments, f"record:={tmp_path / 'bag'}") as launch:
        assert launch.finish() == 0, launch.log
    swing = np.abs(read_dataset(tmp_path / "bag").measured["position"][:, 0])
    assert swing[-500:].max() > 0.3


class Board(threading.Thread):
    """Motors that stand still, and fall silent after 50 commands with torque."""

    def __init__(self):
        super().__init__(daemon=True)
        self.link = socket.socket(type=socket.SOCK_DGRAM)
        self.link.bind(("127.0.0.1", 0))
        self.requests = []
        self.start()

    def run(self):
        driven, verb = 0, ""
        while verb != "disable" or driven < 50:
            data, sender = self.link.recvfrom(4096)
            self.requests.append(request := json.loads(data))
            verb, driven = request["verb"], driven + any(request.get("effort", ()))
            if driven != 50 or any(request.get("kd", ())) or verb != "command":
                state = dict.fromkeys(("position", "velocity", "effort"), (0, 0))
                self.link.sendto(json.dumps({"number": request["number"], **state}).encode(), sender)


@pytest.mark.real_backend
def test_the_backend_is_behind_the_safety_layer(ros):
    board = Board()
    address = ["custom.options.host:=127.0.0.1", f"custom.options.port:={board.link.getsockname()[1]}"]
    operator = ["safety.drive_timeout:=3", "home:=true", "arm:=true", "duration:=100", "record:=none"]
    with board.link, Launch(*UDP, *address, PUMP, "options.gain:=1000", *PATIENT, *operator) as launch:
        assert launch.finish() == 1
        board.join(60)
    assert "the motor board does not answer" in launch.log
    assert [request["verb"] for request in board.requests if request["verb"] != "command"] == [
        "zero",
        "enable",
        "disable",
    ]
    commands = [request for request in board.requests if request["verb"] == "command"]
    assert max(command["effort"][1] for command in commands) == 6
    assert any(command["kd"] == [1, 1] for command in commands)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([*UDP, "arm:=true"], "drive_timeout is not set"),
        (UDP[1:], "go together"),
        ([UDP[0], f"custom.backend:={EXAMPLES / 'pump.py'}:Pump"], "is not a backend: it has no method now()"),
    ],
)
def test_a_backend_of_ones_own_is_refused_like_any_other(arguments, words):
    assert words in athletic("launch", "pendulum", "record:=none", *arguments).stderr


def test_the_robot_lifts_its_lever(tmp_path):
    # What pip would leave behind.
    entry = 'lever = "lever.graph:ROBOT"'
    assert f'[project.entry-points."athletic.robots"]\n{entry}' in (EXAMPLES / "lever" / "pyproject.toml").read_text()
    (record := tmp_path / "athletic_lever-0.1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: athletic-lever\nVersion: 0.1.0\n")
    (record / "entry_points.txt").write_text("[athletic.robots]\n" + entry.replace('"', ""))
    path = os.pathsep.join(filter(None, [str(tmp_path), str(EXAMPLES / "lever"), os.environ.get("PYTHONPATH")]))
    arguments = ["goal:=1.5", "clock:=lockstep", "duration:=2", f"record:={tmp_path / 'bag'}"]
    with Launch(*arguments, robot="lever", env=os.environ | {"PYTHONPATH": path}) as launch:
        assert launch.finish() == 0, launch.log
    assert read_dataset(tmp_path / "bag").measured["position"][-1, 0] == pytest.approx(1.5, abs=0.01)
