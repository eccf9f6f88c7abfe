"""Where shipped files are, and how results reach the disk without harming what is there."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from athletic.errors import UserError


def config_file(name: str) -> Path:
    """A file below config/, in a checkout or in a pip or colcon installation."""
    package = Path(__file__).resolve().parent
    roots = [package.parent, *(prefix / "share" / "athletic" for prefix in package.parents)]
    for root in roots:
        if (root / "package.xml").exists() and (root / "config" / name).exists():
            return root / "config" / name
    raise UserError(f"config/{name} is missing from this installation; reinstall athletic")


def user_path(text: str) -> Path:
    """A path from a launch argument or a file, where no shell has expanded `~`."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib raises on an unknown user)


def cache_folder(part: str = "") -> Path:
    """Where results that can be computed again are kept: the user's cache or, if that is read-only, a temporary one."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "athletic"
    with suppress(OSError):
        (usual / part).mkdir(parents=True, exist_ok=True)
        if os.access(usual / part, os.W_OK):
            return usual / part
    spare = Path(tempfile.gettempdir(), f"athletic-cache-{os.getuid()}")
    spare.mkdir(mode=0o700, exist_ok=True)
    # What is in it will be run.
    if (status := spare.lstat()).st_uid != os.getuid() or status.st_mode & 0o077:
        raise UserError(f"{usual} is read-only and {spare} is not private; set XDG_CACHE_HOME to a folder of yours")
    return spare / part


def check_file(path: Path, kind: str, max_bytes: float) -> None:
    """Refuse, before reading any of it, what is no file or is too large for its `kind`, such as CSV."""
    if not path.is_file():
        raise UserError(f"{path} is a folder, not a {kind} file" if path.is_dir() else f"{path}: no such {kind} file")
    if path.stat().st_size > max_bytes:
        raise UserError(f"{path}: a {kind} file may hold at most {max_bytes / 1e6:g} MB")


def dated_folder(label: str) -> Path:
    """An unused name below ./runs."""
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{label}"
    names = (Path("runs", f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    return next(name for name in names if not name.exists())


def refuse_existing(*paths: Path, overwrite: bool = False) -> None:
    """Stop before any work is done if a result would replace a file unasked."""
    for path in paths:
        if path.exists() and not overwrite:
            raise UserError(f"{path} already exists; choose another name, or pass --overwrite")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch name with the same suffix, which becomes `path` only once it is complete and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
