import numpy as np
import pytest

from athletic.arrays import Array
from athletic.records import Record, copy, floats
from athletic.settings import Settings


class Limits(Settings):
    speed: float = 2.0
    box: tuple[float, float] = (3.0, 4.0)


class Inner(Record):
    ready: bool
    values: Array = floats(2, 3)


class Outer(Record):
    stamp: int
    inner: Inner
    limits: Limits


def test_fields_start_at_zero_and_take_settings():
    record = Outer(stamp=2**62 + 1, limits=Limits())
    assert record.stamp == 2**62 + 1
    assert not record.inner.ready
    assert record.limits.speed == 2
    assert record.limits.box.tolist() == [3, 4]


def test_nested_fields_are_views_and_copies_are_not():
    record = Outer()
    duplicate = copy(record.inner)
    record.inner.values[1, 2] = 5
    record.inner.ready = True
    assert record.inner.ready
    assert record.inner.values.sum() == 5
    assert np.all(duplicate.values == 0)


def test_a_field_that_numpy_would_hide_is_refused():
    with pytest.raises(TypeError, match="size"):

        class Hidden(Record):
            size: float
