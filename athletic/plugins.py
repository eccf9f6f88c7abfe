"""Users' own classes, named as `package.module:Class` or `path/to/file.py:Class`."""

import importlib
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path

from athletic.errors import UserError, unknown
from athletic.paths import user_path


def user_class(name: str, role: str, methods: Iterable[str], built_in: Iterable[str] = ()) -> type:
    """Load a class that is to be a `role`, such as controller. `built_in` are further names to suggest."""
    source, _, attribute = name.rpartition(":")
    if not source and "." in name and not name.endswith(".py"):
        source, _, attribute = name.rpartition(".")
    if not source:
        raise unknown(role, name, [*built_in, "package.module:Class", "file.py:Class"])
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        is_file = source.endswith(".py")
        contents = runpy.run_path(str(user_path(source))) if is_file else vars(importlib.import_module(source))
    except Exception as error:
        raise UserError(f"cannot load the {role} {name}: {type(error).__name__}: {error}") from None
    classes = {key: value for key, value in contents.items() if isinstance(value, type)}
    if attribute not in classes:
        raise unknown(f"class in {source}:", attribute, classes)
    for method in methods:
        if not callable(getattr(classes[attribute], method, None)):
            raise UserError(f"{name} is not a {role}: it has no method {method}()")
    return classes[attribute]
