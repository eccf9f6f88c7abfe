"""What the readers of MCAP and sqlite3 data files have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
import zstandard
from numpy.typing import NDArray

from athletic.errors import UserError
from athletic.recording.topics import Topic

BLOCK_BYTES = 4_000_000
MAX_RECORD_BYTES = 1_000_000_000
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

Integers = NDArray[np.int64]
Wanted = Callable[[Topic], bool]


@dataclass(frozen=True)
class Batch:
    """Consecutive messages. Number `i` is `data[starts[i]:ends[i]]`, on `topics[channels[i]]`."""

    topics: dict[int, Topic]
    channels: Integers
    times: Integers
    """When each was received [ns]."""
    starts: Integers
    ends: Integers
    data: bytes

    @classmethod
    def join(cls, topics: dict[int, Topic], channels: Integers, times: Integers, payloads: list[bytes]) -> "Batch":
        edges = np.cumsum([0, *map(len, payloads)])
        return cls(topics, channels, times, edges[:-1], edges[1:], b"".join(payloads))

    def by_topic(self) -> Iterator[tuple[Topic, "Batch"]]:
        for channel in np.unique(self.channels).tolist():
            rows = np.flatnonzero(self.channels == channel)
            columns = (column[rows] for column in (self.channels, self.times, self.starts, self.ends))
            channels, times, starts, ends = columns
            yield self.topics[channel], Batch(self.topics, channels, times, starts, ends, self.data)

    def payloads(self) -> Iterator[bytes]:
        """Each message as CDR, whether or not the bag compressed it."""
        for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True):
            payload = self.data[start:end]
            try:
                yield unzstd(payload) if payload.startswith(ZSTD_MAGIC) else payload
            except zstandard.ZstdError as error:
                raise UserError(f"a compressed message in the bag is damaged: {error}") from None

    def uncompressed(self) -> "Batch":
        if not self.data.startswith(ZSTD_MAGIC, self.starts[0]):
            return self
        return Batch.join(self.topics, self.channels, self.times, list(self.payloads()))


def unzstd(data: bytes) -> bytes:
    """Decompress one message or chunk."""
    if zstandard.frame_content_size(data) > MAX_RECORD_BYTES:
        raise zstandard.ZstdError(f"it unpacks to more than the limit of {MAX_RECORD_BYTES // 10**9} GB")
    return zstandard.decompress(data, max_output_size=MAX_RECORD_BYTES)


class DataFile(ABC):
    """One file of a bag. Its attributes fill in as `batches` goes through it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[int, Topic] = {}
        self.own_record: dict[str, str] = {}
        self.finished = False
        """Whether its writer closed it, as far as the format tells."""
        self.damage: list[str] = []

    @abstractmethod
    def batches(self, wanted: Wanted) -> Iterator[Batch]:
        """Every message in stored order. The contents of topics that are not `wanted` may be left out."""

    def _open(self) -> BinaryIO:
        stream = self.path.open("rb")
        if self.path.suffix.lower() == ".zstd":
            return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
        return stream
