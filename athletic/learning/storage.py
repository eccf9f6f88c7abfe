"""Arrays and a description in one safetensors file, as policies and checkpoints are kept. Nothing is ever unpickled."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, save

from athletic.errors import UserError
from athletic.paths import atomic, check_file

FORMAT_VERSION = 1
Arrays = dict[str, NDArray[Any]]


def pack_arrays(kind: str, arrays: Mapping[str, NDArray[Any]], description: Mapping[str, Any]) -> bytes:
    """A file's content. `kind` says what the file is, and `description` must be fit for JSON."""
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    text = json.dumps(description)
    metadata = {"format": f"athletic {kind}", "version": str(FORMAT_VERSION), "description": text}
    return save(packed, metadata | {"sha256": _digest(packed, text)})


def write_arrays(path: Path, kind: str, arrays: Mapping[str, NDArray[Any]], description: Mapping[str, Any]) -> None:
    """Atomically."""
    with atomic(path) as scratch:
        scratch.write_bytes(pack_arrays(kind, arrays, description))


def read_arrays(path: Path, kind: str, max_bytes: float = np.inf) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and the description, exactly as they were written."""
    check_file(path, kind, max_bytes)
    with _readable(path, kind), safe_open(path, "numpy") as file:
        names = file.keys()
        return _checked(path, kind, file.metadata() or {}, lambda: {name: file.get_tensor(name) for name in names})


def unpack_arrays(content: bytes, kind: str, source: str) -> tuple[Arrays, dict[str, Any]]:
    """The same from a file's content. `source` names it in a refusal."""
    with _readable(source, kind):
        arrays = load(content)
        header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
        return _checked(source, kind, header.get("__metadata__") or {}, lambda: arrays)


@contextmanager
def _readable(source: object, kind: str) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, TypeError, KeyError, ValueError) as error:
        raise UserError(f"{source} is damaged, cut short, or not a {kind} file ({error})") from None


def _checked(
    source: object, kind: str, metadata: Mapping[str, str], read: Callable[[], Arrays]
) -> tuple[Arrays, dict[str, Any]]:
    if metadata.get("format") != f"athletic {kind}":
        found = metadata.get("format", "safetensors from another program")
        raise UserError(f"{source} is not an athletic {kind} (it is: {found:.60})")
    if metadata.get("version") != str(FORMAT_VERSION):
        raise UserError(f"{source} has format version {metadata.get('version')!s:.20}; update athletic to read it")
    arrays = read()
    if metadata.get("sha256") != _digest(arrays, metadata.get("description", "")):
        raise UserError(f"{source} is damaged: its contents do not match its checksum")
    return arrays, json.loads(metadata["description"])


def _digest(arrays: Arrays, description: str) -> str:
    digest = hashlib.sha256(description.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()
