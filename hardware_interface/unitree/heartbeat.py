"""How the hardware node shows the guard that it is alive."""

from pathlib import Path

import numpy as np


class Heartbeat:
    """One number in a file that both processes map. It only ever changes, so their clocks need not agree."""

    def __init__(self, folder: Path) -> None:
        with (folder / "heartbeat").open("a+b") as file:
            file.truncate(8)
            self._cell = np.memmap(file, np.int64, "r+", shape=1).view(np.ndarray)

    def beat(self, now: int) -> None:
        """A command has been sent."""
        self._cell[0] = now

    def stop(self) -> None:
        """The last command is one that may stand."""
        self._cell[0] = 0

    def last(self) -> int:
        """Zero unless commands are owed."""
        return int(self._cell[0])
