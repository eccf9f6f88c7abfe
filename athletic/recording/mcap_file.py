"""Reading MCAP files from front to back (https://mcap.dev/spec).

No index is trusted or needed, so a file that was cut short reads like any other. Messages are only located here;
they never become Python objects.
"""

import io
import struct
import zlib
from collections.abc import Generator, Iterator

import lz4.frame
import numpy as np
import zstandard
from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.records import Channel, Chunk, Metadata, Schema, Statistics
from numpy.lib.stride_tricks import sliding_window_view

from athletic.errors import UserError
from athletic.recording.storage import BLOCK_BYTES, MAX_RECORD_BYTES, Batch, DataFile, Wanted, unzstd
from athletic.recording.topics import OWN_RECORD, Topic

MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")
_MESSAGE = np.dtype(
    [("opcode", "u1"), ("length", "<i8"), ("channel", "<u2"), ("sequence", "<u4"), ("time", "<i8"), ("sent", "<i8")]
)
_UNREADABLE = (ValueError, EOFError, struct.error, zstandard.ZstdError)


class McapFile(DataFile):
    def batches(self, wanted: Wanted) -> Iterator[Batch]:
        self._schemas: dict[int, Schema] = {}
        self._count = 0
        try:
            with self._open() as stream:
                if not MAGIC.startswith(stream.read(len(MAGIC))):
                    raise UserError(f"{self.path} is not an MCAP file")
                rest, size = b"", BLOCK_BYTES
                while not self.finished and (block := stream.read(size)):
                    block = rest + block
                    rest = block[(yield from self._records(block)) :]
                    opcode, length = _RECORD.unpack_from(rest) if len(rest) >= _RECORD.size else (None, 0)
                    if opcode == 0:  # the zeros that a power cut leaves
                        return
                    if length > MAX_RECORD_BYTES and not self.finished:
                        raise ValueError(f"a record claims more than the limit of {MAX_RECORD_BYTES // 10**9} GB")
                    size = max(BLOCK_BYTES, length)
        except _UNREADABLE as error:
            self.damage.append(f"{self.path.name} cannot be read past message {self._count}: {error}")

    def _records(self, data: bytes, in_chunk: bool = False) -> Generator[Batch, None, int]:
        """Go through the whole records at the front of `data`, and return their length."""
        messages: list[int] = []
        position, size, unpack, message = 0, len(data), _RECORD.unpack_from, int(Opcode.MESSAGE)
        while position + 9 <= size:
            opcode, length = unpack(data, position)
            end = position + 9 + length
            if end > size or opcode == 0:
                break
            if opcode == message and length >= 22:
                messages.append(position)
            else:
                yield from self._batch(data, messages)
                messages = []
                if opcode == Opcode.CHUNK and not in_chunk:
                    yield from self._chunk(data[position + 9 : end])
                else:
                    self._note(opcode, data[position + 9 : end])
            position = end
        yield from self._batch(data, messages)
        return position

    def _batch(self, data: bytes, positions: list[int]) -> Iterator[Batch]:
        if not positions:
            return
        at = np.array(positions)
        heads = sliding_window_view(np.frombuffer(data, np.uint8), _MESSAGE.itemsize)[at].view(_MESSAGE)[:, 0]
        known = np.isin(heads["channel"], list(self.topics)) & (heads["time"] >= 0)
        if not known.all():
            self.damage.append(f"{self.path.name} has messages with no valid topic or time")
            at, heads = at[known], heads[known]
        self._count += len(at)
        if len(at):
            channels, ends = heads["channel"].astype(np.int64), at + 9 + heads["length"]
            yield Batch(self.topics, channels, heads["time"], at + _MESSAGE.itemsize, ends, data)

    def _chunk(self, body: bytes) -> Iterator[Batch]:
        try:
            chunk = Chunk.read(_Fields(body))
            if chunk.compression == "zstd":
                data = unzstd(chunk.data)
            elif chunk.compression == "lz4":
                data = lz4.frame.LZ4FrameDecompressor().decompress(chunk.data, min(chunk.uncompressed_size, 10**9))
            elif chunk.compression:
                raise ValueError(f"unknown compression {chunk.compression!r:.20}")
            else:
                data = chunk.data
            if len(data) != chunk.uncompressed_size or chunk.uncompressed_crc not in (0, zlib.crc32(data)):
                raise ValueError("its size or checksum is wrong")
        except (*_UNREADABLE, RuntimeError) as error:
            self.damage.append(f"{self.path.name} has a damaged chunk: {error}")
            return
        if (yield from self._records(data, in_chunk=True)) < len(data):
            self.damage.append(f"{self.path.name} has a damaged chunk: it ends within a record")

    def _note(self, opcode: int, body: bytes) -> None:
        if opcode == Opcode.SCHEMA:
            schema = Schema.read(_Fields(body))
            self._schemas[schema.id] = schema
        elif opcode == Opcode.CHANNEL:
            channel = Channel.read(_Fields(body))
            schema = self._schemas.get(channel.schema_id, Schema(id=0, name="", encoding="", data=b""))
            qos, definition = channel.metadata.get("offered_qos_profiles", ""), schema.data.decode(errors="replace")
            topic = Topic(channel.topic, schema.name, qos, definition, schema.encoding, channel.message_encoding)
            self.topics.setdefault(channel.id, topic)
        elif opcode == Opcode.METADATA:
            record = Metadata.read(_Fields(body))
            if record.name == OWN_RECORD:
                self.own_record = record.metadata
        elif opcode == Opcode.STATISTICS:
            stated = Statistics.read(_Fields(body)).message_count
            if stated > self._count:
                self.damage.append(f"{self.path.name} holds {self._count} of the {stated} messages in its summary")
        elif opcode == Opcode.FOOTER:
            self.finished = True


class _Fields(ReadDataStream):
    """The fields of one record, none of which may run past its end."""

    def __init__(self, body: bytes) -> None:
        super().__init__(io.BytesIO(body))
        self._size = len(body)

    def read(self, length: int) -> bytes:
        if self.count + length > self._size:
            raise EOFError("a record is shorter than its fields")
        return super().read(length)
