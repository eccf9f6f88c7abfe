"""Writing what a bag holds as a table, as arrays, or as a complete bag."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from rosbags.rosbag2.errors import ReaderError
from rosbags.rosbag2.metadata import dump_qos_v8, parse_qos

from athletic.errors import UserError
from athletic.paths import atomic
from athletic.recording.dataset import MEASUREMENTS, Dataset
from athletic.recording.reader import Bag
from athletic.recording.topics import FORMAT_VERSION, Topic, standard_definition
from athletic.recording.writer import BagWriter
from athletic.tables import write_columns


def arrays(data: Dataset, run: int | None = None) -> dict[str, NDArray]:
    """Arrays of equal length, named `TOPIC.FIELD`, for one run or for all."""
    runs = data.runs()
    if run is not None and not 1 <= run <= len(runs):
        raise UserError(f"there is no run {run}: the bag holds {len(runs)}, counted from 1")
    named: dict[str, NDArray] = {"time": data.time, "run": data.run, "stamp_ns": data.stamp}
    named |= {f"{MEASUREMENTS}.{field}": table for field, table in data.measured.items()}
    for topic, other in data.others.items():
        named |= {f"{topic}.{field}": table for field, table in {**other.values, "age": other.age}.items()}
    return named if run is None else {name: array[runs[run - 1]] for name, array in named.items()}


def write_npz(path: Path, named: dict[str, NDArray], joints: tuple[str, ...]) -> None:
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez(stream, format_version=FORMAT_VERSION, joints=np.array(joints), **named)  # type: ignore[arg-type]


def write_csv(path: Path, named: dict[str, NDArray], joints: tuple[str, ...]) -> None:
    columns = {}
    for name, array in named.items():
        topic, _, field = name.rpartition(".")
        if array.ndim == 1:
            columns[name] = array
        else:
            columns |= {f"{topic}.{joint}.{field}": column for joint, column in zip(joints, array.T, strict=True)}
    write_columns(path, columns)


def rewrite(source: Path, folder: Path, salvage: bool = False) -> int:
    """Copy every message into one indexed MCAP file with version 5 metadata, and return their number."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists; a bag is never written over, so choose another name")
    bag = Bag(source).scan()
    bag.vouch(accept_damage=salvage)
    topics, folder = list(bag.topics.values()), folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        with BagWriter(Path(scratch, folder.name), bag.parameters, indexed=True) as writer:
            for topic in topics:
                writer.add(_portable(topic))
            for batch in bag.batches():
                messages = zip(batch.channels.tolist(), batch.times.tolist(), batch.payloads(), strict=True)
                for channel, time_ns, payload in messages:
                    writer.write(batch.topics[channel].name, time_ns, payload)
        writer.folder.replace(folder)
    return bag.counts.total()


def _portable(topic: Topic) -> Topic:
    """With QoS in the form that every distribution parses, and a definition if the bag or the standard has one."""
    try:
        qos = dump_qos_v8(parse_qos(topic.qos))
    except (ReaderError, KeyError, TypeError, AttributeError):
        raise UserError(f"the QoS stored for {topic.name} is unreadable") from None
    if topic.definition:
        return replace(topic, qos=qos)
    return replace(topic, qos=qos, definition=standard_definition(topic.type), definition_format="ros2msg")
