"""`athletic doctor`: checks of the computer and the motors, each failure with its remedy."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str = ""
