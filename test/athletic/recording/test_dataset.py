import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from athletic.errors import UserError
from athletic.recording.dataset import read_dataset
from athletic.recording.joints import read_series
from athletic.recording.reader import Bag
from double_pendulum_control.trajectory import read_runs, read_trajectory

MS = 1_000_000
WALL = 1_800_000_000_123_456_789
NAN = np.nan

joint_states = st.fixed_dictionaries(
    {
        "joints": st.dictionaries(st.sampled_from(["a", "b", "hip", "kn\xe9e", "ankle"]), st.floats(allow_nan=False)),
        "frame": st.sampled_from(["", "standby", "standbx", "base_link"]),
        "has_velocity": st.booleans(),
        "little_endian": st.booleans(),
        "stamp": st.integers(0, 2**31 * 10**9 - 1),
    }
)


@given(st.lists(joint_states, min_size=1, max_size=12))
def test_any_mix_of_layouts_decodes_by_name(tmp_path_factory, make, rows):
    messages = []
    for row in rows:
        values = list(row["joints"].values())
        options = {"names": row["joints"], "frame": row["frame"], "little_endian": row["little_endian"]}
        messages.append(make.state(row["stamp"], values, values * row["has_velocity"], **options))
    series = read_series(Bag(make.own(tmp_path_factory.mktemp("bag"), messages)))["/joint_states"]
    assert series.stamp.tolist() == [row["stamp"] for row in rows]
    assert series.standby.tolist() == [row["frame"] == "standby" for row in rows]
    names = ("ankle", "a", "kn\xe9e", "b", "hip")
    positions = np.array([[row["joints"].get(name, NAN) for name in names] for row in rows])
    np.testing.assert_array_equal(series.columns("position", names), positions)
    velocities = np.where([[row["has_velocity"]] for row in rows], positions, NAN)
    np.testing.assert_array_equal(series.columns("velocity", names), velocities)


def test_a_published_robot_matches_rosbags(reference_data, tmp_path, bag_command):
    folder = reference_data / "bags/turtlebot3_walk"
    bag_command("export", folder, "--out", tmp_path / "a.npz")
    with AnyReader([folder], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
        raw = reader.messages(reader.topics["/joint_states"].connections)
        states = [reader.deserialize(payload, connection.msgtype) for connection, _, payload in raw]
    with np.load(tmp_path / "a.npz") as arrays:
        assert arrays["joints"].tolist() == states[0].name
        np.testing.assert_array_equal(arrays["joint_states.position"], [state.position for state in states])


@pytest.mark.parametrize("namespace", ["", "/lab/left"])
def test_a_trajectory_is_the_run_alone(tmp_path, make, namespace):
    def standby(stamp):
        state = make.state(stamp, (9, 9), (9, 9), frame="standby", topic=f"{namespace}/joint_states")
        return [state, make.command(stamp, (9, 9), frame="standby", topic=f"{namespace}/applied_commands")]

    run = make.run(8, WALL, namespace)
    del run[9], run[4], run[1]  # the commands of rows 0 and 4, and the measurement of row 2
    wished = [make.command(WALL + 2 * MS * k, (7, 7), topic=f"{namespace}/joint_commands") for k in range(8)]
    folder = make.own(tmp_path / "bag", standby(WALL) + run + wished + standby(WALL + 16 * MS))
    k = np.array([1, 3, 5, 6, 7])
    for path in folder, folder / "metadata.yaml", folder / "bag_0.mcap", tmp_path:
        trajectory = read_trajectory(path)
        assert trajectory.time.tolist() == [0, 0.004, 0.008, 0.01, 0.012]
        np.testing.assert_array_equal(trajectory.state, np.outer(k, [1, -1, 2, -2]))
        np.testing.assert_array_equal(trajectory.torque, np.column_stack([k + 0.5, 0 * k]))


def test_several_runs_are_told_apart(tmp_path, make, bag_command):
    pause = [make.state(10 * MS, (9, 9), (9, 9), frame="standby")]
    second = make.run(4, 20 * MS)
    folder = make.own(tmp_path / "bag", make.run(3) + pause + second[:1] + second[2:])
    data = read_dataset(folder)
    assert data.run.tolist() == [1, 1, 1, 2, 2, 2, 2]
    np.testing.assert_equal(data.others["applied_commands"].values["effort"][2:5, 0], [2.5, NAN, 1.5])
    assert [len(run.time) for run in read_runs(folder)] == [3, 3]
    with pytest.raises(UserError, match=r"holds 2 runs.*--run 1"):
        read_trajectory(folder)
    bag_command("export", folder, "--run", 1, "--out", tmp_path / "first.csv")
    np.testing.assert_equal(vars(read_trajectory(tmp_path / "first.csv")), vars(read_runs(folder)[0]))


def test_a_restarted_simulator_begins_a_new_run(tmp_path, make):
    messages = []
    for k, stamp in enumerate([5000, 5002, 5004, 2, 4]):
        messages.append(make.command(stamp * MS, (k, 0), received=WALL + 2 * k))
        messages.append(make.state(stamp * MS, (k, 0), (0, 0), received=WALL + 2 * k + 1))
    data = read_dataset(make.foreign(tmp_path / "bag", messages))
    assert data.run.tolist() == [1, 1, 1, 2, 2]
    assert data.others["applied_commands"].values["effort"][[0, 1, 2, 4], 0].tolist() == [0, 1, 2, 4]


@pytest.mark.parametrize("stamped", [True, False])
def test_foreign_commands_hold_until_the_next(tmp_path, make, stamped):
    names = ("gripper", "elbow", "shoulder")
    messages = [make.state(WALL + k * MS, (9, -k, k), (9, 0, 0), names=names) for k in range(6)]
    messages.insert(3, make.state(WALL + 2 * MS, (1,), names=["wheel"]))
    for time, effort in (WALL + MS // 2, 1.0), (WALL + 3 * MS + 1, 2.0):
        messages.append(make.command(time * stamped, [effort], names=["elbow"], topic="/joint_commands", received=time))
    trajectory = read_trajectory(make.foreign(tmp_path / "bag", messages))
    assert trajectory.state[:, :2].tolist() == [[k, -k] for k in range(1, 6)]
    assert trajectory.torque.tolist() == [[0, 1], [0, 1], [0, 1], [0, 2], [0, 2]]


def test_without_commands_the_measured_effort_counts(tmp_path, make):
    assert read_trajectory(make.foreign(tmp_path / "bag", make.run(3)[::2])).torque[:, 0].tolist() == [-0.5, 0.5, 1.5]


def test_two_robots_are_never_mixed(tmp_path, make):
    folder = make.own(tmp_path, make.run(2) + make.run(3, namespace="/b"))
    with pytest.raises(UserError, match="--topic"):
        read_dataset(folder)
    for topic, rows in ("joint_states", 2), ("/b/joint_states", 3):
        data = read_dataset(folder, topic=topic)
        assert (len(data.run), list(data.others)) == (rows, ["applied_commands"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"names": ["joint1", "joint2"]}, "shoulder, elbow: /joint_states has joint1, joint2"),
        ({"names": ["elbow", "elbow"]}, "twice"),
        ({"frame": "standby"}, "no run"),
        ({"velocity": ()}, "no finite velocity"),
        ({"position": (0, NAN)}, "no finite position of elbow"),
        ({"position": (0,)}, "1 values of position for 2"),
        ({"effort": ()}, "no torques"),
    ],
)
def test_unusable_measurements_name_the_cause(tmp_path, make, options, cause):
    options = {"position": (0, 0), "velocity": (0, 0), "effort": (0, 0)} | options
    with pytest.raises(UserError, match=cause):
        read_trajectory(make.own(tmp_path, [make.state(k, **options) for k in range(3)]))


