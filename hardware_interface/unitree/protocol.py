"""The Go2's low-level messages, as Unitree's `unitree_sdk2_python` defines them. Nothing here needs DDS.

A message is held as the C structure over which the CRC runs. On the wire (CDR) it is four bytes shorter, because
the first motor's one-byte `mode` moves up into the padding before it.
"""

import zlib
from typing import Any, NamedTuple, Protocol

import numpy as np

Fields = dict[str, Any]
"""Names and types: a numpy code, the name of another structure, or a pair of one of those and a length."""

_START: Fields = {
    "head": ("u1", 2),
    "level_flag": "u1",
    "frame_reserve": "u1",
    "sn": ("u4", 2),
    "version": ("u4", 2),
    "bandwidth": "u2",
}
STRUCTURES: dict[str, Fields] = {
    "MotorCmd": {"mode": "u1", **dict.fromkeys(("q", "dq", "tau", "kp", "kd"), "f4"), "reserve": ("u4", 3)},
    "BmsCmd": {"off": "u1", "reserve": ("u1", 3)},
    "LowCmd": {
        **_START,
        "motor_cmd": ("MotorCmd", 20),
        "bms_cmd": "BmsCmd",
        "wireless_remote": ("u1", 40),
        "led": ("u1", 12),
        "fan": ("u1", 2),
        "gpio": "u1",
        "reserve": "u4",
        "crc": "u4",
    },
    "IMUState": {
        "quaternion": ("f4", 4),
        **dict.fromkeys(("gyroscope", "accelerometer", "rpy"), ("f4", 3)),
        "temperature": "u1",
    },
    "MotorState": {
        "mode": "u1",
        **dict.fromkeys(("q", "dq", "ddq", "tau_est", "q_raw", "dq_raw", "ddq_raw"), "f4"),
        "temperature": "u1",
        "lost": "u4",
        "reserve": ("u4", 2),
    },
    "BmsState": {
        **dict.fromkeys(("version_high", "version_low", "status", "soc"), "u1"),
        "current": "i4",
        "cycle": "u2",
        **dict.fromkeys(("bq_ntc", "mcu_ntc"), ("u1", 2)),
        "cell_vol": ("u2", 15),
    },
    "LowState": {
        **_START,
        "imu_state": "IMUState",
        "motor_state": ("MotorState", 20),
        "bms_state": "BmsState",
        **dict.fromkeys(("foot_force", "foot_force_est"), ("i2", 4)),
        "tick": "u4",
        "wireless_remote": ("u1", 40),
        "bit_flag": "u1",
        "adc_reel": "f4",
        **dict.fromkeys(("temperature_ntc1", "temperature_ntc2"), "u1"),
        **dict.fromkeys(("power_v", "power_a"), "f4"),
        "fan_frequency": ("u2", 4),
        "reserve": "u4",
        "crc": "u4",
    },
}

HEAD, LOW_LEVEL, SERVO = (0xFE, 0xEF), 0xFF, 1
_LITTLE_ENDIAN_CDR = b"\0\1\0\0"
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Api(NamedTuple):
    service: str
    number: int


CHECK_MODE, RELEASE_MODE, STAND_DOWN = Api("motion_switcher", 1001), Api("motion_switcher", 1003), Api("sport", 1005)


class Call(NamedTuple):
    """A request to one of the robot's services, or the answer to one."""

    api: Api
    identity: int
    text: str = "{}"
    code: int = 0


class Link(Protocol):
    """One end of the connection. A host sends `LowCmd` and requests; a robot sends `LowState` and answers."""

    def send(self, payload: bytes) -> None: ...

    def take(self) -> bytes | None:
        """The newest low-level message that has not been taken yet."""

    def send_call(self, call: Call) -> None: ...

    def take_calls(self) -> list[Call]: ...

    def close(self) -> None: ...


def _dtype(kind: Any) -> np.dtype:
    if isinstance(kind, tuple):
        return np.dtype((_dtype(kind[0]), (kind[1],)))
    if kind in STRUCTURES:
        return np.dtype([(name, _dtype(inner)) for name, inner in STRUCTURES[kind].items()], align=True)
    return np.dtype(f"<{kind}")


class Message:
    """`fields`, and `motors` for the twelve slots in use, are views that stay valid."""

    def __init__(self, name: str, motors: str, gap: int) -> None:
        """`gap` is where the padding before the motors begins."""
        dtype = _dtype(name)
        self.memory = bytearray(dtype.itemsize)
        self.fields: Any = np.frombuffer(self.memory, dtype)[0]
        self.fields["head"], self.fields["level_flag"] = HEAD, LOW_LEVEL
        self.fields[motors]["mode"] = SERVO
        self.motors = self.fields[motors][:12]
        self._gap, self._mode = gap, gap + -gap % 4

    def pack(self) -> bytes:
        memory, gap, mode = self.memory, self._gap, self._mode
        return b"".join((_LITTLE_ENDIAN_CDR, memory[:gap], memory[mode : 2 * mode - gap], memory[mode + 4 :]))

    def unpack(self, payload: bytes) -> bool:
        """False, and nothing changed, if the payload is not laid out as this message."""
        memory, gap, mode = self.memory, self._gap, self._mode
        if len(payload) != len(memory) or payload[:2] != _LITTLE_ENDIAN_CDR[:2]:
            return False
        memory[:gap], memory[mode], memory[mode + 4 :] = payload[4 : 4 + gap], payload[4 + gap], payload[4 + mode :]
        return True

    def crc(self) -> int:
        """Polynomial 0x04C11DB7 over all words but the last, top bit first; zlib's CRC is its mirror image."""
        words = np.frombuffer(self.memory, "<u4")[:-1].astype(">u4")
        mirrored = zlib.crc32(words.tobytes().translate(_REVERSED_BITS)) ^ 0xFFFFFFFF
        return int(f"{mirrored:032b}"[::-1], 2)

    def sealed(self) -> bytes:
        """Packed, with its CRC."""
        self.fields["crc"] = self.crc()
        return self.pack()


def low_command() -> Message:
    return Message("LowCmd", "motor_cmd", 22)


def low_state() -> Message:
    return Message("LowState", "motor_state", 77)


def slots(motors: tuple[str, ...], joints: tuple[str, ...]) -> np.ndarray:
    """The slot of each joint. The feet's sensors are in the order of the slots' legs."""
    return np.array([motors.index(name) for name in joints])
