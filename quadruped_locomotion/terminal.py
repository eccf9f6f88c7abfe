"""Reading single keys from the terminal that started a launch."""

import os
import re
import termios
import tty
from contextlib import suppress

from athletic.errors import UserError

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_KEY = re.compile(r"\x1b[\[O][\d;]*(.)|\x1b?(.)", re.DOTALL)


def open_terminal() -> int:
    """`athletic launch` passes its terminal on as standard error, and `ros2 launch` as the controlling terminal."""
    try:
        return os.open(os.ttyname(2) if os.isatty(2) else "/dev/tty", os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except OSError:
        raise UserError("keyboard:=true needs a terminal, and this launch was not started from one") from None


class Terminal:
    """Turns off echo and line editing until it is closed. Ctrl-C works as usual."""

    def __init__(self) -> None:
        self._file = open_terminal()
        self._usual = termios.tcgetattr(self._file)
        tty.setcbreak(self._file)

    def typed(self) -> list[str]:
        """The keys since the last call: characters in lower case, and "up", "down", "left" and "right"."""
        try:
            typed = os.read(self._file, 1024).decode(errors="ignore")
        except BlockingIOError:
            return []
        return [_ARROWS.get(code, "") if code else plain.lower() for code, plain in _KEY.findall(typed)]

    def close(self) -> None:
        with suppress(termios.error):
            termios.tcsetattr(self._file, termios.TCSAFLUSH, self._usual)
        os.close(self._file)
