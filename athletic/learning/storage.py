"""Arrays and a description in one safetensors file, as policies and checkpoints are kept. Nothing is ever unpickled."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from athletic.errors import UserError
from athletic.paths import atomic

FORMAT_VERSION = 1
Arrays = dict[str, NDArray[Any]]


def write_arrays(path: Path, kind: str, arrays: Mapping[str, NDArray[Any]], description: Mapping[str, Any]) -> None:
    """Atomically. `kind` says what the file is, and `description` must be fit for JSON."""
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    text = json.dumps(description)
    metadata = {"format": f"athletic {kind}", "version": str(FORMAT_VERSION), "description": text}
    with atomic(path) as scratch:
        scratch.write_bytes(save(packed, metadata | {"sha256": _digest(packed, text)}))


def read_arrays(path: Path, kind: str, max_bytes: float = np.inf) -> tuple[Arrays, dict[str, Any]]:
    """The arrays and the description, exactly as they were written."""
    if not path.is_file():
        raise UserError(f"{path}: no such {kind} file")
    if path.stat().st_size > max_bytes:
        raise UserError(f"{path}: a {kind} file may hold at most {max_bytes / 1e6:g} MB")
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            if metadata.get("format") != f"athletic {kind}":
                found = metadata.get("format", "safetensors from another program")
                raise UserError(f"{path} is not an athletic {kind} (it is: {found:.60})")
            if metadata.get("version") != str(FORMAT_VERSION):
                raise UserError(
                    f"{path} has format version {metadata.get('version')!s:.20}; update athletic to read it"
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, TypeError) as error:
        raise UserError(f"{path} is damaged, cut short, or not a {kind} file ({error})") from None
    if metadata.get("sha256") != _digest(arrays, metadata.get("description", "")):
        raise UserError(f"{path} is damaged: its contents do not match its checksum")
    return arrays, json.loads(metadata["description"])


def _digest(arrays: Arrays, description: str) -> str:
    digest = hashlib.sha256(description.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return digest.hexdigest()
