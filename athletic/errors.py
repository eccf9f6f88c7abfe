"""Errors that a user can put right, and the words for them."""

import difflib
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Bad input or a missing prerequisite. It is shown as one message, with no traceback."""


def unknown(what: str, name: str, valid: Iterable[str]) -> UserError:
    """The error for a name that is not among the valid ones, suggesting the nearest."""
    names = {option.lower(): option for option in valid}
    nearest = difflib.get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean {names[nearest[0]]!r}?" if nearest else ""
    return UserError(f"unknown {what} {name!r}.{hint} Valid: {', '.join(names.values())}.")


def require(module: str, extra: str) -> None:
    """Say what to install if an optional library is absent."""
    if importlib.util.find_spec(module) is None:
        raise UserError(f'{module} is not installed: in the athletic checkout, run pip install ".[{extra}]"')


@contextmanager
def plain_errors(prefix: str = "error") -> Iterator[None]:
    """End the program with one message and status 1 on a user's mistake or a refusal by the system."""
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"{prefix}: {error}")
