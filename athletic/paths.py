"""Where shipped files are, and how results reach the disk without harming what is there."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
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


def cache_folder() -> Path:
    """Where results that can be computed again are kept."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "athletic"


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
