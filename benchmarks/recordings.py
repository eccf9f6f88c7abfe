"""Time turning a 500 Hz recording into arrays, beside decoding each message with rosbags.

    python benchmarks/recordings.py [--minutes 10] [--json]

The recording has the pendulum graph's five control topics. Each time is the best of three new processes,
not counting their imports. The longer recording needs 2.5 GB of temporary disk space.
"""

import argparse
import json
import multiprocessing
import resource
import struct
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from athletic.arrays import Array
from athletic.recording.dataset import read_dataset
from athletic.recording.joints import JOINT_STATE, JOINT_TRAJECTORY
from athletic.recording.writer import BagWriter

TOPICS = dict.fromkeys(["/joint_states", "/state"], JOINT_STATE) | dict.fromkeys(
    ["/policy_commands", "/joint_commands", "/applied_commands"], JOINT_TRAJECTORY
)
TRIES = 3
MARK = 12345.678


def template(kind: str) -> tuple[bytearray, int]:
    """A message, and the offset of the shoulder's effort in it."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    make, names, pair, effort = store.types, ["shoulder", "elbow"], np.ones(2), np.array([MARK, 0])
    header = make["std_msgs/msg/Header"](make["builtin_interfaces/msg/Time"](0, 0), "")
    if kind == JOINT_STATE:
        message = make[kind](header, names, pair, pair, effort)
    else:
        now = make["builtin_interfaces/msg/Duration"](0, 0)
        message = make[kind](header, names, [make[f"{kind}Point"](pair, pair, np.zeros(0), effort, now)])
    payload = bytearray(store.serialize_cdr(message, kind))
    return payload, payload.index(struct.pack("<d", MARK))


def record(folder: Path, cycles: int) -> None:
    """The shoulder's effort in each message is the number of its cycle."""
    templates = {topic: template(kind) for topic, kind in TOPICS.items()}
    with BagWriter(folder, {"robot": "pendubot"}) as writer:
        for topic, kind in TOPICS.items():
            writer.add_topic(topic, kind)
        for cycle in range(cycles):
            stamp = 1_800_000_000 * 10**9 + 2_000_000 * cycle
            for topic, (payload, offset) in templates.items():
                struct.pack_into("<iI", payload, 4, *divmod(stamp, 10**9))
                struct.pack_into("<d", payload, offset, cycle)
                writer.write(topic, stamp, bytes(payload))


def with_athletic(folder: Path) -> list[Array]:
    data = read_dataset(folder)
    return [data.measured["effort"][:, 0], *(other.values["effort"][:, 0] for other in data.others.values())]


def with_rosbags(folder: Path) -> list[Array]:
    """Decoding only: it neither matches joints by name nor aligns the topics."""
    with AnyReader([folder]) as reader:
        tables = {name: np.empty((topic.msgcount, 7)) for name, topic in reader.topics.items()}
        filled: dict[str, int] = defaultdict(int)
        for connection, _, payload in reader.messages():
            message: Any = reader.deserialize(payload, connection.msgtype)
            row = tables[connection.topic][filled[connection.topic]]
            filled[connection.topic] += 1
            row[0] = message.header.stamp.sec + message.header.stamp.nanosec / 1e9
            if connection.msgtype == JOINT_STATE:
                row[1:3], row[3:5], row[5:] = message.position, message.velocity, message.effort
            else:
                point = message.points[0]
                row[1:3], row[3:5], row[5:] = point.positions, point.velocities, point.effort
    return [table[:, 5] for table in tables.values()]


def measure(read: Callable[[Path], list[Array]], folder: Path, cycles: int) -> dict[str, float]:
    start = time.perf_counter()
    efforts = read(folder)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    if len(efforts) != len(TOPICS) or not all(np.array_equal(effort, np.arange(cycles)) for effort in efforts):
        raise RuntimeError(f"{read.__name__} did not return what was recorded")
    return {"seconds": round(seconds, 3), "peak_mb": round(peak)}


def in_new_process(read: Callable[[Path], list[Array]], folder: Path, cycles: int) -> dict[str, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, read, folder, cycles).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10, help="length of the shorter recording")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    rows = []
    for minutes, readers in (
        (arguments.minutes, [with_rosbags, with_athletic]),
        (10 * arguments.minutes, [with_athletic]),
    ):
        cycles = round(minutes * 60 * 500)
        with TemporaryDirectory() as scratch:
            record(Path(scratch), cycles)
            for read in readers:
                tries = [in_new_process(read, Path(scratch), cycles) for _ in range(TRIES)]
                figures = min(tries, key=lambda figures: figures["seconds"])
                rows.append({"reader": read.__name__.removeprefix("with_"), "minutes": minutes, **figures})
    peer, short, long = rows
    ratios = {
        "speed_up": round(peer["seconds"] / short["seconds"], 1),
        "time_growth": round(long["seconds"] / short["seconds"], 1),
        "memory_growth": round(long["peak_mb"] / short["peak_mb"], 1),
    }
    if arguments.json:
        print(json.dumps({"runs": rows, **ratios}, indent=2))
        return
    for row in rows:
        print("{reader:<9}{minutes:>6g} min{seconds:>8.2f} s{peak_mb:>7} MB".format(**row))
    print(
        "{speed_up}x faster; ten times the length: {time_growth}x the time, {memory_growth}x the memory".format(
            **ratios
        )
    )


if __name__ == "__main__":
    main()
