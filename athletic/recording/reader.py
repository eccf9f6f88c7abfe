"""Reading any rosbag2 recording, and checking it against its own metadata."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from athletic.errors import UserError
from athletic.recording.layout import find_layout, storage_of
from athletic.recording.mcap_file import McapFile
from athletic.recording.sqlite_file import SqliteFile
from athletic.recording.storage import Batch, DataFile, Wanted
from athletic.recording.topics import FORMAT_VERSION, Topic


class Bag:
    """A recording on disk. Its attributes describe what `batches` found, and are complete once that has ended."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._layout = find_layout(path)
        self._reset()

    def _reset(self) -> None:
        self.topics: dict[str, Topic] = {}
        self.counts: Counter[str] = Counter()
        self.span: tuple[int, int] | None = None
        """The first and the last receive time [ns]."""
        self.parameters: dict[str, Any] = {}
        self.cut_short = self._layout.unclosed
        """The recorder never closed it. What it had written is intact."""
        self.damage: list[str] = []
        """Signs that something which was written has been lost."""

    @property
    def duration(self) -> float:
        return (self.span[1] - self.span[0]) / 1e9 if self.span else 0.0

    def batches(self, wanted: Wanted = lambda topic: True) -> Iterator[Batch]:
        """Every message in stored order. The contents of topics that are not `wanted` may be left out."""
        self._reset()
        for path in self._layout.files:
            if not path.is_file():
                self.damage.append(f"{path.name} is missing")
                continue
            file = self._data_file(path)
            for batch in file.batches(wanted):
                self._learn(file)
                for topic, messages in batch.by_topic():
                    self.counts[topic.name] += len(messages.times)
                times = (int(batch.times.min()), int(batch.times.max()), *(self.span or ()))
                self.span = min(times), max(times)
                yield batch
            self._learn(file)
            self.cut_short |= not file.finished
            self.damage.extend(dict.fromkeys(file.damage))
        self._compare_with_metadata()

    def scan(self) -> "Bag":
        """Count the messages and check the bag, in constant memory."""
        for _ in self.batches(lambda topic: False):
            pass
        return self

    def problems(self) -> list[str]:
        """What a user has to know before relying on the contents."""
        if self.damage or not self.cut_short:
            return self.damage
        return [f"the recording was cut short after {self.duration:.3f} s: its recorder did not close it"]

    def vouch(self, accept_damage: bool = False) -> None:
        """Refuse a bag that has lost messages, and warn on standard error of one that was cut short."""
        if self.damage and not accept_damage:
            raise UserError(
                f"{self.path} is damaged: {'; '.join(self.damage[:8])}. "
                f"To use what is left: athletic bag export {self.path} --salvage --out FOLDER"
            )
        for problem in self.problems():
            print(f"warning: {self.path}: {problem}", file=sys.stderr)

    def _data_file(self, path: Path) -> DataFile:
        stated = self._layout.metadata.storage_identifier if self._layout.metadata else None
        return McapFile(path) if (storage_of(path) or stated) == "mcap" else SqliteFile(path)

    def _learn(self, file: DataFile) -> None:
        for topic in file.topics.values():
            self.topics.setdefault(topic.name, topic)
        if file.own_record and not self.parameters:
            try:
                version = int(file.own_record["format_version"])
                if version > FORMAT_VERSION:
                    raise UserError(f"{self.path} has format version {version}, from a newer athletic; upgrade")
                self.parameters = dict(json.loads(file.own_record["parameters"]))
            except (KeyError, TypeError, ValueError, RecursionError):
                file.damage.append("its stored parameters are unreadable")

    def _compare_with_metadata(self) -> None:
        if not (metadata := self._layout.metadata):
            return
        stated: Counter[str] = Counter()
        for entry in metadata.topics_with_message_count:
            about = entry.topic_metadata
            stated[about.name] += entry.message_count
            topic = self.topics.get(about.name) or Topic(about.name, about.type, encoding=about.serialization_format)
            qos = about.offered_qos_profiles
            self.topics[about.name] = replace(
                topic, type=topic.type or about.type, qos=topic.qos or (qos if isinstance(qos, str) else "")
            )
        short = [(name, self.counts[name], count) for name, count in stated.items() if self.counts[name] < count]
        if not short and self.counts.total() < metadata.message_count:
            short = [("the bag", self.counts.total(), metadata.message_count)]
        self.damage += [f"{name} holds {n} of the {count} messages that the metadata lists" for name, n, count in short]


def read_parameters(path: Path) -> dict[str, Any]:
    """The parameters of the run that athletic recorded in a bag; empty for a bag from another recorder."""
    bag = Bag(path)
    next(bag.batches(lambda topic: False), None)
    return bag.parameters
