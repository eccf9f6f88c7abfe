"""Reading rosbag2's sqlite3 files, with nothing written beside them."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import zstandard

from athletic.errors import UserError
from athletic.recording.storage import BLOCK_BYTES, Batch, DataFile, Wanted
from athletic.recording.topics import Topic

MAGIC = b"SQLite format 3\0"
MAX_UNPACKED_BYTES = 50_000_000_000


class SqliteFile(DataFile):
    def batches(self, wanted: Wanted) -> Iterator[Batch]:
        try:
            with self._open() as stream:
                start = stream.read(len(MAGIC))
            if not MAGIC.startswith(start):
                raise UserError(f"{self.path} is not an sqlite3 file")
            if not start:
                return
            with TemporaryDirectory() as scratch, closing(self._connect(Path(scratch, "bag.db3"))) as database:
                self._read_topics(database)
                yield from self._read_messages(database, wanted)
            self.finished = not self._journals()
        except (sqlite3.Error, UnicodeDecodeError, zstandard.ZstdError) as error:
            self.damage.append(f"{self.path.name} cannot be read to its end: {error}")

    def _journals(self) -> list[Path]:
        """A killed recorder leaves its latest messages in a journal beside the database."""
        candidates = (Path(f"{self.path}-{kind}") for kind in ("wal", "journal"))
        return [path for path in candidates if path.is_file() and path.stat().st_size]

    def _connect(self, copy: Path) -> sqlite3.Connection:
        if self.path.suffix.lower() != ".zstd" and not self._journals():
            database = sqlite3.connect(f"{self.path.resolve().as_uri()}?immutable=1", uri=True)
        else:
            with self._open() as source, copy.open("wb") as target:
                while block := source.read(BLOCK_BYTES):
                    if target.tell() > MAX_UNPACKED_BYTES:
                        raise UserError(f"{self.path} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**9} GB")
                    target.write(block)
            for journal in self._journals():
                shutil.copyfile(journal, f"{copy}-{journal.name.rpartition('-')[2]}")
            database = sqlite3.connect(copy)
        database.text_factory = lambda text: text.decode(errors="replace")
        # Without this, sqlite refuses a file that is shorter than its header says, though its pages are sound.
        database.execute("PRAGMA writable_schema = ON")
        return database

    def _read_topics(self, database: sqlite3.Connection) -> None:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if not {"topics", "messages"} <= tables:
            raise UserError(f"{self.path} is a database, but not a bag: it has no tables of topics and messages")
        definitions = {}
        if "message_definitions" in tables:
            query = "SELECT topic_type, encoded_message_definition, encoding FROM message_definitions"
            definitions = {kind: (str(text), str(encoding)) for kind, text, encoding in database.execute(query)}
        rows = database.execute("SELECT * FROM topics")
        for values in rows:
            row = dict(zip((column[0] for column in rows.description), values, strict=True))
            name, kind, qos, encoding = (
                str(row.get(key) or "") for key in ("name", "type", "offered_qos_profiles", "serialization_format")
            )
            self.topics[row.get("id", 0)] = Topic(name, kind, qos, *definitions.get(kind, ("", "")), encoding)

    def _read_messages(self, database: sqlite3.Connection, wanted: Wanted) -> Iterator[Batch]:
        chosen = [channel for channel, topic in self.topics.items() if wanted(topic)]
        contents = f"CASE WHEN topic_id IN ({','.join('?' * len(chosen))}) THEN data ELSE x'' END"
        rows: list[tuple[int, int, bytes]] = []
        size = 0
        try:
            for row in database.execute(f"SELECT topic_id, timestamp, {contents} FROM messages ORDER BY id", chosen):
                if row[0] not in self.topics or type(row[1]) is not int or row[1] < 0 or type(row[2]) is not bytes:
                    raise sqlite3.DatabaseError("a message has no valid topic, time or contents")
                rows.append(row)
                size += len(row[2]) + 100
                if size > BLOCK_BYTES:
                    yield self._batch(rows)
                    rows, size = [], 0
        except sqlite3.Error as error:
            self.damage.append(f"{self.path.name} cannot be read to its end: {error}")
        if rows:
            yield self._batch(rows)

    def _batch(self, rows: list[tuple[int, int, bytes]]) -> Batch:
        channels, times, payloads = zip(*rows, strict=True)
        return Batch.join(self.topics, np.array(channels), np.array(times), list(payloads))
