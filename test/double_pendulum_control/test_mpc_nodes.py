"""`controller:=mpc` through the real graph. Time is simulated, or no limit on it is near."""

import signal

import numpy as np
from visualization_msgs.msg import MarkerArray

from double_pendulum_control.benchmark.episode import run_episode
from double_pendulum_control.config import configure
from double_pendulum_control.trajectory import read_trajectory

from launching import PATIENT, Launch, receive


def test_lockstep_equals_the_run_without_ros_through_learning_and_a_displacement(tmp_path):
    arguments = ["controller:=mpc", "rules:=2025", "plant.m2:=0.7", "sensors.seed:=3", f"record:={tmp_path}"]
    with Launch(*arguments, "clock:=lockstep", "duration:=6", "processes:=one") as launch:
        direct = run_episode(
            configure({"controller": "mpc", "rules": "2025", "plant": {"m2": 0.7}, "sensors": {"seed": 3}}), seconds=6
        )
        assert launch.finish() == 0, launch.log
    recorded, displaced = read_trajectory(tmp_path), direct.torque[:, 0] != 0
    assert displaced.sum() in (100, 101)
    np.testing.assert_allclose(recorded.state, direct.state, rtol=0, atol=1e-9)
    np.testing.assert_allclose(recorded.torque[~displaced], direct.torque[~displaced], rtol=0, atol=1e-9)
    assert np.cos(direct.state[-1, 0]) < -0.9
    assert "solves: median" in launch.log


def test_rviz_gets_the_plan_and_a_frozen_planner_stops_the_robot(ros):
    arguments = ["controller:=mpc", "mpc.stale:=1", "duration:=60", "record:=none", f"domain:={ros.domain}"]
    with Launch(*arguments, *PATIENT, "processes:=one") as launch:
        launch.wait_for("armed")
        plan = receive(ros, MarkerArray, "markers", 1, lambda message: len(message.markers) == 4).markers[3]
        assert (plan.ns, plan.points[-1].z > 0.45) == ("plan", True)
        launch.nodes["mpc_planner"].send_signal(signal.SIGSTOP)
        launch.wait_for("stale plan")
        launch.nodes["mpc_planner"].send_signal(signal.SIGCONT)
        assert launch.finish() == 1
    assert "the hardware node stopped the robot: stale plan" in launch.log.splitlines()[-1]
