"""Calls from compiled code into the C libraries that wheels bring with them."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import cast

from llvmlite import binding
from numba import types

from athletic.errors import UserError


def c_procedure(library: Path, name: str, pointers: int) -> Callable[..., None]:
    """A C function that takes addresses and returns nothing, for compiled code only.

    It is linked by name, so that its callers can be cached on disk, which a ctypes function would prevent.
    """
    try:
        function = getattr(ctypes.CDLL(str(library)), name)
    except (OSError, AttributeError) as error:
        raise UserError(f"cannot call {name} ({error}); install the versions in constraints.txt") from None
    binding.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
    return cast(Callable[..., None], types.ExternalFunction(name, types.void(*[types.uintp] * pointers)))
