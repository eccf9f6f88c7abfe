"""The study file: one JSON record per line, each on disk before anything follows from it."""

import fcntl
import json
import os
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from athletic.errors import UserError
from athletic.paths import atomic, check_file
from athletic.settings import Settings, validate
from athletic.tuning.history import History
from athletic.tuning.records import FORMAT_VERSION, Header, Record

MAX_FILE_BYTES = 20_000_000

_RECORD: TypeAdapter[Record] = TypeAdapter(Record)


class Study:
    """An open study, which no other process can open meanwhile. `header` is used only if the file is new."""

    def __init__(self, path: Path, header: Header | None = None) -> None:
        self.path = path
        if header and not path.exists():
            with atomic(path) as scratch:
                scratch.write_bytes(_line(header))
        self.header = read_header(path)
        self.history = History(self.header.space)
        self._file = path.open("r+b", buffering=0)
        try:
            self._replay()
        except BaseException:
            self.close()
            raise

    def append(self, record: Record) -> None:
        try:
            self.history.check(record)
        except ValueError as error:
            raise UserError(str(error)) from None
        line = _line(record)
        # This drops only what a crash or a full disk left of a line, which was never acknowledged.
        self._file.truncate(self._end)
        if os.pwrite(self._file.fileno(), line, self._end) < len(line):
            raise OSError(f"{self.path}: the disk is full")
        os.fsync(self._file.fileno())
        self._end += len(line)
        self.history.apply(record)

    def close(self) -> None:
        self._file.close()

    def _replay(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"{self.path} is open in another process") from None
        content = self._file.read()
        self._end = content.rfind(b"\n") + 1
        for number, line in enumerate(content[: self._end].splitlines()[1:], start=2):
            if not line.strip():
                continue
            try:
                record = _RECORD.validate_json(line)
                self.history.check(record)
            except ValueError as error:
                cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
                raise UserError(f"{self.path}, line {number} is damaged: {cause}") from None
            self.history.apply(record)
        # An editor may have taken the line break off a last record that is whole.
        with suppress(ValueError, UserError):
            self.append(_RECORD.validate_json(content[self._end :]))


def read_header(path: Path) -> Header:
    check_file(path, "study", MAX_FILE_BYTES)
    with path.open("rb") as stream:
        line = stream.readline()
    try:
        values = json.loads(line) if line.endswith(b"\n") else None
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict) or values.get("kind") != "study":
        raise UserError(f"{path} exists and is not a tuning study: line 1 is no study's header; choose another name")
    if str(version := values.get("format_version")) != str(FORMAT_VERSION):
        raise UserError(f"{path} has format version {version!r:.20}; it needs a newer athletic")
    try:
        return validate(Header, values | {"format_version": FORMAT_VERSION})
    except UserError as error:
        raise UserError(f"{path}, line 1: {error}") from None


def _line(record: Settings) -> bytes:
    return record.model_dump_json(exclude_none=True).encode() + b"\n"
