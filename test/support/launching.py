"""Running the `athletic` command as a user does. Deadlines here only keep a broken test from hanging."""

import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import rclpy
from std_srvs.srv import Trigger

ATHLETIC = str(Path(sys.executable).with_name("athletic"))
DEADLINE = 180
PATIENT = ["safety.command_timeout:=10", "safety.reply_timeout:=2", "safety.damping_time:=0.2", "priority:=0"]
"""For runs in real time, so that a busy machine trips nothing."""


def athletic(*words, cwd=None):
    return subprocess.run([ATHLETIC, *map(str, words)], capture_output=True, text=True, cwd=cwd, timeout=DEADLINE)


def athletic_json(*words):
    result = athletic(*words, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


class Launch:
    """`athletic launch ROBOT ...`, with its log."""

    def __init__(self, *arguments, robot="pendulum", env=None):
        self.process = subprocess.Popen(
            [ATHLETIC, "launch", robot, *map(str, arguments)],
            stderr=subprocess.PIPE,
            text=True,
            env=(env or os.environ) | {"ROS_PYTHON_CHECK_FIELDS": "1"},
        )
        self.log, self.nodes, self._lines = "", {}, queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(psutil.NoSuchProcess):
            self._find_nodes()
        for process in (self.process, *self.nodes.values()):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    def _read(self):
        for line in self.process.stderr:
            self._lines.put(line)
        self._lines.put("")

    def _find_nodes(self):
        self.nodes |= {child.name(): child for child in psutil.Process(self.process.pid).children()}

    def wait_for(self, text):
        while line := self._lines.get(timeout=DEADLINE):
            self.log += line
            if text in line:
                with suppress(psutil.NoSuchProcess):
                    self._find_nodes()
                    addresses = {link.laddr.ip for node in self.nodes.values() for link in node.net_connections()}
                    # A Go2's link is bound to the loopback device instead, which test_unitree_protocol checks.
                    assert addresses <= {"127.0.0.1"} or "guard" in self.nodes, "a node listens beyond loopback"
                return line
        raise AssertionError(f"the launch ended without saying {text!r}:\n{self.log}")

    def finish(self):
        """The exit status, once every process has closed the log."""
        while line := self._lines.get(timeout=DEADLINE):
            self.log += line
        assert all(map(_ended, self.nodes.values())), "a node was left behind"
        return self.process.wait(DEADLINE)


def _ended(process):
    """An orphan stays a zombie until init collects it."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(DEADLINE * 10):
            if process.status() == psutil.STATUS_ZOMBIE:
                break
            threading.Event().wait(0.1)
        else:
            return False
    return True


def receive(node, message_type, topic, qos=10, wanted=lambda message: True):
    """The first wanted message on a topic."""
    arrived = rclpy.Future()
    subscription = node.create_subscription(
        message_type, topic, lambda message: arrived.set_result(message) if wanted(message) else None, qos
    )
    rclpy.spin_until_future_complete(node, arrived, timeout_sec=DEADLINE)
    node.destroy_subscription(subscription)
    assert arrived.done(), f"nothing came on {topic}"
    return arrived.result()


def call(node, service, service_type=Trigger, **request):
    client = node.create_client(service_type, service)
    assert client.wait_for_service(DEADLINE)
    answer = client.call_async(service_type.Request(**request))
    rclpy.spin_until_future_complete(node, answer, timeout_sec=DEADLINE)
    node.destroy_client(client)
    return answer.result()
