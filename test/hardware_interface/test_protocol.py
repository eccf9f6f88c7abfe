import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hardware_interface.tmotor import protocol
from hardware_interface.tmotor.protocol import MOTOR_TYPES, Reply, Setpoint

V2 = MOTOR_TYPES["AK80-6-V2"]
types = st.sampled_from(list(MOTOR_TYPES.values()))
extremes = st.floats(allow_nan=False, allow_infinity=False) | st.just(1e9)


@pytest.mark.parametrize(
    ("setpoint", "frame"),
    [
        ((0, 0, 0, 0, 0), "7F FF 7F F0 00 00 07 FF"),
        ((0, 0, 0, 0, 1.5), "7F FF 7F F0 00 00 08 FF"),
        ((0, 0, 0, 0, -6), "7F FF 7F F0 00 00 03 FF"),
        ((0, 0, 0, 1, 0), "7F FF 7F F0 00 33 37 FF"),
        ((1, -2, 5, 1, 0.5), "8A 3C 7C 90 28 33 38 54"),
    ],
)
def test_example_commands(setpoint, frame):
    assert protocol.encode_command(V2, Setpoint(*setpoint)) == bytes.fromhex(frame)


def test_special_frames():
    frames = (protocol.ENABLE, protocol.DISABLE, protocol.ZERO)
    assert [frame.hex() for frame in frames] == ["fffffffffffffffc", "fffffffffffffffd", "fffffffffffffffe"]


@pytest.mark.parametrize(
    ("frame", "values"),
    [("01 7F FF 7F F7 FF", (-0.000191, -0.018559, -0.002930)), ("01 A0 2B 83 59 00", (3.141642, 1.985836, 1.503297))],
)
def test_example_replies(frame, values):
    assert protocol.decode_reply(V2, bytes.fromhex(frame))[:4] == pytest.approx((1, *values), abs=1e-6)
    assert protocol.decode_reply(V2, bytes.fromhex(frame + "41 02"))[4:] == (65, 2)
    assert protocol.encode_reply(V2, Reply(1, *(value + 1e-5 for value in values))) == bytes.fromhex(frame)


@settings(max_examples=500)
@given(types, st.tuples(extremes, extremes, extremes, extremes), st.floats(-1.1, 1.1) | st.floats(0.998, 1))
@example(V2, (12.5, 76, 500, 5), 11.985 / 12)
def test_no_command_is_a_special_frame(ranges, head, share):
    assert not protocol.encode_command(ranges, Setpoint(*head, share * ranges.torque)).startswith(b"\xff" * 7)


@given(types, st.lists(st.floats(0, 1), min_size=5, max_size=5))
def test_a_command_arrives_within_one_step(ranges, shares):
    spans = (ranges.position, -ranges.velocity, ranges.kp, ranges.kd, -ranges.torque)
    sent = Setpoint(*(share * span for share, span in zip(shares, spans, strict=True)))
    for got, wanted, span in zip(
        protocol.decode_command(ranges, protocol.encode_command(ranges, sent)), sent, spans, strict=True
    ):
        assert got == pytest.approx(wanted, abs=abs(span) / 2047)


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_what_is_not_finite_is_never_clamped_into_a_torque(value):
    with pytest.raises(ValueError, match="finite"):
        protocol.encode_command(V2, Setpoint(torque=value))
