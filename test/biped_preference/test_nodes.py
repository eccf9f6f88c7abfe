"""The real graph, started by `athletic launch`. Time is simulated, or no limit on it is near."""

import math
import signal
import threading

import numpy as np
import pytest
from rclpy import create_node
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray, String
from visualization_msgs.msg import MarkerArray

from athletic.recording.joints import read_series
from athletic.recording.reader import Bag
from athletic.ros.node import LATCHED, NEWEST_ONLY
from biped_preference.config import configure
from biped_preference.gait_file import encode_gait
from biped_preference.model import JOINTS
from biped_preference.trace import FOOT_X, TORQUE
from biped_preference.walking import walk

from launching import DEADLINE, PATIENT, Launch, athletic, call, receive


def status(node, wanted, topic="walk_status"):
    return receive(node, String, topic, LATCHED, lambda message: message.data.startswith(wanted))


def insist(node, service):
    for _ in range(DEADLINE * 10):
        if call(node, service).success:
            return
        threading.Event().wait(0.1)
    raise AssertionError(call(node, service).message)


def test_lockstep_through_the_nodes_equals_the_walk_without_ros(tmp_path, gait, gait_path):
    direct = walk(gait, 6, configure({"feet": "spring"})).trace[:1400, TORQUE:FOOT_X]
    arguments = f"gait:={gait_path}", "feet:=spring", "clock:=lockstep", "duration:=3", f"record:={tmp_path}"
    with Launch(*arguments, robot="biped") as launch:
        assert launch.finish() == 0, launch.log
    measured = read_series(Bag(tmp_path))["/joint_states"]
    torques = measured.columns("effort", JOINTS)[~measured.standby]
    np.testing.assert_allclose(torques[:1400], direct, rtol=0, atol=1e-9)


def test_start_change_of_gait_fall_and_recovery(ros, gait_path, long_gait):
    """The real robot's law cannot walk the long gait, so changing to it ends in a fall."""
    arguments = f"gait:={gait_path}", "controller:=pd", "start:=false", "clock:=lockstep", "processes:=one"
    with Launch(*arguments, *PATIENT, "record:=none", f"domain:={ros.domain}", robot="biped") as launch:
        offer = ros.create_publisher(String, "gait", 10)
        status(ros, "standing")
        assert "amber3m" in receive(ros, String, "robot_description", LATCHED).data
        offer.publish(String(data="{}"))
        launch.wait_for("keeping the present gait")
        assert call(ros, "start").success
        receive(ros, MarkerArray, "markers", 1, lambda drawn: drawn.markers[1].points[0].x > 0.5)
        assert "walking" in call(ros, "start").message
        offer.publish(String(data=encode_gait(long_gait)))
        status(ros, encode_gait(long_gait), "active_gait")
        status(ros, "fallen")
        launch.wait_for("damping, because of a fault: emergency stop")
        for service in ("reset", "home", "arm"):
            insist(ros, service)
        status(ros, "standing")
        launch.process.send_signal(signal.SIGINT)
        assert launch.finish() == 0, launch.log


@pytest.mark.real_backend
def test_a_real_robot_needs_its_pitch(ros, gait_path):
    driver, executor, efforts, tilt = create_node("driver"), SingleThreadedExecutor(), [], []
    states, sensor = driver.create_publisher(JointState, "/joint_states", 10), driver.create_publisher(Imu, "/boom", 10)
    resting = JointState(name=JOINTS, position=configure().per_joint("home_position").tolist(), velocity=[0.0] * 4)

    def report():
        states.publish(resting)
        for pitch in tilt:
            reading = Imu()
            reading.orientation.w, reading.orientation.y = math.cos(pitch / 2), math.sin(pitch / 2)
            sensor.publish(reading)

    driver.create_timer(0.005, report)
    driver.create_subscription(Float64MultiArray, "/forward_effort_controller/commands", efforts.append, 100)
    executor.add_node(driver)
    spinner = threading.Thread(target=executor.spin)
    spinner.start()
    arguments = ["hardware:=ros2_control", "namespace:=amber", "pitch_topic:=/boom", "pitch_timeout:=1", *PATIENT]
    arguments += ["safety.drive_timeout:=3", "safety.command_timeout:=1.5", f"gait:={gait_path}", "record:=none"]
    try:
        with Launch(*arguments, "processes:=one", robot="biped") as launch:
            launch.wait_for("no fresh torso orientation on /boom")
            insist(ros, "amber/home")
            assert not call(ros, "amber/arm").success
            assert not efforts
            tilt[:] = [-0.14]
            state = receive(ros, JointState, "amber/state", NEWEST_ONLY)
            assert state.position[state.name.index("pitch")] == pytest.approx(-0.14)
            insist(ros, "amber/arm")
            status(ros, "standing", "amber/walk_status")
            assert "pitch reads -0.14" in call(ros, "amber/start").message
            tilt.clear()
            launch.wait_for("damping, because of a fault: stale command")
    finally:
        executor.shutdown()
        spinner.join()
        driver.destroy_node()


def test_a_bad_gait_stops_the_launch_before_any_node(tmp_path):
    (tmp_path / "gait.json").write_text("{}")
    result = athletic("launch", "biped", "gait:=gait.json", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (
        1,
        "error: gait.json is not a gait; make one with athletic biped gait\n",
    )
