"""The frames of MIT mode. All values refer to the output shaft, in the motor's own direction."""

import math
from typing import NamedTuple

ENABLE = b"\xff" * 7 + b"\xfc"
DISABLE = b"\xff" * 7 + b"\xfd"
ZERO = b"\xff" * 7 + b"\xfe"

FAULTS = {
    1: "overheating",
    2: "over-current",
    3: "over-voltage",
    4: "under-voltage",
    5: "encoder",
    6: "phase imbalance",
}


class Ranges(NamedTuple):
    """The ends of each field. Gains start at zero; the rest are symmetric."""

    position: float
    velocity: float
    torque: float
    kp: float = 500.0
    kd: float = 5.0
    direction: int = 1
    """-1 for firmware that counts the other way round."""


# Frames do not reveal the firmware, and a wrong row rescales everything: `athletic doctor` checks the velocity scale.
MOTOR_TYPES = {
    "AK80-6-V1": Ranges(95.5, 45.0, 18.0, direction=-1),
    "AK80-6-V1.1": Ranges(12.5, 22.5, 12.0, direction=-1),
    "AK80-6-V2": Ranges(12.5, 76.0, 12.0),
    "AK80-9-V1.1": Ranges(12.5, 22.5, 18.0),
    "AK80-9-V2": Ranges(12.5, 25.64, 18.0),
    "AK70-10-V1.1": Ranges(12.5, 50.0, 24.0),
    "AK10-9-V1.1": Ranges(12.5, 50.0, 65.0, direction=-1),
    "AK60-6": Ranges(12.5, 50.0, 15.0),
    "AK80-64": Ranges(12.5, 8.0, 144.0),
}


class Setpoint(NamedTuple):
    position: float = 0.0
    velocity: float = 0.0
    kp: float = 0.0
    kd: float = 0.0
    torque: float = 0.0


class Reply(NamedTuple):
    motor: int
    position: float
    velocity: float
    torque: float
    temperature: int | None = None
    """The raw byte, which only newer firmware sends."""
    fault: int = 0


def _code(value: float, low: float, high: float, bits: int) -> int:
    return math.floor((value - low) * ((1 << bits) - 1) / (high - low))


def _clamped(value: float, low: float, high: float, bits: int) -> int:
    return _code(min(max(value, low), high), low, high, bits)


def _value(code: int, low: float, high: float, bits: int) -> float:
    return low + (code & ((1 << bits) - 1)) * (high - low) / ((1 << bits) - 1)


def encode_command(ranges: Ranges, setpoint: Setpoint) -> bytes:
    """Eight bytes that are never one of the special frames. NaN and infinity are refused."""
    if not all(map(math.isfinite, setpoint)):
        raise ValueError(f"a command must be finite: {setpoint}")
    head = (
        _clamped(setpoint.position, -ranges.position, ranges.position, 16) << 36
        | _clamped(setpoint.velocity, -ranges.velocity, ranges.velocity, 12) << 24
        | _clamped(setpoint.kp, 0.0, ranges.kp, 12) << 12
        | _clamped(setpoint.kd, 0.0, ranges.kd, 12)
    )
    # With every other field at its top, some torques spell enable, disable or zero. One step less of kd does not.
    head = min(head, (1 << 52) - 2)
    return (head << 12 | _clamped(setpoint.torque, -ranges.torque, ranges.torque, 12)).to_bytes(8, "big")


def decode_command(ranges: Ranges, data: bytes) -> Setpoint:
    bits = int.from_bytes(data, "big")
    return Setpoint(
        _value(bits >> 48, -ranges.position, ranges.position, 16),
        _value(bits >> 36, -ranges.velocity, ranges.velocity, 12),
        _value(bits >> 24, 0.0, ranges.kp, 12),
        _value(bits >> 12, 0.0, ranges.kd, 12),
        _value(bits, -ranges.torque, ranges.torque, 12),
    )


def encode_reply(ranges: Ranges, reply: Reply) -> bytes:
    """As a motor sends it: a value beyond its range wraps round."""
    bits = (
        reply.motor << 40
        | (_code(reply.position, -ranges.position, ranges.position, 16) & 0xFFFF) << 24
        | (_code(reply.velocity, -ranges.velocity, ranges.velocity, 12) & 0xFFF) << 12
        | _code(reply.torque, -ranges.torque, ranges.torque, 12) & 0xFFF
    )
    return bits.to_bytes(6, "big") + (b"" if reply.temperature is None else bytes([reply.temperature, reply.fault]))


def decode_reply(ranges: Ranges, data: bytes) -> Reply:
    """Six or eight bytes."""
    bits = int.from_bytes(data[:6], "big")
    return Reply(
        data[0],
        _value(bits >> 24, -ranges.position, ranges.position, 16),
        _value(bits >> 12, -ranges.velocity, ranges.velocity, 12),
        _value(bits, -ranges.torque, ranges.torque, 12),
        *data[6:8],
    )
