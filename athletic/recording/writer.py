"""Writing rosbag2 folders that stay readable whenever the writing stops.

Messages are appended to an MCAP file one record at a time, so any prefix of the file can be read, and nothing is kept
per message. The file's footer and `metadata.yaml` are written last: their absence marks a recording as cut short.
"""

import json
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from athletic.errors import UserError
from athletic.paths import atomic
from athletic.recording.topics import FORMAT_VERSION, LATCHED, METADATA_FILE, OWN_RECORD, Topic, standard_definition

SPLIT_BYTES = 500_000_000
"""Viewers load a file that has no index whole, so a long recording is split."""


@dataclass
class _Span:
    count: int = 0
    first: int = 0
    last: int = 0

    def include(self, time_ns: int) -> None:
        if time_ns < self.first or not self.count:
            self.first = time_ns
        if time_ns > self.last:
            self.last = time_ns
        self.count += 1

    def describe(self) -> dict[str, Any]:
        return {
            "starting_time": {"nanoseconds_since_epoch": self.first},
            "duration": {"nanoseconds": self.last - self.first},
            "message_count": self.count,
        }


class BagWriter:
    """A new bag in `folder`, which holds `parameters` from the start.

    Once a method has raised `OSError`, nothing more is written, and what was flushed stays readable.
    With `indexed`, the bag is one compressed file with a time index, but `flush` gives no guarantee.
    """

    def __init__(self, folder: Path, parameters: Mapping[str, Any], *, indexed: bool = False) -> None:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise UserError(f"{folder} already exists and is not an empty folder; record to another name")
        self._own_record = {"format_version": str(FORMAT_VERSION), "parameters": json.dumps(dict(parameters))}
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._indexed = indexed
        self._topics: dict[str, Topic] = {}
        self._counts: Counter[str] = Counter()
        self._files: dict[str, _Span] = {}
        self._whole = _Span()
        self._failure: OSError | None = None
        self._start_file()

    def add_topic(self, name: str, type_name: str, latched: bool = False) -> None:
        """Declare a topic of a standard type, such as `sensor_msgs/msg/JointState`."""
        definition = standard_definition(type_name)
        if not definition:
            raise UserError(f"cannot record {name}: {type_name} is not a standard ROS 2 message type")
        self.add(Topic(name, type_name, LATCHED if latched else "", definition))

    def add(self, topic: Topic) -> None:
        """Declare a topic of any type."""
        if topic.name in self._topics:
            raise ValueError(f"{topic.name} is already declared")
        self._topics[topic.name] = topic
        self._register(topic)

    def write(self, topic: str, time_ns: int, payload: bytes) -> None:
        """Append one message: CDR with its four-byte header, received at `time_ns`."""
        if self._failure:
            raise OSError(*self._failure.args)
        if not 0 <= time_ns < 2**63:
            raise ValueError(f"{time_ns} ns is not a time that a bag can hold")
        try:
            if self._bytes > SPLIT_BYTES and not self._indexed:
                self._finish_file()
                self._start_file()
            self._mcap.add_message(self._channels[topic], time_ns, payload, time_ns)
        except OSError as error:
            self._failure = error
            raise
        self._bytes += len(payload) + 31
        self._counts[topic] += 1
        self._span.include(time_ns)
        self._whole.include(time_ns)

    def flush(self) -> None:
        """Hand everything written so far to the operating system, where it outlives this process."""
        if self._failure:
            raise OSError(*self._failure.args)
        try:
            self._stream.flush()
        except OSError as error:
            self._failure = error
            raise

    def close(self) -> None:
        """Complete the bag or, after a failure, leave it as it is. Closing twice does no harm."""
        try:
            if not self._failure and not self._stream.closed:
                self._finish_file()
                with atomic(self.folder / METADATA_FILE) as scratch:
                    scratch.write_text(yaml.safe_dump(self._metadata(), sort_keys=False), encoding="utf-8")
        finally:
            with suppress(OSError):
                self._stream.close()

    def __enter__(self) -> "BagWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start_file(self) -> None:
        name = f"{self.folder.resolve().name}_{len(self._files)}.mcap"
        self._stream = (self.folder / name).open("xb", buffering=1 << 16)
        self._span = self._files[name] = _Span()
        self._bytes = 0
        self._schemas: dict[str, int] = {}
        self._channels: dict[str, int] = {}
        self._mcap = Writer(self._stream, use_chunking=self._indexed)
        self._mcap.start(profile="ros2")
        self._mcap.add_metadata(OWN_RECORD, self._own_record)
        for topic in self._topics.values():
            self._register(topic)
        self.flush()

    def _register(self, topic: Topic) -> None:
        if topic.type not in self._schemas:
            definition = topic.definition.encode()
            self._schemas[topic.type] = self._mcap.register_schema(topic.type, topic.definition_format, definition)
        self._channels[topic.name] = self._mcap.register_channel(
            _absolute(topic.name), topic.encoding, self._schemas[topic.type], {"offered_qos_profiles": topic.qos}
        )

    def _finish_file(self) -> None:
        self._mcap.finish()
        self._stream.flush()
        os.fsync(self._stream.fileno())
        self._stream.close()

    def _metadata(self) -> dict[str, Any]:
        topics = [
            {
                "topic_metadata": {
                    "name": _absolute(name),
                    "type": topic.type,
                    "serialization_format": topic.encoding,
                    "offered_qos_profiles": topic.qos,
                },
                "message_count": self._counts[name],
            }
            for name, topic in self._topics.items()
        ]
        information = {
            "version": 5,  # the newest that ROS 2 Humble parses
            "storage_identifier": "mcap",
            **self._whole.describe(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": list(self._files),
            "files": [{"path": name, **span.describe()} for name, span in self._files.items()],
        }
        return {"rosbag2_bagfile_information": information}


def _absolute(topic: str) -> str:
    return "/" + topic.lstrip("/")
