"""Finding a bag's data files, and what its `metadata.yaml` promises."""

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from athletic.errors import UserError
from athletic.recording.topics import METADATA_FILE

MAX_METADATA_BYTES = 20_000_000
_DATA_FILE = re.compile(r"\.(mcap|db3)(\.zstd)?$", re.IGNORECASE)


class _TopicMetadata(BaseModel):
    name: str
    type: str
    serialization_format: str = "cdr"
    offered_qos_profiles: Any = ""


class _CountedTopic(BaseModel):
    topic_metadata: _TopicMetadata
    message_count: int


class Metadata(BaseModel):
    """The keys that every version of `metadata.yaml` has."""

    storage_identifier: str
    relative_file_paths: list[str]
    message_count: int
    topics_with_message_count: list[_CountedTopic]


@dataclass(frozen=True)
class Layout:
    files: list[Path]
    metadata: Metadata | None
    unclosed: bool = False
    """The folder lacks the metadata that a recorder writes when it stops."""


def looks_like_bag(path: Path) -> bool:
    """Whether the name is that of a bag or of a part of one, rather than that of a table."""
    return path.is_dir() or path.name == METADATA_FILE or path.suffix == ".bag" or storage_of(path) is not None


def storage_of(path: Path) -> str | None:
    """`mcap` or `db3` for a data file."""
    match = _DATA_FILE.search(path.name)
    return match[1].lower() if match else None


def find_layout(path: Path) -> Layout:
    """Accept a bag's folder, its metadata or one of its data files; a lone data file; or the folder above one bag."""
    if not path.exists():
        raise UserError(f"{path}: no such file or folder")
    if path.is_dir():
        return _folder(path)
    if path.name == METADATA_FILE:
        return _folder(path.parent)
    if path.suffix == ".bag":
        raise UserError(f"{path} is a ROS 1 bag; convert it with: rosbags-convert --src {path} --dst FOLDER")
    if not storage_of(path) or not path.is_file():
        raise UserError(f"{path} is not a bag: expected a rosbag2 folder, or its {METADATA_FILE}, .mcap or .db3 file")
    if _read_metadata(path.parent) and path in (whole := _folder(path.parent)).files:
        return whole
    return Layout([path], None)


def _folder(folder: Path) -> Layout:
    if metadata := _read_metadata(folder):
        if metadata.storage_identifier not in ("mcap", "sqlite3"):
            raise UserError(
                f"{folder} is stored as {metadata.storage_identifier!r:.40}; only mcap and sqlite3 are read"
            )
        # Old versions put the folder's own name in front. Dropping it also keeps every path inside the bag.
        names = dict.fromkeys(PureWindowsPath(name).name for name in metadata.relative_file_paths)
        return Layout([folder / name for name in names], metadata)
    if files := _data_files(folder):
        if len(stems := {re.sub(r"(_\d+)?$", "", _DATA_FILE.sub("", file.name), count=1) for file in files}) > 1:
            raise UserError(f"{folder} holds several recordings ({', '.join(sorted(stems))}); name one file")
        return Layout(files, None, unclosed=True)
    inner = [child for child in sorted(folder.iterdir()) if child.is_dir() and _data_files(child)]
    if len(inner) == 1:
        return _folder(inner[0])
    if inner:
        raise UserError(f"{folder} holds {len(inner)} bags; name one, such as {inner[-1]}")
    raise UserError(f"{folder} is not a bag: it has no {METADATA_FILE} and no .mcap or .db3 file")


def _data_files(folder: Path) -> list[Path]:
    """In the order of their numbers. A compressed file may be unfinished while its original still exists."""
    files = [path for path in folder.iterdir() if storage_of(path) and path.is_file() and path.name[0] != "."]
    files = [path for path in files if path.with_suffix("") not in files]
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), path.name))


def _read_metadata(folder: Path) -> Metadata | None:
    path = folder / METADATA_FILE
    if not path.is_file() or not path.stat().st_size:
        return None
    if path.stat().st_size > MAX_METADATA_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_METADATA_BYTES // 10**6} MB")
    try:
        return Metadata.model_validate(yaml.safe_load(path.read_bytes())["rosbag2_bagfile_information"])
    except ValidationError as error:
        problem = f"{'.'.join(map(str, error.errors()[0]['loc']))}: {error.errors()[0]['msg']}"
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        problem = " ".join(str(error).split())
    except (KeyError, TypeError):
        problem = "it has no rosbag2_bagfile_information"
    raise UserError(
        f"{path} is cut short or not a bag's metadata ({problem}); move it away to read the data without it"
    )
