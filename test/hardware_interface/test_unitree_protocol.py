"""The Go2's messages, against Cyclone's own serialiser, a CRC done bit by bit, and vectors from Unitree's SDK."""

import os
import socket
import struct
import time

import numpy as np
import psutil
import pytest

from hardware_interface.backend import MotorCommand
from hardware_interface.unitree import dds, protocol
from hardware_interface.unitree.backend import CommandPacker
from quadruped_locomotion.config import configure


def crc_bit_by_bit(data):
    crc = 0xFFFFFFFF
    for (word,) in struct.iter_unpack("<I", data):
        crc ^= word
        for _ in range(32):
            crc = (crc << 1 ^ 0x04C11DB7 * (crc >> 31)) & 0xFFFFFFFF
    return crc


def scramble(fields, random):
    for name in fields.dtype.names:
        if fields[name].dtype.names:
            scramble(fields[name], random)
        else:
            fields[name] = random.uniform(1, 120, fields[name].shape)


def assert_same(ours, theirs):
    if ours.dtype.names and ours.shape:
        for one, other in zip(ours, theirs, strict=True):
            assert_same(one, other)
    elif ours.dtype.names:
        for name in ours.dtype.names:
            assert_same(ours[name], getattr(theirs, name))
    else:
        np.testing.assert_array_equal(ours, list(theirs) if ours.shape else theirs)


def test_crc_vectors_of_the_sdk():
    message = protocol.low_command()
    message.motors["kd"] = 3.0
    assert message.crc() == 0x98AA2881
    message.memory[:] = bytes(812)
    assert message.crc() == 0x4B5A4880


@pytest.mark.parametrize(
    ("make", "kind", "size"), [(protocol.low_command, dds.LowCmd, 812), (protocol.low_state, dds.LowState, 1180)]
)
def test_every_field_is_where_cyclone_puts_it(make, kind, size):
    message, other = make(), make()
    scramble(message.fields, np.random.default_rng(0))
    payload = message.sealed()
    assert len(message.memory) == size
    assert message.fields["crc"] == crc_bit_by_bit(message.memory[:-4])
    theirs = kind.__idl__.deserialize(payload)
    assert_same(message.fields, theirs)
    assert other.unpack(kind.__idl__.serialize(theirs, use_version_2=False))
    assert other.memory == message.memory
    assert not other.unpack(payload[:-4])
    assert not other.unpack(kind.__idl__.serialize(theirs, use_version_2=True))


def test_joints_reach_their_slots_by_name():
    config = configure({"hardware": "emulated"})
    ramp = np.arange(12.0)
    sent = dds.LowCmd.__idl__.deserialize(CommandPacker(config)(MotorCommand(*(ramp + 20 * k for k in range(5)))))
    assert (list(sent.head), sent.level_flag) == ([0xFE, 0xEF], 0xFF)
    for slot, name in {0: "FR_hip", 2: "FR_calf", 4: "FL_thigh", 6: "RR_hip", 11: "RL_calf"}.items():
        motor, index = sent.motor_cmd[slot], config.joint_names.index(f"{name}_joint")
        assert (motor.mode, motor.q, motor.dq, motor.tau, motor.kp, motor.kd) == (1, *range(index, 100, 20))
    assert not any(motor.kp or motor.kd or motor.tau for motor in sent.motor_cmd[12:])


def test_an_emulated_link_carries_messages_and_calls_and_listens_on_loopback_alone(tmp_path):
    config, before = configure({"hardware": "emulated"}), psutil.Process().net_connections()
    host, robot = dds.DdsLink(config, tmp_path), dds.DdsLink(config, tmp_path, robot=True)
    opened = set(psutil.Process().net_connections()) - set(before)
    assert opened
    for connection in opened:
        with socket.socket(fileno=os.dup(connection.fd)) as copy:
            device = copy.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16)
        assert connection.laddr.ip == "127.0.0.1" or device == b"lo\0"

    def pass_on(send, message, take):
        send(message)
        deadline = time.monotonic() + 60
        while not (taken := take()):
            assert time.monotonic() < deadline
        return taken

    for one, other, message in ((host, robot, protocol.low_command()), (robot, host, protocol.low_state())):
        assert pass_on(one.send, message.sealed(), other.take) == message.sealed()
    request, answer = protocol.Call(protocol.STAND_DOWN, 2**62), protocol.Call(protocol.CHECK_MODE, 7, "[]", 3104)
    assert pass_on(host.send_call, request, robot.take_calls) == [request]
    assert pass_on(robot.send_call, answer, host.take_calls) == [answer]
    host.close()
    robot.close()
    assert not opened & set(psutil.Process().net_connections())
