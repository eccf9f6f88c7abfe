"""How the hardware node shows the guard that it is alive: by datagrams, since a file can wait for the disk."""

import hashlib
import socket
from contextlib import suppress
from pathlib import Path

_BEAT, _STOP = b"1", b"0"


def launch_name(folder: Path) -> str:
    """A name that only the processes of one launch share."""
    return f"athletic-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"


class _End:
    def __init__(self, folder: Path) -> None:
        self._address = f"\0{launch_name(folder)}-heartbeat"
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)

    def close(self) -> None:
        self._socket.close()


class Heartbeat(_End):
    """Never blocks, whether or not a guard listens."""

    def beat(self) -> None:
        """A command has been sent, and another is owed."""
        self._send(_BEAT)

    def stop(self) -> None:
        """The last command is one that may stand."""
        self._send(_STOP)

    def _send(self, word: bytes) -> None:
        with suppress(OSError):
            self._socket.sendto(word, self._address)


class HeartbeatListener(_End):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._socket.bind(self._address)
        self.owed = False
        """Whether the hardware node has to keep sending commands."""

    def heard(self) -> bool:
        """Whether anything has come since the last call."""
        word = b""
        with suppress(BlockingIOError):
            while True:
                word = self._socket.recv(1)
                self.owed = word == _BEAT
        return bool(word)