def test_csv_and_npz_hold_the_aligned_rows(tmp_path, make, bag_command):
    messages = make.run(4, WALL)
    del messages[5], messages[1]
    folder = make.own(tmp_path / "bag", messages)
    for name in "a.csv", "a.NPZ":
        assert bag_command("export", folder, "--out", tmp_path / name).exit_code == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [row["applied_commands.shoulder.effort"] for row in rows] == ["", "1.5", "1.5", "3.5"]
    assert [row["applied_commands.age"] for row in rows] == ["", "0.0", "0.002", "0.0"]
    assert (rows[3]["stamp_ns"], rows[3]["joint_states.elbow.velocity"]) == (str(WALL + 6 * MS), "-6.0")
    with np.load(tmp_path / "a.NPZ") as arrays:
        assert arrays["time"].tolist() == [0, 0.002, 0.004, 0.006]
        np.testing.assert_equal(arrays["applied_commands.effort"][:, 0], [NAN, 1.5, 1.5, 3.5])


def test_export_keeps_what_exists(tmp_path, make, bag_command):
    folder, table = make.own(tmp_path / "bag", make.run(2)), tmp_path / "a.csv"
    table.write_text("mine")
    for arguments, cause in [
        ([table], "already exists"),
        ([folder, "--overwrite"], "never written over"),
        ([tmp_path / "a.xlsx"], "cannot write .xlsx"),
        ([tmp_path / "b.csv", "--run", 0], "no run 0"),
    ]:
        assert cause in str(bag_command("export", folder, "--out", *arguments).exception)
    assert table.read_text() == "mine" and sorted(tmp_path.iterdir()) == [table, folder]
    assert bag_command("export", folder, "--out", table, "--overwrite").exit_code == 0


@pytest.mark.parametrize("frame", ["", "odd", "standby"])
def test_messages_serialised_by_rclpy(tmp_path, make, frame):
    """Its empty arrays are followed by spare bytes."""
    serialise = pytest.importorskip("rclpy.serialization").serialize_message
    from sensor_msgs.msg import JointState
    from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

    state = JointState(name=["a", "bcdef"], position=[1.0, 2.0], effort=[3.0, 4.0])
    points = [JointTrajectoryPoint(velocities=[5.0, 6.0], effort=[7.0, 8.0]), JointTrajectoryPoint(effort=[0.0, 0.0])]
    command = JointTrajectory(joint_names=["bcdef", "a"], points=points)
    state.header.frame_id = command.header.frame_id = frame
    messages = [
        ("/s", "sensor_msgs/msg/JointState", 0, serialise(state)),
        ("/c", "trajectory_msgs/msg/JointTrajectory", 0, serialise(command)),
    ]
    series = read_series(Bag(make.own(tmp_path, messages)))
    found = {(t, field): s.columns(field, ("a", "bcdef"))[0].tolist() for t, s in series.items() for field in s.values}
    assert found == {
        ("/s", "position"): [1, 2],
        ("/s", "effort"): [3, 4],
        ("/c", "velocity"): [6, 5],
        ("/c", "effort"): [8, 7],
    }
    assert series["/s"].standby[0] == (frame == "standby")
