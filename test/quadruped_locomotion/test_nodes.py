"""The quadruped's graph, started by `athletic launch`. Time is simulated, or no limit on it is near."""

import os
import pty
import select
import signal
import subprocess
import termios
import threading
import time

import numpy as np
import pytest
import rclpy
from geometry_msgs.msg import PoseStamped, Transform, Twist, TwistStamped, Vector3
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import DescribeParameters, GetParameters, SetParametersAtomically
from rclpy.parameter import Parameter
from rosbags.highlevel import AnyReader
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from trajectory_msgs.msg import MultiDOFJointTrajectory, MultiDOFJointTrajectoryPoint
from visualization_msgs.msg import MarkerArray

from athletic.ros.node import LATCHED, NEWEST_ONLY

from launching import ATHLETIC, DEADLINE, PATIENT, Launch, athletic_json, call, receive


def seconds(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def watch(node, topic, kind, duration, qos=1000):
    """The messages of so many simulated seconds from now."""
    seen = []
    receive(node, kind, topic, qos, lambda new: seen.append(new) or seconds(new) - seconds(seen[0]) >= duration)
    return seen


def tell(node, topic, message):
    """Repeat a message while the test waits for others. Gives the timer."""
    publisher = node.create_publisher(type(message), topic, 1)
    return node.create_timer(0.005, lambda: publisher.publish(message))


def await_mode(node, name):
    receive(node, String, "mode", LATCHED, lambda mode: mode.data == name)


def set_parameters(node, values):
    parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
    return call(node, "leg_controller/set_parameters_atomically", SetParametersAtomically, parameters=parameters).result


def front_left_foot(drawn):
    """The skeleton's lines are pairs of points: four around the trunk, then three down each leg."""
    return drawn.markers[0].points[13]


def settled(node, wanted):
    """Wait until the simulator's truth has been as wanted for half a second. Gives the last of it."""
    unwanted = []

    def steady(truth):
        if not unwanted or not wanted(truth):
            unwanted.append(seconds(truth))
        assert seconds(truth) < unwanted[0] + 30, truth
        return seconds(truth) > unwanted[-1] + 0.5

    return receive(node, Odometry, "ground_truth", 1000, steady)


def spin_beside(node, wait):
    thread = threading.Thread(target=wait, daemon=True)
    thread.start()
    while thread.is_alive():
        rclpy.spin_once(node, timeout_sec=0.01)


def angles(truth):
    q = truth.pose.pose.orientation
    return Rotation.from_quat([q.x, q.y, q.z, q.w]).as_euler("xyz")


def test_lockstep_through_the_nodes_equals_the_run_without_ros(tmp_path, simulate):
    """It stands up, is pushed, and steps to catch itself. The tolerance is for durations in whole nanoseconds."""
    push = "simulation.push.force:=[0,75,0]", "simulation.push.start:=1.8"
    with Launch("clock:=lockstep", "duration:=2.6", "seed:=3", *push, f"record:={tmp_path}", robot="quadruped") as run:
        assert run.finish() == 0, run.log
    with AnyReader([tmp_path]) as bag:
        wanted = [connection for connection in bag.connections if connection.topic == "/joint_states"]
        states = [bag.deserialize(payload, connection.msgtype) for connection, _, payload in bag.messages(wanted)]
    torques = [state.effort for state in states if state.header.frame_id == ""]
    simulation = simulate(seed=3, lying=True, simulation={"push": {"force": [0, 75, 0], "start": 1.8}})
    simulation.controller.stand_up()
    log = simulation.advance(2.602, 0.002)
    assert (log.foot_force[-300:] == 0).any()
    np.testing.assert_allclose(torques, log.torques, rtol=0, atol=1e-3)


def takes_a_body_pose(ros):
    pose = PoseStamped()
    pose.pose.position.z, pose.pose.orientation.y, pose.pose.orientation.w = 0.25, np.sin(0.1), np.cos(0.1)
    timer = tell(ros, "body_pose", pose)
    settled(ros, lambda truth: abs(truth.pose.pose.position.z - 0.25) < 0.01 and abs(angles(truth)[1] - 0.2) < 0.02)
    pose.pose.orientation.y = 0.0
    settled(ros, lambda truth: abs(angles(truth)[1]) < 0.02)
    timer.cancel()


def walks_as_its_parameters_say(ros):
    for bad in ({"gaits.trot.period": 0.05}, {"gait": "gallop"}, {"controller.swing_height": 0.0}):
        assert not set_parameters(ros, {"controller.body_height": 0.2, **bad}).successful
    assert not set_parameters(ros, {"controller.max_tilt": 1.2}).successful
    [described] = call(
        ros, "leg_controller/describe_parameters", DescribeParameters, names=["gaits.trot.duty"]
    ).descriptors
    assert (described.read_only, described.floating_point_range[0].from_value) == (False, 0.5)
    assert set_parameters(ros, {"controller.body_height": 0.31, "gaits.trot.period": 0.5}).successful
    timer = tell(ros, "cmd_vel", Twist(linear=Vector3(x=0.6)))
    settled(ros, lambda truth: truth.twist.twist.linear.x > 0.45)
    truths = watch(ros, "ground_truth", Odometry, 2.0)
    assert np.mean([truth.twist.twist.linear.x for truth in truths]) == pytest.approx(0.6, abs=0.05)
    assert np.mean([truth.pose.pose.position.z for truth in truths]) == pytest.approx(0.31, abs=0.01)
    forces = np.array([sensed.effort[0] for sensed in watch(ros, "foot_forces", JointState, 2.0, 4000)][:1000])
    assert np.abs(np.fft.rfft(forces - forces.mean())).argmax() == 2.0 / 0.5
    drawn = receive(ros, MarkerArray, "markers", 1, lambda drawn: all(marker.points for marker in drawn.markers))
    assert [marker.ns for marker in drawn.markers] == ["robot", "footholds", "forces"]
    assert all(abs(point.z) < 0.05 for point in drawn.markers[1].points)
    timer.cancel()


def turns_and_stops_when_commands_do(ros):
    timer = tell(ros, "cmd_vel_stamped", TwistStamped(twist=Twist(angular=Vector3(z=1.0))))
    settled(ros, lambda truth: truth.twist.twist.angular.z > 0.7)
    timer.cancel()
    truth = settled(ros, lambda truth: abs(truth.twist.twist.angular.z) < 0.02).pose.pose.position
    estimate = receive(ros, Odometry, "odom").pose.pose.position
    assert np.hypot(estimate.x - truth.x, estimate.y - truth.y) < 0.05 + 0.02 * truth.x


def steps_on_a_given_foothold(ros, launch):
    foot = front_left_foot(receive(ros, MarkerArray, "markers", 1))
    place = Transform(translation=Vector3(x=foot.x + 0.06, y=foot.y + 0.04, z=foot.z - 0.022))
    order = MultiDOFJointTrajectory(joint_names=["FL_foot"], points=[MultiDOFJointTrajectoryPoint(transforms=[place])])
    timers = tell(ros, "footholds", order), tell(ros, "cmd_vel", Twist())
    spin_beside(ros, lambda: launch.wait_for("ignoring footholds: its frame must be odom"))
    order.header.frame_id = "odom"

    def stands_there(drawn):
        foot, wanted = front_left_foot(drawn), place.translation
        return np.linalg.norm([foot.x - wanted.x, foot.y - wanted.y, foot.z - wanted.z - 0.022]) < 0.02

    receive(ros, MarkerArray, "markers", 1, stands_there)
    for timer in timers:
        timer.cancel()


def test_commands_parameters_and_what_other_tools_see(tmp_path, ros):
    """One launch serves them all, since starting it takes longer than they do."""
    arguments = "clock:=lockstep", "stand:=false", "controller.command_timeout:=2", f"domain:={ros.domain}"
    with Launch(*arguments, f"record:={tmp_path}", robot="quadruped") as launch:
        launch.wait_for("armed")
        settled(ros, lambda truth: truth.pose.pose.position.z < 0.14)
        assert call(ros, "stand_up").success
        await_mode(ros, "active")
        assert 'name="go2"' in receive(ros, String, "robot_description", LATCHED).data

        takes_a_body_pose(ros)
        walks_as_its_parameters_say(ros)
        turns_and_stops_when_commands_do(ros)
        steps_on_a_given_foothold(ros, launch)

        assert call(ros, "emergency_stop").success
        await_mode(ros, "resting")
        assert not call(ros, "stand_up").success
        launch.process.send_signal(signal.SIGINT)
        assert launch.finish() == 1
    assert launch.log.endswith("stopped the robot: emergency stop\n")
    topics = athletic_json("bag", "info", tmp_path)["topics"]
    assert all(topics[f"/{name}"]["count"] for name in ("imu", "odom", "plan", "plan_request", "cmd_vel", "mode"))


def test_the_emulated_robot_is_taken_over_and_its_guard_outlives_the_hardware_node(ros):
    """Over real DDS. The robot never stands, so that a busy machine cannot topple it."""
    patient = [word for word in PATIENT if "command_timeout" not in word] + ["safety.command_timeout:=3"]
    patient += ["unitree.connect_timeout:=100", "unitree.release_timeout:=100", "arm:=false", "stand:=false"]
    with Launch("hardware:=emulated", *patient, "record:=none", f"domain:={ros.domain}", robot="quadruped") as launch:
        launch.wait_for("[emulator] limp")
        knee = receive(ros, JointState, "joint_states", NEWEST_ONLY).position[2]
        assert knee == pytest.approx(-2.65, abs=0.15)
        deadline = time.monotonic() + DEADLINE
        while not call(ros, "arm").success:
            assert time.monotonic() < deadline
        launch.wait_for("[emulator] damping")
        launch.nodes["hardware"].suspend()
        launch.wait_for("[guard] the hardware node has fallen silent")
        launch.nodes["hardware"].kill()
        assert launch.finish() == 1
    assert "CRC" not in launch.log


def test_another_robot_is_driven_from_the_terminal_which_is_left_as_it_was(ros):
    keyboard, screen = pty.openpty()
    usual = termios.tcgetattr(screen)
    arguments = "robot:=mastiff", "keyboard:=true", "clock:=lockstep", "processes:=one", "record:=none"
    command = [ATHLETIC, "launch", "quadruped", *arguments, "controller.command_timeout:=2", f"domain:={ros.domain}"]

    def press(keys, answer):
        os.write(keyboard, keys)
        shown = b""
        while answer not in shown:
            assert select.select([keyboard], [], [], DEADLINE)[0], shown
            shown += os.read(keyboard, 4096)

    with subprocess.Popen(command, stderr=screen) as runner:
        try:
            await_mode(ros, "active")
            settled(ros, lambda truth: True)
            press(b"\x1b[A\x1bOA\x1b[3~\x1b[A\x1b[AA", b"forward 0.4 m/s, left 0.1 m/s")
            settled(ros, lambda truth: 0.3 < truth.twist.twist.linear.x < 0.5)
            press(b"g", b"walk: forward 0.0 m/s, left 0.0 m/s")
            (gait,) = call(ros, "leg_controller/get_parameters", GetParameters, names=["gait"]).values
            assert gait.string_value == "walk"
            press(b"l", b"resting")
            assert settled(ros, lambda truth: True).pose.pose.position.z < 0.25
        finally:
            runner.send_signal(signal.SIGINT)
    assert (runner.returncode, termios.tcgetattr(screen)) == (0, usual)
    for end in (keyboard, screen):
        os.close(end)
