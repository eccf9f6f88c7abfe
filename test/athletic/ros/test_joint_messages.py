import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from rosbags.typesys import Stores, get_typestore
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from athletic.ros.fixed_layout import time_payload
from athletic.ros.joint_messages import TYPES, JointCodec
from athletic.ros.node import message_type

TYPESTORE = get_typestore(Stores.ROS2_JAZZY)
words = st.text("abcdefgé_", max_size=9)


@given(
    st.sampled_from(["state", "command"]),
    st.lists(words, min_size=1, max_size=12, unique=True),
    words,
    st.integers(0, 2 * 10**18),
)
def test_bytes_are_the_standard_messages(kind, names, label, stamp):
    values = np.random.default_rng(stamp).normal(size=3 * len(names))
    payload = JointCodec(kind, names).encode(stamp, label, values)
    assert bytes(TYPESTORE.serialize_cdr(TYPESTORE.deserialize_cdr(payload, TYPES[kind]), TYPES[kind])) == payload
    receiver = JointCodec(kind, names)
    slow = receiver.convert(deserialize_message(payload, message_type(TYPES[kind])))
    for sample in (slow, receiver.decode(payload)):
        assert sample[:2] == (stamp, label)
        np.testing.assert_array_equal(sample.values, values)


def test_clock_message():
    clock = deserialize_message(time_payload(12_000_000_345), Clock).clock
    assert (clock.sec, clock.nanosec) == (12, 345)


def test_joints_are_matched_by_name():
    message = JointState(name=["b", "a"], position=[2.0, 1.0], velocity=[4.0, 3.0], effort=[6.0, 5.0])
    codec = JointCodec("state", ["a", "b"])
    assert codec.decode(serialize_message(message)) is None
    assert codec.convert(message).values.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("names", "points", "label", "complaint"),
    [
        (["a", "knee"], [{"effort": [1.0, 1.0]}], "", "unknown joint 'knee'"),
        (["a"], [{"effort": [1.0]}], "", "must name the joint b"),
        (["a", "b", "a"], [{"effort": [1.0] * 3}], "", "must name the joint a once"),
        (["a", "b"], [{"positions": [1.0, 1.0]}], "", "one effort per joint"),
        (["a", "b"], [{"effort": [1.0, 1.0]}], "stiff", "one position per joint"),
        (["a", "b"], [{"effort": [1.0, 1.0], "velocities": [1.0]}], "", "one velocity per joint"),
        (["a", "b"], [], "", "one point"),
    ],
)
def test_unusable_commands_are_refused(names, points, label, complaint):
    message = JointTrajectory(joint_names=names, points=[JointTrajectoryPoint(**point) for point in points])
    message.header.frame_id = label
    with pytest.raises(ValueError, match=complaint):
        JointCodec("command", ["a", "b"]).convert(message)
