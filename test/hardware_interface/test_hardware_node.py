"""The hardware node as a process. These check what happens and in which order; `test_faults` checks how soon."""

import signal
import threading

import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy import create_node
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from athletic.ros.node import LATCHED, NEWEST_ONLY

from launching import PATIENT, Launch, call, receive

GENTLE = ["controller:=excite", "excite.torque:=0.05", "record:=none", "processes:=one", *PATIENT]
EMULATED = ["hardware:=emulated", "emulator.drive_timeout:=2", *GENTLE]


def arm(ros, service="arm"):
    """Try at each state until the graph is warm."""
    for _ in range(20_000):
        if (answer := call(ros, service)).success:
            return
        assert "still" in answer.message or "not yet" in answer.message
    raise AssertionError(answer.message)


def fault(ros):
    return (
        receive(
            ros, DiagnosticArray, "/diagnostics", 10, lambda report: report.status[0].level == DiagnosticStatus.ERROR
        )
        .status[0]
        .message
    )


def test_an_operators_session_on_emulated_motors(ros):
    with Launch(*EMULATED, "home:=false", "arm:=false", f"domain:={ros.domain}") as launch:
        receive(ros, JointState, "state", NEWEST_ONLY)
        assert not call(ros, "arm").success
        assert call(ros, "home").success
        arm(ros)
        launch.wait_for("elbow: driving")
        button = ros.create_publisher(Bool, "emergency_stop", NEWEST_ONLY)
        pressing = ros.create_timer(0.05, lambda: button.publish(Bool(data=True)))
        assert "emergency stop" in fault(ros)
        pressing.cancel()
        launch.wait_for("elbow: damping")
        launch.wait_for("elbow: disabled")
        assert "latched" in call(ros, "arm").message
        assert "still pressed" in call(ros, "reset").message
        ros.create_timer(0.01, lambda: button.publish(Bool(data=False)))
        arm(ros, "reset")
        arm(ros)
        launch.wait_for("elbow: driving")
        launch.nodes["control"].send_signal(signal.SIGTERM)
        launch.wait_for("elbow: damping")
        launch.wait_for("elbow: disabled")
        assert launch.finish() == 1


def test_an_emergency_stop_pressed_before_the_launch_is_obeyed(ros):
    ros.create_publisher(Bool, "emergency_stop", LATCHED).publish(Bool(data=True))
    with Launch(*GENTLE, "duration:=100", f"domain:={ros.domain}") as launch:
        assert launch.finish() == 1
    assert launch.log.endswith("emergency stop\n")


def test_a_killed_hardware_node_is_named_and_the_drives_time_out():
    arguments = ["processes:=many", "emulator.drive_timeout:=0.1"]
    with Launch(*EMULATED, *arguments) as launch:
        launch.wait_for("armed")
        launch.nodes["hardware"].kill()
        assert launch.finish() == 1
    assert [line for line in launch.log.splitlines() if "elbow" in line][-1].endswith("timed out")
    assert launch.log.endswith("error: the hardware node was killed by SIGKILL\n")


def test_an_injected_fault_fails_an_unattended_run():
    with Launch(*EMULATED, "duration:=100", "emulator.fault:=overheating", "emulator.fault_time:=0.1") as launch:
        assert launch.finish() == 1
    assert "overheating: elbow" in launch.log.splitlines()[-1]


def test_an_unknown_joint_stops_the_robot(ros):
    with Launch(*GENTLE, f"domain:={ros.domain}") as launch:
        launch.wait_for("armed")
        commands = ros.create_publisher(JointTrajectory, "joint_commands", 1)
        command = JointTrajectory(joint_names=["knee"], points=[JointTrajectoryPoint(effort=[1.0])])
        ros.create_timer(0.003, lambda: commands.publish(command))
        assert "unknown joint 'knee'" in fault(ros)


@pytest.mark.real_backend
def test_ros2_control_through_a_drivers_topics(ros):
    driver, executor, efforts = create_node("driver"), SingleThreadedExecutor(), []
    states = driver.create_publisher(JointState, "/joint_states", 10)
    resting = JointState(name=["elbow", "gripper", "shoulder"], position=[0.0, 9.0, 0.0], velocity=[0.0] * 3)
    driver.create_timer(0.002, lambda: states.publish(resting))
    driver.create_subscription(
        Float64MultiArray, "/forward_effort_controller/commands", lambda m: efforts.append(list(m.data)), 100
    )
    executor.add_node(driver)
    spinner = threading.Thread(target=executor.spin)
    spinner.start()
    try:
        with Launch("hardware:=ros2_control", "safety.drive_timeout:=3", "duration:=0.5", *GENTLE) as launch:
            receive(ros, JointState, "athletic/state", NEWEST_ONLY)
            assert call(ros, "athletic/home").success
            assert efforts == []
            arm(ros, "athletic/arm")
            assert launch.finish() == 0, launch.log
    finally:
        executor.shutdown()
        spinner.join()
        driver.destroy_node()
    assert any(map(any, efforts))
    assert efforts[-1] == [0.0, 0.0]
