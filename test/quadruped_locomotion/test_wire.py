"""What the nodes send, as rclpy reads it; and what they draw, against MuJoCo."""

import mujoco
import numpy as np
import pytest
from nav_msgs.msg import Odometry
from rclpy.serialization import deserialize_message, serialize_message
from scipy.spatial.transform import Rotation
from sensor_msgs import msg as sensors
from trajectory_msgs.msg import JointTrajectory

from quadruped_locomotion.messages import Estimate, Plan, Request
from quadruped_locomotion.skeleton import Skeleton
from quadruped_locomotion.wire import Wire, read_odometry

STAMP = 1_700_000_000_123_456_789


def random_record(kind):
    record, random = kind(stamp=STAMP), np.random.default_rng(0)
    for name in kind.dtype.names[1:]:
        record[name] = random.uniform(0, 2, record[name].shape)
    return record


def assert_same(one, other):
    assert one.stamp == other.stamp
    for name in one.dtype.names[1:]:
        np.testing.assert_allclose(one[name], other[name], rtol=0, atol=1e-9)


def xyz(vector, axes="xyz"):
    return [getattr(vector, axis) for axis in axes]


def test_odometry(robot):
    wire, estimate = Wire(robot), random_record(Estimate)
    message = deserialize_message(wire.write_estimate(estimate, 0.25, 0.5), Odometry)
    header, pose, twist = message.header, message.pose, message.twist
    assert (header.frame_id, message.child_frame_id) == ("odom", robot.root)
    assert (header.stamp.sec, header.stamp.nanosec) == (1_700_000_000, 123_456_789)
    assert xyz(pose.pose.position) + xyz(pose.pose.orientation, "wxyz") == [*estimate.position, *estimate.orientation]
    assert xyz(twist.twist.linear) + xyz(twist.twist.angular) == [*estimate.velocity, *estimate.angular_velocity]
    np.testing.assert_array_equal(pose.covariance.reshape(6, 6), np.diag([0.25] * 3 + [0] * 3))
    np.testing.assert_array_equal(twist.covariance.reshape(6, 6), np.diag([0.5] * 3 + [0] * 3))
    assert_same(wire.read_estimate(serialize_message(message)), estimate)
    message.header.frame_id = "mood"
    with pytest.raises(ValueError, match="frames"):
        wire.read_estimate(serialize_message(message))


def test_sensors(robot):
    wire = Wire(robot)
    imu = deserialize_message(wire.imu.encode(STAMP, np.arange(10.0)), sensors.Imu)
    assert xyz(imu.orientation, "wxyz") + xyz(imu.angular_velocity) + xyz(imu.linear_acceleration) == [*range(10)]
    assert wire.read_imu(serialize_message(imu)).acceleration.tolist() == [7, 8, 9]
    feet = deserialize_message(wire.foot_forces.encode(STAMP, np.arange(4.0)), sensors.JointState)
    assert (tuple(feet.name), list(feet.position), list(feet.effort)) == (robot.settings.feet, [], [0, 1, 2, 3])


def test_request_and_plan_have_the_documented_layout(go2):
    wire, request, plan = Wire(go2), random_record(Request), random_record(Plan)
    message = deserialize_message(wire.write_request(request), JointTrajectory)
    column, now, step = message.joint_names.index, message.points[0], message.points[4]
    assert (now.positions[column("pitch")], now.velocities[column("x")]) == (request.state[0, 1], request.state[3, 0])
    assert (now.effort[column("z")], now.positions[column("ground_normal/y")]) == (
        request.load[1, 2],
        request.normal[1],
    )
    assert step.velocities[column("yaw")] == request.goals[3, 2, 2]
    assert step.positions[column("RL_foot/y")] == request.feet[3, 2, 1]
    assert [step.effort[column(f"{foot}/z")] for foot in go2.settings.feet] == request.contact[3].tolist()
    assert_same(wire.read_request(serialize_message(message)), request)

    message = deserialize_message(wire.write_plan(plan), JointTrajectory)
    step = message.points[7]
    assert step.effort[message.joint_names.index("FR_foot/z")] == plan.forces[7, 1, 2]
    assert step.time_from_start.sec + step.time_from_start.nanosec / 1e9 == pytest.approx(plan.ends[7], abs=1e-9)
    assert_same(wire.read_plan(serialize_message(message)), plan)
    with pytest.raises(ValueError, match="lengths"):
        wire.read_plan(wire.write_request(request))


@pytest.mark.parametrize("name", ["go2", "mastiff"])
def test_the_drawn_links_are_where_mujoco_has_them(simulate, name):
    simulation = simulate((0.5, 0.2, 1.0), name)
    simulation.advance(1.0)
    robot, model, data = simulation.robot, simulation.backend.model, simulation.backend.data
    mujoco.mj_kinematics(model, data)
    skeleton, angles = Skeleton(robot), data.qpos[simulation.backend.plant.addresses[0]]
    feet = skeleton.legs(data.qpos[:3], data.qpos[3:7], angles)[:, -1]
    np.testing.assert_allclose(feet, [data.body(foot).xpos for foot in robot.settings.feet], atol=1e-9)
    links = skeleton.links(angles)
    assert len(links) == model.nbody - 2
    for parent, child, shift, turn in links:
        above, below = data.body(parent), data.body(child)
        axes = above.xmat.reshape(3, 3)
        np.testing.assert_allclose(above.xpos + axes @ shift, below.xpos, atol=1e-9)
        np.testing.assert_allclose(axes @ Rotation.from_quat(turn).as_matrix(), below.xmat.reshape(3, 3), atol=1e-9)


@pytest.mark.parametrize("frames", [("", ""), ("map", "base"), ("mocap", "go2/trunk"), ("w", "marker_set_12")])
def test_any_publishers_odometry_is_read(frames):
    message = Odometry(child_frame_id=frames[1])
    message.header.frame_id, message.header.stamp.sec = frames[0], 3
    message.pose.pose.position.y, message.twist.twist.linear.x, message.twist.twist.angular.z = 2.0, 0.5, -1.0
    read = read_odometry(serialize_message(message))
    assert (read.stamp, *read.position, *read.orientation) == (3 * 10**9, 0, 2, 0, 1, 0, 0, 0)
    assert (*read.velocity, *read.angular_velocity) == (0.5, 0, 0, 0, 0, -1)
    with pytest.raises(ValueError, match="not a little-endian"):
        read_odometry(serialize_message(message)[:200])
    message.twist.twist.linear.y = float("nan")
    with pytest.raises(ValueError, match="not finite"):
        read_odometry(serialize_message(message))
