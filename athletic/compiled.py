"""Compilation of hot loops, cached on disk."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.registry import cpu_target
from numba.extending import is_jitted, register_jitable

from athletic.paths import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_fingerprints: dict[str, str] = {}


def compiled(function: F) -> F:
    """`numba.njit` with a cache that cannot go stale and needs no write access to the installation.

    numba's own cache notices changes to the function's file only, though callees from other files are compiled
    into it. So the cache folder is named after the source of both. Import callees by name
    (`from module import callee`) for them to count.
    """
    module = function.__module__
    if module not in _fingerprints:
        imported = {value.__module__ for value in function.__globals__.values() if _is_callee(value)}
        callees = "".join(_fingerprints.get(name, "") for name in sorted(imported))
        source = Path(inspect.getfile(function)).read_bytes()
        _fingerprints[module] = hashlib.sha256(source + callees.encode()).hexdigest()[:16]
    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(cache_folder(f"numba/{_fingerprints[module]}"))  # type: ignore[attr-defined]
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


def compilable(function: F) -> F:
    """Leave a function plain Python, for any kind of number, but let compiled code call it too."""
    _fingerprints[function.__module__] = hashlib.sha256(Path(inspect.getfile(function)).read_bytes()).hexdigest()[:16]
    return register_jitable(function)


def load_compiler() -> None:
    """Do now the imports that the first call of any compiled function needs, even of a cached one."""
    cpu_target.target_context.refresh()


def _is_callee(value: Any) -> bool:
    return is_jitted(value) or (inspect.isfunction(value) and value.__module__ in _fingerprints)
