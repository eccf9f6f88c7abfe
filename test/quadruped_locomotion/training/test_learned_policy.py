"""A learned policy on the robot: what is refused, what the joints are told, and the run through the nodes."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from policy_loop import Loop
from rosbags.highlevel import AnyReader

from athletic.errors import UserError
from athletic.learning.policy_file import PolicyFile
from athletic.paths import config_file
from quadruped_locomotion.config import configure
from quadruped_locomotion.learned.interface import make_interface, move_targets
from quadruped_locomotion.learned.policy_files import load_policy
from quadruped_locomotion.modes import Mode
from quadruped_locomotion.nodes import preflight
from quadruped_locomotion.settings import GAIN_SETS

from launching import Launch


@given(st.lists(st.floats(), min_size=1, max_size=5))
def test_targets_keep_to_the_box_and_the_rate_whatever_the_action(go2, values):
    interface = make_interface(go2)
    for value in np.repeat(values, 50):
        before = interface.targets.copy()
        move_targets(interface, np.full(12, value), 0.002)
        assert np.abs(interface.targets - before).max() <= 12 * 0.002 + 1e-12
        assert (np.abs(interface.targets - go2.body.stance) <= np.tile([0.2, 0.5, 0.5], 4) + 1e-12).all()


def test_it_walks_straight_ahead_and_only_while_told_to():
    loop = Loop(walk=False)
    loop.world.data.qpos[3:7] = np.sqrt(0.5), 0, 0, np.sqrt(0.5)
    loop.run(2.0)
    assert loop.run(0.5) < 0.02 and loop.controller.mode == Mode.ACTIVE
    loop.controller.set_velocity(0.5, 0, 0, hold=2.5)
    loop.run(2.5)
    assert loop.world.data.qpos[1] > 2 and abs(loop.world.data.qpos[0]) < 0.5
    loop.run(1.8)
    assert loop.run(0.3) < 0.02 and loop.controller.mode == Mode.ACTIVE
    loop.controller.lie_down()
    loop.run(1.6)
    assert loop.controller.mode == Mode.RESTING


def test_a_fall_ends_in_damping_and_a_stop_cancels_the_walk():
    loop = Loop(simulation={"push": {"force": [0, 900, 0], "start": 2.2}})
    loop.run(3)
    assert loop.controller.mode == Mode.FALLEN and not loop.command.kp.any()
    loop = Loop()
    loop.run(2.1)
    loop.controller.rest()
    loop.run(0.5)
    loop.controller.stand_up()
    loop.run(2.2)
    assert loop.run(0.3) < 0.02 and loop.controller.mode == Mode.ACTIVE


def test_a_real_robot_does_not_walk_by_itself():
    assert not configure({"method": "ars", "hardware": "unitree", "unitree": {"interface": "lo"}}).walk


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"method": "mcp"}, "Did you mean 'mpc'"),
        ({"method": "missing.safetensors"}, "no such policy file"),
        ({"robot": "mastiff"}, "not shipped for the mastiff"),
        ({"method": str(config_file("quadruped") / "policies/random-search-sprawler.safetensors")}, "not for the go2"),
        ({"gains": {"walk": {"kp": 80}}}, "trained with kp of FL_hip_joint = 40, not 80"),
        ({"simulation": {"rate": 250}}, "decision period"),
        ({"action": {"reach": [0.2, 0.5, 2]}}, "FL_calf_joint has 0.92 rad of room"),
        ({"action": {"max_rate": 20}}, "15.7 rad/s at most"),
    ],
)
def test_an_unfit_policy_is_refused_before_the_launch(given, message):
    with pytest.raises(UserError, match=message):
        preflight(configure({"method": "ars"} | given))


def test_a_damaged_policy_is_refused(go2, tmp_path):
    shipped, path = config_file("quadruped/policies/ars-go2.safetensors"), tmp_path / "bad.safetensors"
    content, policy = shipped.read_bytes(), PolicyFile.read(shipped)
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    with pytest.raises(UserError, match="checksum"):
        load_policy(str(path), go2)
    replace(policy, arrays=policy.arrays | {"frequency": np.zeros(1)}).write(path)
    with pytest.raises(UserError, match="maps 22 numbers to 12"):
        load_policy(str(path), go2)


def test_a_folder_named_like_a_shipped_policy_is_refused(go2, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    PolicyFile.read(config_file("quadruped/policies/random-search-go2.safetensors")).write(
        tmp_path / "ars/policy.safetensors"
    )
    with pytest.raises(UserError, match=r"give \./ars"):
        load_policy("ars", go2)
    assert load_policy("./ars", go2).info.method == "random-search"


def test_running_a_policy_imports_no_learning_library():
    code = (
        "import sys, quadruped_locomotion.nodes.leg_controller; sys.exit(bool({'torch', 'gymnasium'} & {*sys.modules}))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_lockstep_through_the_nodes_equals_the_run_without_ros(tmp_path):
    words = "controller:=ars", "clock:=lockstep", "processes:=one", "duration:=3", "seed:=3", f"record:={tmp_path}"
    with Launch(*words, robot="quadruped") as run:
        assert run.finish() == 0, run.log
    with AnyReader([tmp_path]) as bag:
        wanted = [connection for connection in bag.connections if connection.topic == "/joint_commands"]
        commands = [bag.deserialize(payload, connection.msgtype) for connection, _, payload in bag.messages(wanted)]
    targets = [command.points[0].positions for command in commands if command.header.frame_id in GAIN_SETS]
    loop = Loop(seed=3)
    assert loop.run(3) > 0.4
    np.testing.assert_allclose(targets[:1500], loop.targets, rtol=0, atol=1e-4)
