"""Rows of numbers in an append-only file, for experience that must outlast a killed learner."""

import os
from pathlib import Path

import numpy as np

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.learning.storage import FORMAT_VERSION
from athletic.paths import atomic


class Journal:
    """One line of text, and then the rows as little-endian float64. A last row that a kill cut short is dropped."""

    def __init__(self, path: Path, width: int) -> None:
        head = f"athletic journal, version {FORMAT_VERSION}, {width} numbers in a row\n".encode()
        if not path.exists():
            with atomic(path) as scratch:
                scratch.write_bytes(head)
        content = path.read_bytes()
        if not content.startswith(head):
            raise UserError(f"{path} is damaged or for another training: it does not begin with {head.decode()!r}")
        count = (len(content) - len(head)) // (8 * width)
        self.earlier: Array = np.frombuffer(content, "<f8", count * width, len(head)).reshape(count, width)
        """The rows that it held when it was opened."""
        if not np.isfinite(self.earlier).all():
            raise UserError(f"{path} is damaged: it holds NaN or infinity")
        os.truncate(path, len(head) + self.earlier.nbytes)
        self._file = path.open("ab")

    def append(self, row: Array) -> None:
        self._file.write(row.astype("<f8").tobytes())
        self._file.flush()

    def secure(self) -> None:
        """Make what has been appended outlast a power cut too."""
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()
