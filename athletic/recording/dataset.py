"""A robot's measurements in a bag, with its estimates and commands aligned to them."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError, unknown
from athletic.recording.joints import JOINT_STATE, Series, read_series
from athletic.recording.reader import Bag
from athletic.recording.storage import Integers

MEASUREMENTS = "joint_states"
CLOCK_RESET_NS = 500_000_000
"""Stamps that fall back by more than this begin a new run, as when a simulator restarts."""


@dataclass(frozen=True)
class Aligned:
    """For each measurement, the latest message of another topic at or before it, within the same run."""

    values: dict[str, Array]
    """(n, joints) for each field; NaN until the first message."""
    age: Array
    """(n,) seconds by which that message is older. 0 for a command computed from that very measurement."""


@dataclass(frozen=True)
class Dataset:
    """One row per measurement, leaving out those in standby."""

    joints: tuple[str, ...]
    run: Integers
    """(n,) counts from 1, and rises after each spell of standby."""
    stamp: Integers
    """(n,) nanoseconds."""
    measured: dict[str, Array]
    """(n, joints) for `position`, `velocity` and `effort`, as far as they were recorded."""
    others: dict[str, Aligned]
    """By topic name, without the robot's namespace."""
    parameters: dict[str, Any]

    @property
    def time(self) -> Array:
        """(n,) seconds from the first row of each run."""
        return (self.stamp - self.stamp[np.searchsorted(self.run, self.run)]) / 1e9

    def runs(self) -> list[slice]:
        """The rows of each run."""
        edges = [0, *(np.flatnonzero(np.diff(self.run)) + 1).tolist(), len(self.run)]
        return [slice(start, stop) for start, stop in pairwise(edges)]


def read_dataset(
    path: Path, joints: tuple[str, ...] | None = None, topic: str | None = None, salvage: bool = False
) -> Dataset:
    """Load the named `joints`, or all. `topic` chooses the measurements if the bag holds several robots."""
    bag = Bag(path)
    series = read_series(bag)
    bag.vouch(accept_damage=salvage)
    topic = _measurement_topic(bag, series, joints, topic)
    namespaces = [_namespace(name) for name in series if name == topic or name.endswith(f"/{MEASUREMENTS}")]
    measured = series.pop(topic)
    joints = joints or measured.joints
    measured, run = _active_rows(measured, joints)
    if not len(run):
        raise UserError(f"{path} holds no run: {topic} has no measurement taken outside standby")
    others = {}
    for name in sorted(series):
        other = series.pop(name)
        nearest = max((space for space in namespaces if name.startswith(space)), key=len, default=None)
        if nearest == _namespace(topic) and set(other.joints) & set(joints) and not other.standby.all():
            others[name.removeprefix(nearest)] = _align(other, measured, run, joints)
    values = {field: measured.columns(field, joints) for field in measured.values}
    stamp = measured.stamp if _is_stamped(measured) else measured.received
    return Dataset(joints, run, stamp, values, others, bag.parameters)


def _namespace(topic: str) -> str:
    return topic[: topic.rfind("/") + 1]


def _measurement_topic(bag: Bag, series: dict[str, Series], joints: tuple[str, ...] | None, topic: str | None) -> str:
    states = [name for name in series if bag.topics[name].type == JOINT_STATE]
    if not states:
        filled = ", ".join(sorted(bag.counts))
        raise UserError(f"{bag.path} has no JointState messages" + (f", only {filled}" if filled else ": it is empty"))
    if topic is not None:
        chosen = [name for name in states if name.lstrip("/") == topic.lstrip("/")]
        if not chosen:
            raise unknown("JointState topic", topic, states)
        states = chosen
    fitting = [name for name in states if set(joints or ()) <= set(series[name].joints)]
    if not fitting:
        found = "; ".join(f"{name} has {', '.join(series[name].joints)}" for name in states)
        raise UserError(f"{bag.path} has no measurements of the joints {', '.join(joints or ())}: {found}")
    fitting = [name for name in fitting if name.rpartition("/")[2] == MEASUREMENTS] or fitting
    if len(fitting) > 1:
        raise UserError(
            f"{bag.path} has measurements on {' and '.join(fitting)}; "
            f"choose with: athletic bag export {bag.path} --topic {fitting[0]} --out FILE.csv"
        )
    return fitting[0]


def _is_stamped(series: Series) -> bool:
    return bool(series.stamp.any()) or len(series.stamp) < 2


def _active_rows(measured: Series, joints: tuple[str, ...]) -> tuple[Series, Integers]:
    """The measurements of these joints outside standby, in time order, and the run of each."""
    relevant = np.zeros(len(measured.stamp), bool)
    for field in measured.values:
        relevant |= ~np.isnan(measured.columns(field, joints)).all(axis=1)
    measured = measured.rows(relevant)
    stretch = np.cumsum(measured.standby | (np.diff(measured.stamp, prepend=measured.stamp[:1]) < -CLOCK_RESET_NS))
    active = np.flatnonzero(~measured.standby)
    clock = measured.stamp if _is_stamped(measured) else measured.received
    active = active[np.lexsort((clock[active], stretch[active]))]
    return measured.rows(active), np.unique(stretch[active], return_inverse=True)[1] + 1


def _align(other: Series, measured: Series, run: Integers, joints: tuple[str, ...]) -> Aligned:
    other = other.rows(~other.standby)
    if not _share_a_clock(other, measured):
        other, measured = replace(other, stamp=other.received), replace(measured, stamp=measured.received)
    other = other.rows(np.argsort(other.stamp, kind="stable"))
    # What was sent before a run began does not carry into it, unless nothing says that the robot had stopped.
    since = np.where(run > 1, measured.stamp[np.searchsorted(run, run)], np.iinfo(np.int64).min)

    def latest(candidates: Integers) -> Integers:
        """Row numbers in `other`; -1 for none."""
        rows = np.append(-1, candidates)[np.searchsorted(other.stamp[candidates], measured.stamp, side="right")]
        return np.where(other.stamp[rows] >= since, rows, -1)

    rows = latest(np.arange(len(other.stamp)))
    tables = {field: other.columns(field, joints) for field in other.values}
    values = {field: table.take(rows, axis=0) for field, table in tables.items()}
    for table in values.values():
        table[rows < 0] = np.nan
    for column in range(len(joints) if tables else 0):
        # A message that names only some joints leaves the others as they were.
        named = np.flatnonzero(np.any([~np.isnan(table[:, column]) for table in tables.values()], axis=0))
        if len(named) < len(other.stamp):
            own = latest(named)
            for field, table in tables.items():
                values[field][:, column] = np.where(own >= 0, table[own, column], np.nan)
    return Aligned(values, np.where(rows >= 0, (measured.stamp - other.stamp[rows]) / 1e9, np.nan))


def _share_a_clock(other: Series, measured: Series) -> bool:
    """Whether header stamps can be compared; if not, receive times are."""
    if not (_is_stamped(other) and _is_stamped(measured)) or np.any(np.diff(measured.stamp) < -CLOCK_RESET_NS):
        return False
    offsets = [int(series.received[-1]) - int(series.stamp[-1]) for series in (other, measured)]
    overlap = other.stamp.min() <= measured.stamp.max() and measured.stamp.min() <= other.stamp.max()
    if len(other.stamp) == 1 and not other.stamp[0]:
        overlap = measured.stamp[0] == 0
    return bool(overlap or abs(offsets[0] - offsets[1]) < CLOCK_RESET_NS)
