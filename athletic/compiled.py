"""Compilation of hot loops, cached on disk."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.extending import is_jitted, register_jitable

from athletic.paths import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_fingerprints: dict[str, str] = {}


def compiled(function: F) -> F:
    """`numba.njit` with a cache that cannot go stale and needs no write access to the installation.

    numba's own cache notices changes to the function's file only, though callees and constants from other files are
    compiled into it. So the cache folder is named after all three. Import them by name (`from module import callee`)
    for them to count.
    """
    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(cache_folder(f"numba/{_fingerprint(function)}"))  # type: ignore[attr-defined]
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


def compilable(function: F) -> F:
    """Leave a function plain Python, for any kind of number, but let compiled code call it too."""
    _fingerprint(function)
    return register_jitable(function)


def load_compiler() -> None:
    """Do now the imports that the first call of any compiled function needs, even of a cached one."""
    cpu_target.target_context.refresh()


def _fingerprint(function: Callable[..., Any]) -> str:
    """Of the function's module, as far as that has been loaded."""
    if (module := function.__module__) not in _fingerprints:
        known = function.__globals__
        callees = sorted({_fingerprints.get(value.__module__, "") for value in known.values() if _is_callee(value)})
        constants = {name: _numbers(value) for name, value in known.items() if name.isupper()}
        source = Path(inspect.getfile(function)).read_bytes()
        _fingerprints[module] = hashlib.sha256(source + repr((callees, constants)).encode()).hexdigest()[:16]
    return _fingerprints[module]


def _numbers(value: Any) -> Any:
    """What compiled code can take from a constant, in a form that reads the same in every process."""
    if isinstance(value, tuple):
        return [_numbers(item) for item in value]
    return np.asarray(value).tolist() if isinstance(value, int | float | np.number | np.ndarray) else None


def _is_callee(value: Any) -> bool:
    return is_jitted(value) or (inspect.isfunction(value) and value.__module__ in _fingerprints)
